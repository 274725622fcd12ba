"""A tree while it is grown and pruned. Children and routes are linked lists, as pruning can add to them."""

from typing import NamedTuple

import numpy as np

from ..kernels import inlined, kernel
from ..tree import LEAF, NO_CHILD, Nodes, offsets
from .data import POSITION_BITS, Data
from .sorting import sort_in_place

NONE = -1
BLENDED = -1
"""The key of a row that goes down every branch."""

NODE = np.dtype(
    [
        ("key", np.int32),  # which of its parent's rows it gets: a category, or side 0 or 1
        ("sibling", np.int32),
        ("first_child", np.int32),
        ("attribute", np.int32),
        ("cut", np.int32),  # the largest code on side 0
        ("missing_key", np.int32),
        ("first_route", np.int32),  # the sides of a grouped split's categories
        ("depth", np.int32),
        ("rows", np.int32),
        ("blends", np.bool_),  # whether a split at or below it may share rows among branches
        ("raised", np.bool_),
        ("pruned", np.bool_),
        ("threshold", np.float64),
        ("gain", np.float64),
        ("score", np.float64),
        ("weight", np.float64),
        ("errors", np.float64),  # as a leaf
        ("grown_errors", np.float64),  # of its leaves before any pruning
        ("estimate", np.float64),  # of the errors of its leaves on new rows
    ],
    align=True,
)
ROUTE = np.dtype([("category", np.int32), ("side", np.int32), ("next", np.int32)])
NODES, ROUTES = 0, 1


class Draft(NamedTuple):
    nodes: np.ndarray  # NODE; the root is 0, and a grown child comes after its parent
    counts: np.ndarray  # (nodes, classes)
    routes: np.ndarray  # ROUTE
    used: np.ndarray  # how many NODES and ROUTES are in use

    @classmethod
    def seed(cls, classes: int, room: int, depth: int) -> "Draft":
        draft = cls(np.empty(room, NODE), np.empty((room, classes)), np.empty(room, ROUTE), np.array([1, 0]))
        draft.nodes[0] = (0, NONE, NONE, LEAF, 0, BLENDED, NONE, depth, *[0] * 11)
        return draft

    def with_room(self, more: int) -> "Draft":
        nodes, routes = self.used
        return Draft(
            enlarged(self.nodes, nodes, more),
            enlarged(self.counts, nodes, more),
            enlarged(self.routes, routes, more),
            self.used,
        )

    def grafted(self, stump: int, branch: "Draft") -> "Draft":
        """Put a draft that was built apart in the place of the leaf `stump`."""
        draft = self.with_room(max(branch.used))
        _graft(draft, stump, branch)
        return draft

    def finished(self, data: Data) -> Nodes:
        order, children = np.empty((2, self.used[NODES]), np.int64)
        routes = np.empty((3, self.used.sum()), np.int64)
        size, route_count = _breadth_first(self, data, order, children, routes)
        order, (owner, category, child) = order[:size], routes[:, :route_count]
        nodes, first_child = self.nodes[order], offsets(children[:size], start=1)
        attribute = nodes["attribute"].astype(np.int64)
        splits, missing_child = attribute != LEAF, np.full(size, NO_CHILD)
        missing = category == BLENDED
        missing_child[owner[missing]] = child[missing]
        listed = np.flatnonzero(~missing)
        listed = listed[np.argsort(owner[listed] << POSITION_BITS | category[listed], kind="stable")]
        return Nodes(
            counts=self.counts[order],
            attribute=attribute,
            threshold=np.where(splits, nodes["threshold"], np.nan),
            first_child=first_child,
            missing_child=missing_child,
            first_route=offsets(np.bincount(owner[listed], minlength=size)),
            route_category=category[listed],
            route_child=child[listed],
            gain=np.where(splits, nodes["gain"], 0),
            score=np.where(splits, nodes["score"], 0),
            raised=splits & nodes["raised"],
        )


