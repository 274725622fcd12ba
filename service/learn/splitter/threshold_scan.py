"""Scanning sorted entries for the best place to cut them in two: the innermost loop of a build."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from ...kernels import by_type, inlined
from ...tree import TOLERANCE
from .. import target
from ..arrays import copy
from ..data.entries import CODE_SHIFT, CutRange, SortedEntries, code_of, weight_of
from ..target import NodeStats, Scan

NO_CUT = -1


class ScanBuffers(NamedTuple):
    """Scratch totals for one attribute."""

    known: np.ndarray  # of the samples that the split sends one way or the other
    missing: np.ndarray
    below: np.ndarray
    terms: np.ndarray  # for the target's own use
    integers: np.ndarray  # `below` and `known` again
    branches: np.ndarray  # the two sides of the chosen cut, end to end

    @classmethod
    def of(cls, width: int) -> "ScanBuffers":
        known, missing, below, terms = np.empty((4, width))
        return cls(known, missing, below, terms, np.empty((2, width), np.int64), np.empty(2 * width))


@inlined
def find_cut_range(column: SortedEntries, count: int, lower: float, min_side: float) -> CutRange:
    """Among the first `count` entries, with the weight `lower` below them all."""
    entries, start, end = column.entries, 0, count - 1
    lower, upper = lower + weight_of(column, entries[start]), weight_of(column, entries[end])
    while lower <= min_side - TOLERANCE and start < end:
        start += 1
        lower += weight_of(column, entries[np.uint64(start)])
    while upper <= min_side - TOLERANCE and start < end:
        end -= 1
        upper += weight_of(column, entries[np.uint64(end)])
    cuts, these, following = 0, entries[start:end], entries[start + 1 :]
    for index in range(len(these)):
        cuts += (these[index] ^ following[index]) >= 1 << CODE_SHIFT  # their codes differ
    return CutRange(start, end, cuts)


@inlined
def best_cut(
    node: NodeStats, column: SortedEntries, cuts: CutRange, buffers: ScanBuffers, limit: float, best: float
) -> tuple[int, float]:
    """The entry that the best cut follows and the impurity that it leaves, or NO_CUT if none beats `best`.

    `buffers.below` holds the totals below all the entries. A cut that leaves over `limit` is of no use.
    """
    width = len(node.totals)
    scan = Scan(buffers.below[:width], buffers.known[:width], buffers.terms)
    if not cuts.cuts or not target.may_cut_below(node, column, cuts, scan, limit):
        return NO_CUT, best
    if not node.whole:
        return _scan(node, column, cuts, scan, best)
    # Numba compiles the scan again for integers, whose logarithms come from a table.
    whole = Scan(buffers.integers[0, :width], buffers.integers[1, :width], buffers.terms)
    copy(scan.below, whole.below)
    copy(scan.known, whole.known)
    return _scan(node, column, cuts, whole, best)


@inlined
def _scan(
    node: NodeStats, column: SortedEntries, cuts: CutRange, scan: Scan, best: float
) -> tuple[int, float]:
    """Going upward, a cut must beat the best so far by the tolerance."""
    total = target.total_weight(node, scan.known)
    for entry in column.entries[: cuts.start]:
        target.add_entry(node, entry, _cast_like(weight_of(column, entry), total), scan.below)
    lower, running = target.total_weight(node, scan.below), target.start_scan(node, scan)

    these, following = column.entries[cuts.start : cuts.end], column.entries[cuts.start + 1 :]
    margin = TOLERANCE * node.weight
    cut, to_beat = NO_CUT, best - margin
    for index in range(len(these)):
        weight = _cast_like(weight_of(column, these[index]), total)
        running += target.move_below(node, scan, these[index], weight)
        lower += weight
        impurity = target.impurity_after_cut(node, lower, total - lower, running)
        if impurity < to_beat and code_of(these[index]) != code_of(following[index]):
            cut, to_beat = cuts.start + index, impurity - margin
    return cut, to_beat + margin


@by_type
def _cast_like(weight: Any, example: Any) -> Any:
    """The weight as an integer, if the example is one."""
    if isinstance(example, types.Integer):
        return lambda weight, example: int(weight)
    return lambda weight, example: weight
