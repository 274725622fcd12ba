"""Counting a node's rows by value and class. Only the classes at the node get a column."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ..kernels import inlined
from .data import BLOCK, Data, code_of, label_of, pack, position_of


class Tallies(NamedTuple):
    """Scratch space for counting."""

    label_at: np.ndarray  # the class of each column
    column_of: np.ndarray  # the column of each class
    histogram: np.ndarray  # a block of tallied columns' (values, classes) weights; zero between calls
    starts: np.ndarray  # where each of them begins
    seen: np.ndarray  # one bit for each value; zero between calls
    cells: np.ndarray  # one attribute's (values at the node, classes) weights, flat
    codes: np.ndarray  # the code of each row of those
    stream: np.ndarray  # the same cells as entries

    @classmethod
    def of(cls, data: Data, rows: int, classes: int) -> "Tallies":
        sizes = data.columns["size"] + 1
        tallied = sizes[data.tallied].max(initial=1)
        lines = max(tallied, min(rows, sizes[~data.columns["numeric"]].max(initial=0))) + 2
        return cls(
            *np.empty((2, classes), np.uint32),
            histogram=np.zeros(min(sizes[data.tallied].sum(), BLOCK * tallied) * classes),
            starts=np.empty(BLOCK, np.uint32),
            seen=np.zeros(tallied // 64 + 1, np.uint64),
            cells=np.empty(lines * classes),
            codes=np.empty(lines, np.int64),
            stream=np.empty(min(lines * classes, rows) + 1, np.int64),
        )


@inlined
def number_classes(counts: np.ndarray, tallies: Tallies, present: np.ndarray) -> int:
    """Give each class at the node a column, and put its weight in `present`."""
    classes = 0
    for label in range(len(counts)):
        if counts[label] > 0:
            tallies.label_at[classes], tallies.column_of[label], present[classes] = (
                label,
                classes,
                counts[label],
            )
            classes += 1
    return classes


@inlined
def tally_block(
    data: Data, first: int, members: np.ndarray, weights: np.ndarray, classes: int, tallies: Tallies
) -> None:
    """Fill the histogram for the block of tallied columns that begins at slot `first`."""
    width, start = min(BLOCK, len(data.tallied) - first), 0
    for index in range(width):
        tallies.starts[index] = start
        start += (data.columns[data.tallied[first + index]].size + 1) * classes
    histogram, starts, stride = tallies.histogram, tallies.starts, np.uint64(classes)
    for at in range(len(members)):
        codes = data.tallied_codes[position_of(members[at]), first:]
        column, weight = np.uint64(tallies.column_of[label_of(members[at])]), weights[at]
        for index in range(width):
            histogram[starts[index] + column + codes[index] * stride] += weight


@inlined
def cells_from_histogram(data: Data, slot: int, members: np.ndarray, classes: int, tallies: Tallies) -> int:
    """Move a tallied column's lines that are not empty to `tallies.cells`, and return their number."""
    values, lines = data.columns[data.tallied[slot]].size + 1, 0
    histogram = tallies.histogram[tallies.starts[slot % BLOCK] :]
    if values <= 2 * len(members) + 8:
        for code in range(values):
            lines += _move_line(histogram, code, classes, tallies, lines)
        return lines
    # A small node holds few of a column's values, and asking its rows is quicker than trying them all.
    for at in range(len(members)):
        code = data.tallied_codes[position_of(members[at]), np.uint64(slot)]
        tallies.seen[code >> 6] |= np.uint64(1) << np.uint64(code & 63)
    for word in range((values + 63) // 64):
        bits, tallies.seen[word] = tallies.seen[word], 0
        while bits:
            lines += _move_line(
                histogram, 64 * word + np.int64(trailing_zeros(bits)), classes, tallies, lines
            )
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
def cells_from_entries(entries: np.ndarray, weights: np.ndarray, classes: int, tallies: Tallies) -> int:
    """Fill `tallies.cells` from a sorted column, and return the number of lines."""
    lines, code = 0, -1
    for at in range(len(entries)):
        entry = entries[at]
        if code_of(entry) != code:
            tallies.codes[lines] = code = code_of(entry)
            tallies.cells[lines * classes : (lines + 1) * classes] = 0
            lines += 1
        cell = (lines - 1) * classes + tallies.column_of[label_of(entry)]
        tallies.cells[np.uint64(cell)] += weights[position_of(entry)]
    return lines


@inlined
def stream_line(line: int, code: int, classes: int, tallies: Tallies, count: int) -> int:
    """Add a line's cells that are not empty to the `count` entries of `tallies.stream`, as if they were rows."""
    for column in range(classes):
        cell = line * classes + column
        tallies.stream[np.uint64(count)] = pack(code, tallies.label_at[column], cell)
        count += tallies.cells[np.uint64(cell)] > 0
    return count
