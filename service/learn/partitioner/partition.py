"""Partitioning a node's samples among its branches, for growing and pruning alike."""

from enum import IntEnum

import numpy as np

from ...kernels import inlined, prefetch
from ...tree import TOLERANCE
from ..arrays import copy
from ..data.entries import POSITION_BITS, position_of, with_position
from ..data.matrix import look_up_codes
from .node_buffer import NONE, NodeBuffer, add_child, add_route
from .sample_stack import SampleStack, pop, push, top
from .workspace import PartitionBuffers, Workspace

MISSING = 0
"""The bucket of the samples that go down every branch."""
_SAMPLES_IN_CACHE, _PREFETCH_DISTANCE = 100_000, 48


class Mode(IntEnum):
    GROW = 0  # the node's frame is popped, since its samples are not needed again
    PRUNE = 1  # its frame stays, to be judged after its children
    TRIAL = 2  # the tree stays as it is, and samples that have no branch get a frame for the node NONE


@inlined
def partition(work: Workspace, mode: Mode) -> None:
    """Partition the top frame's samples by its node's test, and push a frame for each branch with any."""
    matrix, _, stack, tree, buffers = work
    frame = top(stack)
    node, start, end, free, unit_weights = frame.node, frame.start, frame.end, frame.free, frame.unit_weights
    keys = buffers.moves[: end - start]
    look_up_codes(matrix, tree.nodes[node].attribute, stack.samples[start:end], keys)
    _codes_to_keys(work, node, keys, mode)
    buckets = buffers.buckets[: _keys_to_buckets(buffers, keys, stack.weights[start:end], unit_weights)]
    _find_children(work, node, buckets, mode)
    heaviest, known_weight = _heaviest(buckets)
    _move_samples(stack, buffers, buckets, heaviest)
    for column in range(len(stack.entries)):
        _move_entries(stack.entries[column, start:end], buffers, buckets)

    missing = buckets[MISSING].size
    if mode == Mode.PRUNE:
        frame.partitioned, frame.heaviest = True, buckets[heaviest].child
        frame.heaviest_end = start + missing + buckets[heaviest].size
    else:
        pop(stack)
    # The heaviest branch is pushed first and so built last. It can then overwrite its parent's slice.
    for rank in range(1, len(buckets)):
        bucket = buckets[_in_layout_order(rank, heaviest)]
        first = start + bucket.start
        push(stack, bucket.child, first, first + bucket.size, free, unit_weights)
        child = top(stack)
        child.share = bucket.weight / known_weight
        if missing and child.share > TOLERANCE:
            child.missing_start, child.missing_end = start, start + missing
            child.destination = start if rank == 1 and mode == Mode.GROW else free


@inlined
def _in_layout_order(rank: int, heaviest: int) -> int:
    """The bucket of this rank in [missing | heaviest | others]."""
    if rank == 1:
        return heaviest
    return 1 if rank == heaviest and rank != MISSING else rank


@inlined
def _codes_to_keys(work: Workspace, node: int, keys: np.ndarray, mode: Mode) -> None:
    tree, side_of = work.tree, work.buffers.side_of
    column = work.matrix.columns[tree.nodes[node].attribute]
    missing_code, missing_key, cut = column.size, tree.nodes[node].missing_key, tree.nodes[node].cut
    if column.numeric:
        for index in range(len(keys)):
            keys[index] = missing_key if keys[index] == missing_code else keys[index] > cut
    elif tree.nodes[node].first_route == NONE:
        for index in range(len(keys)):
            keys[index] = missing_key if keys[index] == missing_code else keys[index]
    else:
        _mark_sides(tree, node, side_of, True)
        for index in range(len(keys)):
            code = keys[index]
            if code != missing_code and not side_of[code] and mode != Mode.TRIAL:
                add_route(tree, node, code, 0)  # a category that is new here joins the larger group
                side_of[code] = 1
            keys[index] = missing_key if code == missing_code else side_of[code] == 2
        _mark_sides(tree, node, side_of, False)


@inlined
def _mark_sides(tree: NodeBuffer, node: int, side_of: np.ndarray, marked: bool) -> None:
    route = tree.nodes[node].first_route
    while route != NONE:
        side_of[tree.routes[route].category] = tree.routes[route].side + 1 if marked else 0
        route = tree.routes[route].next


