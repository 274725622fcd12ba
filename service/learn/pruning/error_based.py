"""C4.5's pruning: collapse what does not help in training, then cut or raise by estimated error."""

import numpy as np

from ...kernels import inlined, kernel
from ...tree import LEAF, TOLERANCE
from .. import target
from ..arrays import copy
from ..partitioner.node_buffer import NODES, NONE, NodeBuffer, make_leaf, replace_node
from ..partitioner.partition import Mode, partition
from ..partitioner.sample_stack import (
    add_up_top,
    count_node,
    count_whole_samples,
    merge_missing,
    pop,
    push,
    top,
)
from ..partitioner.workspace import CELLS_BETWEEN_PAUSES, Status, Workspace, check_capacity
from ..splitter.candidates import EVERY_BRANCH
from .error_estimate import SLACK, estimate_errors

CELLS_PER_SAMPLE = 8
"""Pruning a sample takes about as long as searching so many cells, which sets the time between pauses."""


@kernel
def collapse(tree: NodeBuffer) -> None:
    """Make a leaf of each node whose subtree makes no fewer training errors."""
    for index in range(tree.used[NODES] - 1, -1, -1):
        node = tree.nodes[index]
        if node.pruned:
            continue
        node.grown_errors = node.errors * node.scale if node.attribute == LEAF else 0.0
        child = node.first_child
        while child != NONE:
            node.grown_errors += tree.nodes[child].grown_errors
            child = tree.nodes[child].sibling
        if node.grown_errors >= node.errors * node.scale - 0.001:
            make_leaf(tree, index)


@kernel
def prune(work: Workspace, scratch_totals: np.ndarray) -> int:
    """Work through the stack's frames, judging each node after its children. Returns a Status."""
    _, params, stack, tree, buffers = work
    effort = 0
    while stack.height[0]:
        if effort > CELLS_BETWEEN_PAUSES:
            return Status.PAUSED.value
        status = check_capacity(work)
        if status != Status.OK.value:
            return status
        node = tree.nodes[top(stack).node]
        effort += CELLS_PER_SAMPLE * node.samples
        if top(stack).partitioned:
            status = _judge(work, scratch_totals)
            if status != Status.OK.value:
                return status
            continue
        samples, weight = node.samples, node.weight
        if not count_whole_samples(top(stack)) == samples == weight:
            count_node(params, stack, tree)
        # Raising only ever adds samples, so the same number and weight mean the same samples.
        if node.samples != samples or abs(node.weight - weight) > 1e-11 * weight:
            node.raised, node.pruned = True, False
        if node.attribute == LEAF:
            node.estimate, node.pruned = node.scale * estimate_errors(node.weight, node.errors, params), True
        if node.pruned:
            pop(stack)
        elif merge_missing(stack, buffers.scratch[0]):
            partition(work, Mode.PRUNE)
        else:
            return Status.SAMPLES_FULL.value
    return Status.OK.value


@inlined
def _judge(work: Workspace, scratch_totals: np.ndarray) -> int:
    """Keep the top frame's node, make it a leaf, or raise its heaviest child into its place."""
    matrix, params, stack, tree, _ = work
    frame = top(stack)
    node = tree.nodes[frame.node]
    node.fractional = matrix.columns[node.attribute].has_missing and node.missing_key == EVERY_BRANCH
    as_is, child = 0.0, node.first_child
    while child != NONE:
        as_is += tree.nodes[child].estimate
        node.fractional |= tree.nodes[child].fractional
        child = tree.nodes[child].sibling
    as_leaf, raised = node.scale * estimate_errors(node.weight, node.errors, params), np.inf
    if params.subtree_raising and frame.heaviest != NONE and tree.nodes[frame.heaviest].attribute != LEAF:
        height, limit = stack.height[0], as_is + SLACK + TOLERANCE
        status, raised = _estimate_raised(work, scratch_totals, limit)
        stack.height[0] = height
        if status != Status.OK.value:
            return status

    if as_leaf - min(as_is, raised) - SLACK <= TOLERANCE:
        make_leaf(tree, frame.node)
        as_is = as_leaf
    elif raised - as_is - SLACK <= TOLERANCE:  # the frame stays, so that the raised subtree is pruned again
        grown_errors = node.grown_errors
        replace_node(tree, frame.node, tree, frame.heaviest)
        node.grown_errors, frame.partitioned = grown_errors, False
        return Status.OK.value
    node.estimate, node.pruned = as_is, True
    pop(stack)
    return Status.OK.value


@inlined
def _estimate_raised(work: Workspace, totals: np.ndarray, limit: float) -> tuple[int, float]:
    """The estimated errors of the top frame's samples in its heaviest child's subtree, up to `limit`."""
    _, params, stack, tree, buffers = work
    height, parent = stack.height[0], top(stack)
    # Where no sample is shared out, the child's own samples would land where they are: send only the others.
    only_others = not tree.nodes[parent.node].fractional
    estimate = tree.nodes[parent.heaviest].estimate if only_others else 0.0
    start, end = (parent.others_start, parent.others_end) if only_others else (parent.start, parent.end)
    push(stack, parent, parent.heaviest, start, end)
    while stack.height[0] > height and estimate <= limit:
        status = check_capacity(work)
        if status != Status.OK.value:
            return status, 0.0
        node = top(stack).node
        if node != NONE and tree.nodes[node].attribute != LEAF:
            if not merge_missing(stack, buffers.scratch[0]):
                return Status.SAMPLES_FULL.value, 0.0
            partition(work, Mode.TRIAL)
            continue
        totals[:] = 0
        if only_others and node != NONE:
            copy(tree.totals[node], totals)
            estimate -= tree.nodes[node].estimate
        add_up_top(params, stack, totals)
        weight, errors, scale = target.as_leaf(params, totals)
        estimate += scale * estimate_errors(weight, errors, params)
        pop(stack)
    return Status.OK.value, estimate
