"""Counting a node's rows by value and class."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe import numbers

from ..kernels import inlined, prefetch
from .data import BLOCK, Data, code_of, label_of, pack, position_of
from .place import Place

_lowest_bit: Any = numbers.trailing_zeros


class Tallies(NamedTuple):
    """Scratch space for counting."""

    histogram: np.ndarray  # a block of tallied columns' (values, classes) weights; zero between calls
    seen: np.ndarray  # one bit for each value; zero between calls
    cells: np.ndarray  # one attribute's (lines, classes) weights, flat: a line for each value at the node
    codes: np.ndarray  # of each line
    stream: np.ndarray  # the same cells as entries

    @classmethod
    def of(cls, data: Data, rows: int, classes: int) -> "Tallies":
        sizes = data.columns["size"] + 1
        tallied = sizes[data.tallied].max(initial=1)
        lines = max(tallied, min(rows, data.widest + 1)) + 2
        return cls(
            histogram=np.zeros(min(sizes[data.tallied].sum(), BLOCK * tallied) * classes),
            seen=np.zeros(tallied // 64 + 1, np.uint64),
            cells=np.empty(lines * classes),
            codes=np.empty(lines, np.int64),
            stream=np.empty(min(lines * classes, rows) + 1, np.int64),
        )


@inlined
def tally_block(
    place: Place, data: Data, first: int, members: np.ndarray, weights: np.ndarray, tallies: Tallies
) -> None:
    """Fill the histogram for the block of tallied columns that begins at slot `first`."""
    classes = np.uint64(len(place.counts))
    for at in range(len(members)):
        prefetch(data.tallied_codes[position_of(members[min(at + 12, len(members) - 1)]), first:])
        lines = data.tallied_codes[position_of(members[at]), first : first + BLOCK]
        histogram, weight = tallies.histogram[place.column_of[label_of(members[at])] :], weights[at]
        for index in range(len(lines)):
            histogram[lines[index] * classes] += weight


@inlined
def lines_from_histogram(place: Place, data: Data, slot: int, members: np.ndarray, tallies: Tallies) -> int:
    """Move a tallied column's lines that are not empty to `tallies.cells`, and return their number."""
    column, classes, lines = data.columns[data.tallied[slot]], len(place.counts), 0
    values, histogram = column.size + 1, tallies.histogram[column.first_line * classes :]
    if values <= 2 * len(members) + 8:
        for code in range(values):
            lines += _move_line(histogram, code, classes, tallies, lines)
        return lines
    # A small node holds few of a column's values, and asking its rows is quicker than trying them all.
    for at in range(len(members)):
        code = data.tallied_codes[position_of(members[at]), np.uint64(slot)] - column.first_line
        tallies.seen[np.uint64(code >> 6)] |= np.uint64(1) << np.uint64(code & 63)
    for word in range((values + 63) // 64):
        bits, tallies.seen[word] = tallies.seen[word], 0
        while bits:
            lines += _move_line(histogram, 64 * word + np.int64(_lowest_bit(bits)), classes, tallies, lines)
            bits &= bits - np.uint64(1)
    return lines


@inlined
def _move_line(histogram: np.ndarray, code: int, classes: int, tallies: Tallies, line: int) -> bool:
    total = 0.0
    for column in range(classes):
        source = np.uint64(code * classes + column)
        tallies.cells[np.uint64(line * classes + column)] = weight = histogram[source]
        histogram[source] = 0
        total += weight
    tallies.codes[np.uint64(line)] = code
    return total > 0


@inlined
def lines_from_entries(place: Place, entries: np.ndarray, weights: np.ndarray, tallies: Tallies) -> int:
    """Fill `tallies.cells` from a sorted column, and return the number of lines."""
    classes, lines, code = len(place.counts), 0, -1
    for entry in entries:
        if code_of(entry) != code:
            tallies.codes[lines] = code = code_of(entry)
            tallies.cells[lines * classes : (lines + 1) * classes] = 0
            lines += 1
        cell = (lines - 1) * classes + place.column_of[label_of(entry)]
        tallies.cells[np.uint64(cell)] += weights[position_of(entry)]
    return lines


@inlined
def stream_line(place: Place, line: int, code: int, tallies: Tallies, count: int) -> int:
    """Put a line's cells after the `count` entries of `tallies.stream`, as if each were a row."""
    for column in range(len(place.counts)):
        cell = line * len(place.counts) + column
        tallies.stream[np.uint64(count)] = pack(code, place.labels[column], cell)
        count += tallies.cells[np.uint64(cell)] > 0
    return count
