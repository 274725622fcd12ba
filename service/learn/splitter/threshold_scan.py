"""Scanning sorted entries for the best place to cut them in two: the innermost loop of a build."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from ...kernels import by_type, inlined
from ...tree import TOLERANCE
from .. import target
from ..arrays import copy
from ..data.entries import CODE_SHIFT, CutRange, SortedEntries, code_of, weight_of
from ..params import BuildParams
from ..scoring.registry import RAISED
from ..target import NodeStats, Scan

NO_CUT = -1
SCORE_TOLERANCE = 1e-9
"""Relative, since scores have any scale, and neighbouring cuts of a large node differ by little."""


class ScanBuffers(NamedTuple):
    """Scratch totals for one attribute."""

    known: np.ndarray  # of the samples that the split sends one way or the other
    missing: np.ndarray
    below: np.ndarray
    terms: np.ndarray  # for the target's own use
    doubles: np.ndarray  # `below` and `known` again, for a scan to work on
    integers: np.ndarray  # likewise
    branches: np.ndarray  # the two sides of the chosen cut, end to end

    @classmethod
    def of(cls, width: int) -> "ScanBuffers":
        known, missing, below, terms = np.empty((4, width))
        doubles, integers = np.empty((2, width)), np.empty((2, width), np.int64)
        return cls(known, missing, below, terms, doubles, integers, np.empty(2 * width))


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
    if not cuts.cuts or not target.may_beat(node, column, cuts, scan, limit):
        return NO_CUT, best
    if node.whole:  # Numba compiles the scan again for integers, whose logarithms come from a table
        return _scan(node, column, cuts, _copy_for_scan(node, buffers, buffers.integers), best)
    return _scan(node, column, cuts, _copy_for_scan(node, buffers, buffers.doubles), best)


@inlined
def _copy_for_scan(node: NodeStats, buffers: ScanBuffers, space: np.ndarray) -> Scan:
    width = len(node.totals)
    scan = Scan(space[0, :width], space[1, :width], buffers.terms)
    copy(buffers.below[:width], scan.below)
    copy(buffers.known[:width], scan.known)
    target.apply_class_weights(node, scan.below)
    target.apply_class_weights(node, scan.known)
    return scan


@inlined
def _scan(
    node: NodeStats, column: SortedEntries, cuts: CutRange, scan: Scan, best: float
) -> tuple[int, float]:
    """Going upward, a cut must beat the best so far by the tolerance."""
    total = target.total_weight(node, scan.known)
    for entry in column.entries[: cuts.start]:
        target.add_entry(node, column, entry, _scan_weight(node, column, entry, total), scan.below)
    lower, running = target.total_weight(node, scan.below), target.start_scan(node, scan)

    these, following = column.entries[cuts.start : cuts.end], column.entries[cuts.start + 1 :]
    margin = node.tolerance * node.weight
    cut, to_beat = NO_CUT, best - margin
    for index in range(len(these)):
        weight = _scan_weight(node, column, these[index], total)
        running += target.move_below(node, scan, column, these[index], weight)
        lower += weight
        impurity = target.impurity_after_cut(node, scan, lower, total - lower, running)
        if impurity < to_beat and code_of(these[index]) != code_of(following[index]):
            cut, to_beat = cuts.start + index, impurity - margin
    return cut, to_beat + margin


@inlined
def best_cut_by_score(
    node: NodeStats,
    params: BuildParams,
    column: SortedEntries,
    cuts: CutRange,
    buffers: ScanBuffers,
    best: float,
) -> tuple[int, float]:
    """Like `best_cut`, but the criterion scores every cut, before any penalty, and the highest wins."""
    width, entries, cut = len(node.totals), column.entries, NO_CUT
    scan, branches = _copy_for_scan(node, buffers, buffers.doubles), buffers.branches[: 2 * width]
    before, running = target.impurity(node, buffers.known), target.start_scan(node, scan)
    lower, total = target.total_weight(node, scan.below), target.total_weight(node, scan.known)
    for index in range(cuts.end):
        weight = _scan_weight(node, column, entries[index], total)
        running += target.move_below(node, scan, column, entries[index], weight)
        lower += weight
        if index < cuts.start or code_of(entries[index]) == code_of(entries[index + 1]):
            continue
        copy(scan.below, branches)
        target.fill_above(node, scan.known, branches)
        gain = (
            max(before - target.impurity_after_cut(node, scan, lower, total - lower, running), 0.0)
            / node.weight
        )
        score = target.score(node, params, branches, gain, 0.0)
        if score == RAISED:
            return index, score
        if score - best > SCORE_TOLERANCE * abs(score) and score < np.inf:
            cut, best = index, score
    return cut, best


@by_type
def _scan_weight(node: Any, column: Any, entry: Any, example: Any) -> Any:
    """An entry's weight, as an integer if the example is one, and otherwise with its class weight."""
    if isinstance(example, types.Integer):
        return lambda node, column, entry, example: int(weight_of(column, entry))
    return lambda node, column, entry, example: weight_of(column, entry) * target.class_weight_of(node, entry)
