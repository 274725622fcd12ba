"""Where sorted entries may be cut in two, and the cut that a criterion scores highest.

The cut with the most gain, which most criteria take, is found by `target.best_cut`.
"""

import numpy as np

from ...kernels import inlined
from ...tree import TOLERANCE
from .. import target
from ..arrays import copy
from ..data.entries import CODE_SHIFT, NO_CUT, CutRange, SortedEntries, code_of, weight_of
from ..params import BuildParams
from ..scoring.registry import RAISED
from ..target import SCORE_TOLERANCE, NodeStats, ScanBuffers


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
def best_cut_by_score(
    node: NodeStats,
    params: BuildParams,
    column: SortedEntries,
    cuts: CutRange,
    buffers: ScanBuffers,
    best: float,
) -> tuple[int, float]:
    """Like `target.best_cut`, but the cut with the highest score wins, before any penalty."""
    if params.is_gini:
        return target.best_cut_by_gini(node, column, cuts, buffers, best)
    width, entries, cut = len(node.totals), column.entries, NO_CUT
    scan, branches = target.copy_for_scan(node, buffers, buffers.doubles), buffers.branches[: 2 * width]
    before, running = target.impurity(node, buffers.known), target.start_scan(node, scan)
    lower, total = target.total_weight(node, scan.below), target.total_weight(node, scan.known)
    for index in range(cuts.end):
        weight = weight_of(column, entries[index]) * target.class_weight_of(node, entries[index])
        running += target.move_below(node, scan, column, entries[index], weight)
        lower += weight
        if index < cuts.start or code_of(entries[index]) == code_of(entries[index + 1]):
            continue
        copy(scan.below, branches)
        target.fill_above(node, scan.known, branches)
        left = target.impurity_after_cut(node, scan, lower, total - lower, running)
        score = target.score(node, params, branches, max(before - left, 0.0) / node.weight, 0.0)
        if score == RAISED:
            return index, score
        if score - best > SCORE_TOLERANCE * abs(score) and score < np.inf:
            cut, best = index, score
    return cut, best
