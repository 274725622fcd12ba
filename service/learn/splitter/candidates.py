"""The one candidate split of an attribute at a node: a branch for each category, or the best cut in two."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from ...kernels import inlined
from ...tree import TOLERANCE
from .. import target
from ..data.entries import NO_CUT, CutRange, SortedEntries, code_of
from ..params import BuildParams
from ..scoring.registry import RAISED
from ..target import NodeStats, ScanBuffers
from .threshold_scan import best_cut_by_score, find_cut_range

EVERY_BRANCH, BELOW, ABOVE = -1, 0, 1
"""The keys of the branches of a cut. In a multiway split, the key of a branch is its category."""


class Outcome(IntEnum):
    VALID = 0
    ONE_VALUE = 1
    TOO_FEW_CASES = 2
    NO_GAIN = 3
    PENALTY = 4
    BELOW_AVERAGE = 5


CANDIDATE = np.dtype(
    [
        ("outcome", np.int64),
        ("gain", np.float64),  # less the penalty
        ("penalty", np.float64),
        ("score", np.float64),
        ("merit", np.float64),  # what chose the cut: its gain, or its score before the penalty
        ("below", np.int64),  # the codes on either side of a cut; for categories, ranks in their order
        ("above", np.int64),
        ("missing_key", np.int64),  # the branch that missing values take
    ]
)
Candidate = Any
"""One record of CANDIDATE."""


@inlined
def multiway_candidate(
    node: NodeStats, params: BuildParams, branches: np.ndarray, buffers: ScanBuffers, candidate: Candidate
) -> None:
    """`branches` holds the totals of each category, end to end."""
    width = len(node.totals)
    known, large_enough, impurity_left = buffers.known[:width], 0, 0.0
    known[:] = 0
    for start in range(0, len(branches), width):
        branch = branches[start:]
        for index in range(width):
            known[index] += branch[index]
        large_enough += target.total_weight(node, branch) > params.min_cases - TOLERANCE
        impurity_left += target.impurity(node, branch)
    if large_enough < 2:
        candidate.outcome = Outcome.TOO_FEW_CASES.value if len(branches) > width else Outcome.ONE_VALUE.value
        return
    removed = target.impurity(node, known) - impurity_left
    candidate.gain, candidate.penalty = _gain(node, removed, target.total_weight(node, known)), 0.0
    _score(node, params, branches, candidate)


@inlined
def binary_candidate(
    node: NodeStats, params: BuildParams, column: SortedEntries, buffers: ScanBuffers, candidate: Candidate
) -> None:
    entries, end = column.entries, _set_missing_aside(node, column, params.best_side, buffers)
    candidate.outcome, candidate.gain, candidate.merit = Outcome.ONE_VALUE.value, -np.inf, -np.inf
    # Missing values that take one side are tried above the cut, where they may be alone, and then below it.
    both_sides = params.best_side and end < len(entries)
    if end == 0 or (code_of(entries[0]) == code_of(entries[end - 1]) and not both_sides):
        return
    known_weight, min_side = target.total_weight(node, buffers.known), params.min_cases
    if not column.categories:
        min_side = max(min_side, min(0.1 * known_weight / params.classes, params.min_side_cap))
    missing_above = find_cut_range(column, len(entries) if both_sides else end, 0.0, min_side)
    missing_below = CutRange(0, 0, 0)
    if both_sides:
        missing_below = find_cut_range(column, end, target.total_weight(node, buffers.missing), min_side)
    candidate.outcome = Outcome.TOO_FEW_CASES.value
    if missing_above.cuts + missing_below.cuts == 0:
        return

    bits = _bits_to_name_cut(column, missing_above.cuts + missing_below.cuts)
    penalty = target.penalty(node, params, bits) if params.threshold_penalty else 0.0
    candidate.outcome = Outcome.PENALTY.value if penalty else Outcome.NO_GAIN.value
    candidate.penalty = penalty / node.weight
    before = target.impurity(node, buffers.known)
    needed = 0.0 if params.exhaustive else penalty
    if needed >= target.most_removed(node, before):
        return
    cut, after, missing_key = NO_CUT, before, ABOVE
    if params.cuts_by_gain or penalty:
        for key, cuts in ((ABOVE, missing_above), (BELOW, missing_below)):
            _start_below(node, buffers, key, buffers.below)
            found, impurity = target.best_cut(node, column, cuts, buffers, before - needed, after)
            if found != NO_CUT:
                cut, after, missing_key = found, impurity, key
        candidate.merit = candidate.gain = _gain(node, before - after, known_weight) - candidate.penalty
        if candidate.gain <= node.tolerance:  # then no cut pays its penalty, whichever the criterion prefers
            return
    if not params.cuts_by_gain:
        candidate.merit = -np.inf
        for key, cuts in ((ABOVE, missing_above), (BELOW, missing_below)):
            _start_below(node, buffers, key, buffers.below)
            found, score = best_cut_by_score(node, params, column, cuts, buffers, candidate.merit)
            if score == RAISED:
                candidate.score = score
                return
            if found != NO_CUT:
                cut, candidate.merit, missing_key = found, score, key
        if cut == NO_CUT:  # a plug-in gave no number for any
            return

    branches = buffers.branches[: 2 * len(node.totals)]
    _start_below(node, buffers, missing_key, branches)
    target.add_entries(node, column, 0, cut + 1, branches)
    target.fill_above(node, buffers.known, branches)
    if not params.cuts_by_gain:
        after = target.impurity(node, branches) + target.impurity(node, branches[len(node.totals) :])
        candidate.gain = _gain(node, before - after, known_weight) - candidate.penalty
        if candidate.gain <= node.tolerance:
            candidate.merit = candidate.gain
            return
    lower = target.total_weight(node, branches)
    if not params.best_side:
        missing_key = EVERY_BRANCH
    elif not both_sides:  # none is missing here, so those of new rows follow the heavier side
        missing_key = ABOVE if known_weight - 2 * lower > TOLERANCE else BELOW
    candidate.below, candidate.above = code_of(entries[cut]), code_of(entries[cut + 1])
    candidate.missing_key = missing_key
    _score(node, params, branches, candidate)


@inlined
def _set_missing_aside(node: NodeStats, column: SortedEntries, best_side: bool, buffers: ScanBuffers) -> int:
    """Fill `buffers.missing` and `buffers.known`, and return where the missing entries begin."""
    end = len(column.entries)
    while end and code_of(column.entries[np.uint64(end - 1)]) == column.missing_code:
        end -= 1
    buffers.missing[: len(node.totals)] = 0
    target.add_entries(node, column, end, len(column.entries), buffers.missing)
    for index in range(len(node.totals)):
        buffers.known[index] = node.totals[index] - (0.0 if best_side else buffers.missing[index])
    return end


@inlined
def _bits_to_name_cut(column: SortedEntries, cuts: int) -> float:
    """log2 of the choices: the possible cuts, or the 2^(k − 1) − 1 ways to put k categories in two."""
    if column.categories:
        return column.categories - 1 + math.log2(1 - 0.5 ** (column.categories - 1))
    return math.log2(cuts)


@inlined
def _start_below(node: NodeStats, buffers: ScanBuffers, missing_key: int, below: np.ndarray) -> None:
    for index in range(len(node.totals)):
        below[index] = buffers.missing[index] if missing_key == BELOW else 0.0


@inlined
def _gain(node: NodeStats, impurity_removed: float, known_weight: float) -> float:
    is_rounding = abs(impurity_removed) * known_weight <= node.tolerance * node.weight
    return 0.0 if is_rounding else impurity_removed / node.weight


@inlined
def _score(node: NodeStats, params: BuildParams, branches: np.ndarray, candidate: Candidate) -> None:
    """Have the criterion score a valid candidate."""
    target.apply_class_weights(node, branches)
    candidate.outcome = Outcome.VALID.value
    candidate.score = target.score(node, params, branches, candidate.gain, candidate.penalty)
