"""Growing a tree from the top. The loop keeps its own stack, so depth is no limit."""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined, kernel
from ...tree import LEAF, TOLERANCE
from ..params import BuildParams
from ..partitioner.node_buffer import NodeBuffer, add_route
from ..partitioner.partition import Mode, partition
from ..partitioner.sample_stack import (
    SampleStack,
    count_node,
    merge_missing,
    move_top,
    pop,
    sort_top,
    top,
    top_samples,
)
from ..partitioner.workspace import CELLS_BETWEEN_PAUSES, Status, Workspace, check_capacity
from ..pruning.error_estimate import will_be_pruned
from ..scoring.registry import RAISED
from ..splitter.candidates import EVERY_BRANCH, Candidate
from ..splitter.grouping import END_OF_ORDER
from ..splitter.splitter import Splitter, choose_attribute, find_candidates
from ..splitter.thresholds import place_threshold


class Limits(NamedTuple):
    """The sizes at which a node leaves the main stack."""

    small: int  # with fewer samples, it moves to the small stack
    subtree_samples: tuple[int, int]  # within both ranges, it is left for another thread to grow
    subtree_weights: tuple[float, float]


@kernel
def grow(main: Workspace, small: SampleStack, splitter: Splitter, limits: Limits) -> tuple[int, float]:
    """Work through the frames of both stacks. Returns a Status, and the weight that has reached leaves.

    Only small nodes sort the columns that have bins. They do so on a stack of their own, so that the main one
    needs no space for those entries.
    """
    matrix, params, _, tree, buffers = main
    effort, in_leaves = 0, 0.0
    while small.height[0] or main.stack.height[0]:
        if effort > CELLS_BETWEEN_PAUSES:
            return Status.PAUSED.value, in_leaves
        stack = small if small.height[0] else main.stack
        work = Workspace(matrix, params, stack, tree, buffers)
        status = check_capacity(work)
        if status != Status.OK.value:
            return status, in_leaves
        index = top(stack).node
        node, attribute = tree.nodes[index], LEAF
        count_node(params, stack, tree)
        if _may_split(node.weight, node.errors, node.depth, params):
            if not merge_missing(stack, buffers.scratch[0]):
                return Status.SAMPLES_FULL.value, in_leaves
            if not small.height[0] and _is_subtree(node.samples, node.weight, limits):
                return Status.SUBTREE.value, in_leaves
            if not small.height[0] and node.samples < limits.small:
                move_top(stack, small)
                continue
            sort_top(matrix, stack, buffers.scratch[0], buffers.counts)
            find_candidates(matrix, params, top_samples(stack), tree.totals[index], splitter)
            for candidate in splitter.candidates:
                if candidate.score == RAISED:
                    return Status.CRITERION_RAISED.value, in_leaves
            attribute = choose_attribute(params, splitter.candidates)
            effort += node.samples * len(matrix.columns)
        if attribute == LEAF:
            in_leaves += node.weight
            pop(stack)
        else:
            _set_split(work, splitter, attribute, index)
            partition(work, Mode.GROW)
    return Status.OK.value, in_leaves


@inlined
def _is_subtree(samples: int, weight: float, limits: Limits) -> bool:
    (fewest, most), (lightest, heaviest) = limits.subtree_samples, limits.subtree_weights
    return fewest <= samples < most and lightest <= weight < heaviest


@inlined
def _may_split(weight: float, errors: float, depth: int, params: BuildParams) -> bool:
    if errors <= TOLERANCE or 2 * params.min_cases - weight > TOLERANCE or depth >= params.max_depth:
        return False
    return not (params.error_pruning and will_be_pruned(weight, errors, params))


@inlined
def _set_split(work: Workspace, splitter: Splitter, attribute: int, index: int) -> None:
    matrix, params, _, tree, _ = work
    node, candidate, column = tree.nodes[index], splitter.candidates[attribute], matrix.columns[attribute]
    node.attribute, node.gain, node.score = attribute, candidate.gain, candidate.score
    node.threshold, node.missing_key = np.nan, candidate.missing_key
    if not params.present[column.first_value + column.size]:
        node.missing_key = EVERY_BRANCH  # no training row lacks the value, so no side is known to be best
    if column.numeric:
        below, above = candidate.below, candidate.above
        node.cut, node.threshold = place_threshold(matrix, params, attribute, below, above)
    elif params.grouped:
        _set_groups(splitter.orders[splitter.order_starts[attribute] :], candidate, tree, index)


@inlined
def _set_groups(order: np.ndarray, candidate: Candidate, tree: NodeBuffer, index: int) -> None:
    """Route the categories on each side of the cut in their order. Side 0 is the group with more of them."""
    categories = 0
    while order[categories] != END_OF_ORDER:
        categories += 1
    swap = 2 * (candidate.below + 1) < categories
    for rank in range(categories):
        add_route(tree, index, order[rank], (rank > candidate.below) != swap)
    node = tree.nodes[index]
    if swap and node.missing_key != EVERY_BRANCH:
        node.missing_key = 1 - node.missing_key