@inlined
def _keys_to_buckets(buffers: PartitionBuffers, keys: np.ndarray, weights: np.ndarray, unit: bool) -> int:
    """Give each key that occurs a bucket, and add up the samples in it. Returns the number of buckets."""
    buckets, bucket_of, count = buffers.buckets, buffers.bucket_of, 1
    buckets[MISSING].size, buckets[MISSING].weight = 0, 0.0
    for index in range(len(keys)):
        slot = np.uint64(keys[index] + 1)
        if not bucket_of[slot] and slot:
            bucket_of[slot] = count
            buckets[count].key, buckets[count].size, buckets[count].weight = keys[index], 0, 0.0
            count += 1
        keys[index] = bucket = np.uint32(bucket_of[slot])
        buckets[bucket].size += 1
        if not unit:
            buckets[bucket].weight += weights[index]
    if unit:
        for index in range(count):
            buckets[index].weight = buckets[index].size
    return count


@inlined
def _find_children(work: Workspace, node: int, buckets: np.ndarray, mode: Mode) -> None:
    tree, buffers = work.tree, work.buffers
    for index in range(len(buckets)):
        buckets[index].child = NONE
    child = tree.nodes[node].first_child
    while child != NONE:
        buckets[buffers.bucket_of[tree.nodes[child].key + 1]].child = child
        child = tree.nodes[child].sibling
    for index in range(1, len(buckets)):
        bucket = buckets[index]
        buffers.bucket_of[bucket.key + 1] = 0
        if bucket.child == NONE and mode != Mode.TRIAL:
            bucket.child = add_child(tree, node, bucket.key)


@inlined
def _heaviest(buckets: np.ndarray) -> tuple[int, float]:
    """The heaviest bucket, the last by key of those that tie; and the weight of the known samples."""
    best, known_weight = min(1, len(buckets) - 1), 0.0
    for index in range(1, len(buckets)):
        lead = buckets[index].weight - buckets[best].weight
        if lead > TOLERANCE or (lead > -TOLERANCE and buckets[index].key > buckets[best].key):
            best = index
        known_weight += buckets[index].weight
    return best, known_weight


@inlined
def _move_samples(stack: SampleStack, buffers: PartitionBuffers, buckets: np.ndarray, heaviest: int) -> None:
    """Move the samples to their buckets, keeping their order, and note in `buffers.moves` where each went."""
    cursors, moves, first = buffers.cursors, buffers.moves, 0
    for rank in range(len(buckets)):
        index = _in_layout_order(rank, heaviest)
        buckets[index].start = cursors[index] = first
        first += buckets[index].size
    start, end, unit_weights = top(stack).start, top(stack).end, top(stack).unit_weights
    samples, weights = stack.samples[start:end], stack.weights[start:end]
    for index in range(len(samples)):
        bucket = np.uint64(moves[index])
        place = cursors[bucket]
        cursors[bucket] = place + 1
        buffers.scratch[np.uint64(place)] = samples[index]
        if not unit_weights:
            buffers.weights[np.uint64(place)] = weights[index]
        if len(stack.entries):
            moves[index] = moves[index] << POSITION_BITS | place - buckets[bucket].start
    copy(buffers.scratch[: len(samples)], samples)
    if not unit_weights:
        copy(buffers.weights[: len(samples)], weights)


@inlined
def _move_entries(entries: np.ndarray, buffers: PartitionBuffers, buckets: np.ndarray) -> None:
    """Move a sorted column's entries after their samples. Each bucket's stay in order."""
    if len(buckets) == 3 and not buckets[MISSING].size:
        _move_entries_two_ways(entries, buffers, 1 if buckets[1].start == 0 else 2)
        return
    cursors = buffers.cursors
    for index in range(len(buckets)):
        cursors[index] = buckets[index].start
    for index in range(len(entries)):
        move = buffers.moves[position_of(entries[index])]
        bucket = np.uint64(move >> POSITION_BITS)
        place = cursors[bucket]
        cursors[bucket] = place + 1
        buffers.scratch[np.uint64(place)] = with_position(entries[index], position_of(move))
    copy(buffers.scratch[: len(entries)], entries)


@inlined
def _move_entries_two_ways(entries: np.ndarray, buffers: PartitionBuffers, first_bucket: int) -> None:
    """The commonest case. Each entry is written to both sides and one cursor advances, with no `if`."""
    moves, second = buffers.moves, buffers.scratch
    in_first, in_second = np.uint64(0), np.uint64(0)
    prefetch_end = len(entries) - _PREFETCH_DISTANCE if len(entries) > _SAMPLES_IN_CACHE else 0
    for index in range(len(entries)):
        if index < prefetch_end:
            prefetch(moves[position_of(entries[index + _PREFETCH_DISTANCE]) :])
        move = moves[position_of(entries[index])]
        entries[in_first] = second[in_second] = with_position(entries[index], position_of(move))
        is_first = np.uint64(move >> POSITION_BITS == first_bucket)
        in_first, in_second = in_first + is_first, in_second + (is_first ^ np.uint64(1))
    copy(second[:in_second], entries[in_first:])
