"""Moving a node's samples to the sides of a threshold, or of two groups of categories.

Which side a sample takes is a coin toss to the processor, so no loop here jumps on it. Each item is
written to both sides, and only one side's cursor advances.
"""

import numpy as np

from ...kernels import inlined
from ..arrays import add_up, copy
from ..data.entries import position_of
from ..data.matrix import code_at
from ..splitter.candidates import ABOVE, BELOW, EVERY_BRANCH
from .node_buffer import NONE, NodeBuffer, add_route
from .sample_stack import top
from .workspace import MISSING, PartitionBuffers, Workspace

_SHARED = 2
"""In place of a side, for a sample that goes down both."""
_SIDE_BITS = 2
"""A move is the change in a sample's position, over two bits: one for ABOVE and one for _SHARED."""


@inlined
def move_two_ways(work: Workspace, may_add_routes: bool) -> int:
    """Reorder the top frame's slice as [missing | below | above], and return the number of buckets."""
    stack, tree, buffers = work.stack, work.tree, work.buffers
    frame = top(stack)
    _mark_sides(tree, frame.node, buffers.side_of, True)
    missing, below, above = _move_samples(work, may_add_routes)
    _mark_sides(tree, frame.node, buffers.side_of, False)
    for slot in range(frame.sorted):
        if missing:
            _move_entries_with_missing(stack.entries[slot, frame.start : frame.end], buffers)
        else:
            _move_entries(stack.entries[slot, frame.start : frame.end], buffers)

    count, start = 0, 0
    for key, size in ((EVERY_BRANCH, missing), (BELOW, below), (ABOVE, above)):
        bucket = buffers.buckets[count]
        bucket.key, bucket.start, bucket.size, bucket.weight = key, start, size, size
        if not frame.unit_weights:
            bucket.weight = add_up(stack.weights[frame.start + start : frame.start + start + size])
        start += size
        count += size > 0 or count == MISSING
    return count


@inlined
def _move_samples(work: Workspace, may_add_routes: bool) -> tuple[int, int, int]:
    """Keeps their order, and notes in `moves` each one's side and its position there."""
    matrix, _, stack, tree, buffers = work
    frame, side_of, moves = top(stack), buffers.side_of, buffers.moves
    split = tree.nodes[frame.node]
    column = matrix.columns[split.attribute]
    slot, numeric, missing_code, cut = column.slot, column.numeric, column.size, split.cut
    missing_key, unit_weights, has_entries = split.missing_key, frame.unit_weights, frame.sorted > 0
    samples, weights = stack.samples[frame.start : frame.end], stack.weights[frame.start : frame.end]
    missing = below = above = 0
    for index in range(len(samples)):
        sample = samples[index]
        code = code_at(matrix, slot, sample)
        if code == missing_code and missing_key == EVERY_BRANCH:
            samples[missing], weights[missing] = sample, weights[index]
            moves[index] = (missing - index) << _SIDE_BITS | _SHARED
            missing += 1
            continue
        if not numeric and not side_of[code] and code != missing_code and may_add_routes:
            add_route(tree, frame.node, code, BELOW)  # a category that is new here joins the larger group
            side_of[code] = BELOW + 1
        side = int(code > cut if numeric else side_of[code] == ABOVE + 1)
        side = missing_key if code == missing_code else side
        buffers.scratch[BELOW, np.uint64(below)] = buffers.scratch[ABOVE, np.uint64(above)] = sample
        if not unit_weights:
            weight = weights[index]
            buffers.weights[BELOW, np.uint64(below)] = buffers.weights[ABOVE, np.uint64(above)] = weight
        if has_entries:
            moves[index] = ((above if side else below) - index) << _SIDE_BITS | side
        below, above = below + 1 - side, above + side
    copy(buffers.scratch[BELOW, :below], samples[missing:])
    copy(buffers.scratch[ABOVE, :above], samples[missing + below :])
    if not unit_weights:
        copy(buffers.weights[BELOW, :below], weights[missing:])
        copy(buffers.weights[ABOVE, :above], weights[missing + below :])
    return missing, below, above


@inlined
def _move_entries(entries: np.ndarray, buffers: PartitionBuffers) -> None:
    """Move a sorted column's entries after their samples. Each side's stay in order."""
    upper, above = buffers.scratch[ABOVE], 0
    for index in range(len(entries)):
        move = buffers.moves[position_of(entries[index])]
        entries[np.uint64(index - above)] = upper[np.uint64(above)] = entries[index] + (move >> _SIDE_BITS)
        above += move & ABOVE
    copy(upper[:above], entries[len(entries) - above :])


@inlined
def _move_entries_with_missing(entries: np.ndarray, buffers: PartitionBuffers) -> None:
    lower, upper, shared, above = buffers.scratch[BELOW], buffers.scratch[ABOVE], 0, 0
    for index in range(len(entries)):
        move = buffers.moves[position_of(entries[index])]
        entry = entries[index] + (move >> _SIDE_BITS)
        entries[np.uint64(shared)] = entry
        lower[np.uint64(index - shared - above)] = upper[np.uint64(above)] = entry
        shared, above = shared + (move & _SHARED > 0), above + (move & ABOVE)
    copy(lower[: len(entries) - shared - above], entries[shared:])
    copy(upper[:above], entries[len(entries) - above :])


@inlined
def _mark_sides(tree: NodeBuffer, node: int, side_of: np.ndarray, marked: bool) -> None:
    route = tree.nodes[node].first_route
    while route != NONE:
        side_of[tree.routes[route].category] = tree.routes[route].side + 1 if marked else 0
        route = tree.routes[route].next
