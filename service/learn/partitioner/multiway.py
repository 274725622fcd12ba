"""Moving a node's samples to a branch for each category."""

import numpy as np

from ...kernels import inlined
from ...tree import TOLERANCE
from ..arrays import copy
from ..data.entries import POSITION_BITS, position_of, with_position
from ..data.matrix import code_at
from .sample_stack import SampleStack, top
from .workspace import MISSING, PartitionBuffers, Workspace


@inlined
def move_many_ways(work: Workspace) -> int:
    """Reorder the top frame's slice as [missing | heaviest | others], and return the number of buckets."""
    stack, buffers = work.stack, work.buffers
    frame, buckets = top(stack), buffers.buckets[: _fill_buckets(work)]
    first, heaviest = 0, find_heaviest(buckets)
    for rank in range(len(buckets)):
        bucket = buckets[heaviest_first(rank, heaviest)]
        bucket.start, first = first, first + bucket.size
    _move_samples(stack, buffers, buckets)
    for slot in range(frame.sorted):
        _move_entries(stack.entries[slot, frame.start : frame.end], buffers, buckets)
    return len(buckets)


@inlined
def find_heaviest(buckets: np.ndarray) -> int:
    """The last by key of those that tie."""
    best = min(1, len(buckets) - 1)
    for index in range(2, len(buckets)):
        lead = buckets[index].weight - buckets[best].weight
        if lead > TOLERANCE or (lead > -TOLERANCE and buckets[index].key > buckets[best].key):
            best = index
    return best


@inlined
def heaviest_first(rank: int, heaviest: int) -> int:
    """The bucket of this rank in [missing | heaviest | others]."""
    if rank == 1:
        return heaviest
    return 1 if rank == heaviest and rank != MISSING else rank


@inlined
def _fill_buckets(work: Workspace) -> int:
    """Give each key that occurs a bucket, add up the samples in it, and note each one's bucket in `moves`."""
    matrix, _, stack, tree, buffers = work
    frame, buckets, bucket_of, count = top(stack), buffers.buckets, buffers.bucket_of, 1
    column, missing_key = matrix.columns[tree.nodes[frame.node].attribute], tree.nodes[frame.node].missing_key
    slot, missing_code, unit_weights = column.slot, column.size, frame.unit_weights
    samples, weights = stack.samples[frame.start : frame.end], stack.weights[frame.start : frame.end]
    buckets[MISSING].size, buckets[MISSING].weight = 0, 0.0
    for index in range(len(samples)):
        code = code_at(matrix, slot, samples[index])
        key = missing_key if code == missing_code else code
        if (bucket_of[np.uint64(key + 1)] == 0) & (key >= 0):
            bucket_of[key + 1] = count
            buckets[count].key, buckets[count].size, buckets[count].weight = key, 0, 0.0
            count += 1
        buffers.moves[index] = bucket = np.uint32(bucket_of[np.uint64(key + 1)])
        buckets[bucket].size += 1
        if not unit_weights:
            buckets[bucket].weight += weights[index]
    if unit_weights:
        for index in range(count):
            buckets[index].weight = buckets[index].size
    return count


@inlined
def _move_samples(stack: SampleStack, buffers: PartitionBuffers, buckets: np.ndarray) -> None:
    """Keeps their order. The second row of `scratch` gets each one's bucket and its position there."""
    frame, cursors = top(stack), buffers.cursors
    samples, weights = stack.samples[frame.start : frame.end], stack.weights[frame.start : frame.end]
    unit_weights, has_entries = frame.unit_weights, frame.sorted > 0
    for index in range(len(buckets)):
        cursors[index] = buckets[index].start
    for index in range(len(samples)):
        bucket = np.uint32(buffers.moves[index])
        place = cursors[bucket]
        cursors[bucket] = place + 1
        buffers.scratch[0, np.uint64(place)] = samples[index]
        if not unit_weights:
            buffers.weights[0, np.uint64(place)] = weights[index]
        if has_entries:
            buffers.scratch[1, index] = np.int64(bucket) << POSITION_BITS | place - buckets[bucket].start
    copy(buffers.scratch[0, : len(samples)], samples)
    if not unit_weights:
        copy(buffers.weights[0, : len(samples)], weights)


@inlined
def _move_entries(entries: np.ndarray, buffers: PartitionBuffers, buckets: np.ndarray) -> None:
    """Move a sorted column's entries after their samples. Each bucket's stay in order."""
    cursors = buffers.cursors
    for index in range(len(buckets)):
        cursors[index] = buckets[index].start
    for index in range(len(entries)):
        move = buffers.scratch[1, position_of(entries[index])]
        bucket = np.uint64(move >> POSITION_BITS)
        place = cursors[bucket]
        cursors[bucket] = place + 1
        buffers.scratch[0, np.uint64(place)] = with_position(entries[index], position_of(move))
    copy(buffers.scratch[0, : len(entries)], entries)
