"""Partitioning a node's samples among its branches, for growing and pruning alike."""

from enum import IntEnum

import numpy as np

from ...kernels import inlined
from ...tree import TOLERANCE
from .multiway import find_heaviest, heaviest_first, move_many_ways
from .node_buffer import NONE, add_child
from .sample_stack import pop, push, top
from .two_way import move_two_ways
from .workspace import MISSING, Workspace


class Mode(IntEnum):
    GROW = 0  # the node's frame is popped, since its samples are not needed again
    PRUNE = 1  # its frame stays, to be judged after its children
    TRIAL = 2  # the tree stays as it is, and samples that have no branch get a frame for the node NONE


@inlined
def partition(work: Workspace, mode: Mode) -> None:
    """Partition the top frame's samples by its node's test, and push a frame for each branch with any."""
    matrix, _, stack, tree, buffers = work
    frame = top(stack)
    node, start, end = frame.node, frame.start, frame.end
    if matrix.columns[tree.nodes[node].attribute].numeric or tree.nodes[node].first_route != NONE:
        buckets = buffers.buckets[: move_two_ways(work, mode != Mode.TRIAL)]
    else:
        buckets = buffers.buckets[: move_many_ways(work)]
    known_weight = _find_children(work, node, buckets, mode)
    heaviest, missing = find_heaviest(buckets), buckets[MISSING].size

    if mode == Mode.PRUNE:
        frame.partitioned, frame.heaviest = True, buckets[heaviest].child
        frame.others_start, frame.others_end = start + missing, start + buckets[heaviest].start
        if frame.others_start == frame.others_end:
            frame.others_start, frame.others_end = frame.others_start + buckets[heaviest].size, end
    else:
        pop(stack)
    # The heaviest branch is pushed first and so built last. It can then overwrite its parent's slice.
    for rank in range(1, len(buckets)):
        bucket = buckets[heaviest_first(rank, heaviest)]
        push(stack, frame, bucket.child, start + bucket.start, start + bucket.start + bucket.size)
        child = top(stack)
        child.share = bucket.weight / known_weight
        if missing and child.share > TOLERANCE:
            child.missing_start, child.missing_end = start, start + missing
            child.destination = start if rank == 1 and mode == Mode.GROW else child.free


@inlined
def _find_children(work: Workspace, node: int, buckets: np.ndarray, mode: Mode) -> float:
    """Give each bucket its child. Returns the weight of the samples that are not missing."""
    tree, bucket_of, known_weight = work.tree, work.buffers.bucket_of, 0.0
    buckets[MISSING].child = NONE
    for index in range(1, len(buckets)):
        buckets[index].child, bucket_of[buckets[index].key + 1] = NONE, index
    child = tree.nodes[node].first_child
    while child != NONE:
        buckets[bucket_of[tree.nodes[child].key + 1]].child = child
        child = tree.nodes[child].sibling
    for index in range(1, len(buckets)):
        bucket = buckets[index]
        bucket_of[bucket.key + 1] = 0
        known_weight += bucket.weight
        if bucket.child == NONE and mode != Mode.TRIAL:
            bucket.child = add_child(tree, node, bucket.key)
    return known_weight