def enlarged(array: np.ndarray, used: int, more: int) -> np.ndarray:
    """The array, or a longer copy of its first `used` items if `more` would not fit after them."""
    if used + more <= len(array):
        return array
    longer = np.empty((3 * used + more, *array.shape[1:]), array.dtype)
    longer[:used] = array[:used]
    return longer


@inlined
def add_child(draft: Draft, parent: int, key: int) -> int:
    index = draft.used[NODES]
    draft.used[NODES] += 1
    child = draft.nodes[index]
    child.key, child.sibling, child.depth = (
        key,
        draft.nodes[parent].first_child,
        draft.nodes[parent].depth + 1,
    )
    child.rows, child.weight, child.pruned, child.raised = 0, 0.0, False, False
    make_leaf(draft, index)
    draft.nodes[parent].first_child = index
    return index


@inlined
def make_leaf(draft: Draft, index: int) -> None:
    node = draft.nodes[index]
    node.attribute, node.first_child, node.first_route, node.blends = LEAF, NONE, NONE, False


@inlined
def add_route(draft: Draft, node: int, category: int, side: int) -> None:
    route = draft.routes[draft.used[ROUTES]]
    route.category, route.side, route.next = category, side, draft.nodes[node].first_route
    draft.nodes[node].first_route = draft.used[ROUTES]
    draft.used[ROUTES] += 1


@inlined
def put_in_place(draft: Draft, place: int, source: Draft, index: int) -> None:
    """Hang a copy of the node `index` of `source` where `place` hangs."""
    key, sibling = draft.nodes[place].key, draft.nodes[place].sibling
    draft.nodes[place] = source.nodes[index]
    draft.nodes[place].key, draft.nodes[place].sibling = key, sibling
    for label in range(draft.counts.shape[1]):
        draft.counts[place, label] = source.counts[index, label]


@kernel
def _graft(draft: Draft, stump: int, branch: Draft) -> None:
    """Copy only what pruning left of the branch, a level at a time."""
    put_in_place(draft, stump, branch, 0)
    index, following = stump, draft.used[NODES]
    while index < draft.used[NODES]:
        node = draft.nodes[index]  # its links still point into the branch
        child, route, node.first_child, node.first_route = node.first_child, node.first_route, NONE, NONE
        while child != NONE:
            put_in_place(draft, add_child(draft, index, branch.nodes[child].key), branch, child)
            child = branch.nodes[child].sibling
        while route != NONE:
            add_route(draft, index, branch.routes[route].category, branch.routes[route].side)
            route = branch.routes[route].next
        index, following = following, following + 1


@inlined
def _list_route(routes: np.ndarray, count: int, owner: int, category: int, child: int) -> int:
    routes[0, count], routes[1, count], routes[2, count] = owner, category, child
    return count + 1


@kernel
def _breadth_first(
    draft: Draft, data: Data, order: np.ndarray, children: np.ndarray, routes: np.ndarray
) -> tuple[int, int]:
    """List the nodes in use with their numbers of children, and each (node, category, child) route.

    The route of missing values has the category BLENDED.
    """
    order[0], size, count, at = 0, 1, 0, 0
    while at < size:
        node, first = draft.nodes[order[at]], size
        child = node.first_child
        while child != NONE:
            order[size] = np.int64(draft.nodes[child].key) << 32 | child
            size, child = size + 1, draft.nodes[child].sibling
        children[at] = size - first
        sort_in_place(order[first:size])
        for place in range(first, size):
            key, order[place] = order[place] >> 32, order[place] & 0xFFFFFFFF
            if key == node.missing_key:
                count = _list_route(routes, count, at, BLENDED, place)
            elif node.first_route == NONE and not data.columns[node.attribute].numeric:
                count = _list_route(routes, count, at, key, place)
        route = node.first_route
        while route != NONE:
            count = _list_route(
                routes, count, at, draft.routes[route].category, first + draft.routes[route].side
            )
            route = draft.routes[route].next
        at += 1
    return size, count
