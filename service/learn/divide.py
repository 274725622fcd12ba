"""Dividing a node's rows among its branches. Growing, pruning and pruning's trials all do it here."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..kernels import inlined, prefetch
from ..tree import TOLERANCE
from .data import POSITION_BITS, POSITION_MASK, Data, codes_of, position_of
from .draft import NODES, NONE, ROUTES, Draft, add_child, add_route
from .pile import Pile, copy, push

BUCKET = np.dtype(
    [("key", np.int64), ("child", np.int64), ("rows", np.int64), ("start", np.int64), ("weight", np.float64)]
)
MISSING = 0
"""The bucket of the rows that go down every branch."""
_ROWS_IN_CACHE, _LOOK_AHEAD = 100_000, 48


class Stop(IntEnum):
    """Why a kernel came back. Kernels cannot allocate, so they ask for room and are called again."""

    DONE = 0
    PAUSED = 1
    PILE_FULL = 2
    DRAFT_FULL = 3
    STACK_FULL = 4
    HAND_OVER = 5  # the top frame is a good size for another thread
    CRITERION_RAISED = 6


class Purpose(IntEnum):
    GROW = 0  # the node's rows are not needed again
    PRUNE = 1
    TRY = 2  # the draft stays as it is, and rows that have no branch get a frame for the node NONE


class Sorter(NamedTuple):
    """Scratch space for dividing."""

    moves: (
        np.ndarray
    )  # by position: a row's code, then its key, its bucket, and last its bucket and new position
    words: np.ndarray  # by position
    weights: np.ndarray
    bucket_of: np.ndarray  # by key + 1; zero between calls, like the next
    side_of: np.ndarray  # by category, plus one
    buckets: np.ndarray  # BUCKET
    cursors: np.ndarray  # by bucket

    @classmethod
    def of(cls, rows: int, categories: int) -> "Sorter":
        moves, words = np.empty((2, rows), np.int64)
        bucket_of, side_of = np.zeros((2, categories + 3), np.int32)
        buckets = min(rows, categories) + 3
        return cls(
            moves,
            words,
            np.empty(rows),
            bucket_of,
            side_of,
            np.empty(buckets, BUCKET),
            np.empty(buckets, np.int64),
        )


@inlined
def lack_of_room(pile: Pile, draft: Draft, sorter: Sorter) -> int:
    """What the widest possible split would not fit in, or 0."""
    widest = len(sorter.buckets)
    if pile.height[0] + widest > len(pile.frames):
        return Stop.STACK_FULL.value
    fits = draft.used[NODES] + widest <= len(draft.nodes) and draft.used[ROUTES] + widest <= len(draft.routes)
    return 0 if fits else Stop.DRAFT_FULL.value


@inlined
def divide(
    data: Data, pile: Pile, draft: Draft, sorter: Sorter, purpose: Purpose, least_share: float
) -> None:
    """Divide the top frame's rows by its node's test, and push a frame for each branch that gets any.

    Branches with less than `least_share` of the weight will be leaves, and have no use for entries.
    """
    frame = pile.frames[pile.height[0] - 1]
    node, start, end, free, unit = frame.node, frame.start, frame.end, frame.free, frame.unit
    keys = sorter.moves[: end - start]
    codes_of(data, draft.nodes[node].attribute, pile.members[start:end], keys)
    _codes_to_keys(data, draft, node, sorter.side_of, keys, purpose)
    buckets = sorter.buckets[: _keys_to_buckets(sorter, keys, pile.weights[start:end], unit)]
    _find_children(draft, node, sorter, buckets, purpose)
    heaviest, known = _heaviest(buckets)
    _move_rows(pile, sorter, buckets, heaviest)
    if buckets[heaviest].weight >= least_share * known:
        for column in range(len(pile.entries)):
            _move_entries(pile.entries[column, start:end], sorter, buckets)

    missing = buckets[MISSING].rows
    if purpose == Purpose.PRUNE:
        frame.divided, frame.heaviest = True, buckets[heaviest].child
        frame.heaviest_end = start + missing + buckets[heaviest].rows
    else:
        pile.height[0] -= 1
    # The heaviest branch goes last, so that it can take over its parent's stretch and the pile stays low.
    for turn in range(1, len(buckets)):
        bucket = buckets[heaviest if turn == 1 else 1 if turn == heaviest else turn]
        first = start + bucket.start
        child = pile.frames[push(pile, bucket.child, first, first + bucket.rows, free, unit)]
        child.share = bucket.weight / known
        if missing and child.share > TOLERANCE:
            child.missing_start, child.missing_end = start, start + missing
            child.destination = start if turn == 1 and purpose == Purpose.GROW else free


@inlined
def _codes_to_keys(
    data: Data, draft: Draft, index: int, side_of: np.ndarray, keys: np.ndarray, purpose: Purpose
) -> None:
    node = draft.nodes[index]
    missing_code, missing_key, cut = data.columns[node.attribute].size, node.missing_key, node.cut
    if data.columns[node.attribute].numeric:
        for at in range(len(keys)):
            keys[at] = missing_key if keys[at] == missing_code else keys[at] > cut
    elif node.first_route == NONE:
        for at in range(len(keys)):
            keys[at] = missing_key if keys[at] == missing_code else keys[at]
    else:
        _set_sides(draft, index, side_of, True)
        for at in range(len(keys)):
            code = keys[at]
            if code != missing_code and not side_of[code] and purpose != Purpose.TRY:
                add_route(draft, index, code, 0)  # a category that is new here joins the larger group
                side_of[code] = 1
            keys[at] = missing_key if code == missing_code else side_of[code] == 2
        _set_sides(draft, index, side_of, False)


@inlined
def _set_sides(draft: Draft, node: int, side_of: np.ndarray, on: bool) -> None:
    route = draft.nodes[node].first_route
    while route != NONE:
        side_of[draft.routes[route].category] = on * (draft.routes[route].side + 1)
        route = draft.routes[route].next


@inlined
def _keys_to_buckets(sorter: Sorter, keys: np.ndarray, weights: np.ndarray, unit: bool) -> int:
    """Give each key that occurs a bucket, and add up the rows in it. Returns the number of buckets."""
    buckets, bucket_of, count = sorter.buckets, sorter.bucket_of, 1
    buckets[MISSING].rows, buckets[MISSING].weight = 0, 0.0
    for at in range(len(keys)):
        slot = np.uint64(keys[at] + 1)
        if not bucket_of[slot] and slot:
            bucket_of[slot] = count
            buckets[count].key, buckets[count].rows, buckets[count].weight = keys[at], 0, 0.0
            count += 1
        keys[at] = bucket = np.uint32(bucket_of[slot])
        buckets[bucket].rows += 1
        if not unit:
            buckets[bucket].weight += weights[at]
    for index in range(count if unit else 0):
        buckets[index].weight = buckets[index].rows
    return count


@inlined
def _find_children(draft: Draft, node: int, sorter: Sorter, buckets: np.ndarray, purpose: Purpose) -> None:
    for index in range(len(buckets)):
        buckets[index].child = NONE
    child = draft.nodes[node].first_child
    while child != NONE:
        buckets[sorter.bucket_of[draft.nodes[child].key + 1]].child = child
        child = draft.nodes[child].sibling
    for index in range(1, len(buckets)):
        bucket = buckets[index]
        sorter.bucket_of[bucket.key + 1] = 0
        if bucket.child == NONE and purpose != Purpose.TRY:
            bucket.child = add_child(draft, node, bucket.key)


@inlined
def _heaviest(buckets: np.ndarray) -> tuple[int, float]:
    """The heaviest bucket, the last by key of those that tie; and the weight of the known rows."""
    best, known = min(1, len(buckets) - 1), 0.0
    for index in range(1, len(buckets)):
        lead = buckets[index].weight - buckets[best].weight
        if lead > TOLERANCE or (lead > -TOLERANCE and buckets[index].key > buckets[best].key):
            best = index
        known += buckets[index].weight
    return best, known


@inlined
def _move_rows(pile: Pile, sorter: Sorter, buckets: np.ndarray, heaviest: int) -> None:
    """Move the rows to their buckets, keeping their order, and note in `sorter.moves` where each went."""
    cursors, moves, first = sorter.cursors, sorter.moves, 0
    for turn in range(len(buckets)):
        index = heaviest if turn == 1 else 1 if turn == heaviest and turn else turn
        buckets[index].start = cursors[index] = first
        first += buckets[index].rows
    frame = pile.frames[pile.height[0] - 1]
    members, weights, unit = (
        pile.members[frame.start : frame.end],
        pile.weights[frame.start : frame.end],
        frame.unit,
    )
    for at in range(len(members)):
        bucket = np.uint64(moves[at])
        place = cursors[bucket]
        cursors[bucket] = place + 1
        sorter.words[np.uint64(place)] = members[at]
        if not unit:
            sorter.weights[np.uint64(place)] = weights[at]
        if len(pile.entries):
            moves[at] = moves[at] << POSITION_BITS | place - buckets[bucket].start
    copy(sorter.words[: len(members)], members)
    copy(sorter.weights[: 0 if unit else len(members)], weights)


@inlined
def _move_entries(entries: np.ndarray, sorter: Sorter, buckets: np.ndarray) -> None:
    """Move a sorted column's entries after their rows. Each bucket's stay in order."""
    cursors, moves, words = sorter.cursors, sorter.moves, sorter.words
    if len(buckets) == 3 and not buckets[MISSING].rows:
        # Two ways, the commonest case: write to both, and step on in one. No branch, and no cursor in memory.
        front, kept, aside = 1 + (buckets[1].start > 0), np.uint64(0), np.uint64(0)
        far_end = len(entries) - _LOOK_AHEAD if len(entries) > _ROWS_IN_CACHE else 0
        for at in range(len(entries)):
            if at < far_end:
                prefetch(moves[position_of(entries[at + _LOOK_AHEAD]) :])
            move = moves[position_of(entries[at])]
            entries[kept] = words[aside] = entries[at] & ~POSITION_MASK | position_of(move)
            stays = np.uint64(move >> POSITION_BITS == front)
            kept, aside = kept + stays, aside + (stays ^ np.uint64(1))
        copy(words[:aside], entries[kept:])
        return
    for index in range(len(buckets)):
        cursors[index] = buckets[index].start
    for at in range(len(entries)):
        move = moves[position_of(entries[at])]
        bucket = np.uint64(move >> POSITION_BITS)
        place = cursors[bucket]
        cursors[bucket] = place + 1
        words[np.uint64(place)] = entries[at] & ~POSITION_MASK | position_of(move)
    copy(words[: len(entries)], entries)
