"""A tree while it is grown and pruned. Children and routes are linked lists, as pruning can add to them."""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined, kernel
from ...tree import LEAF, NO_CHILD, Nodes, offsets
from ..arrays import copy, sort_in_place
from ..data.entries import POSITION_BITS
from ..data.matrix import TrainingMatrix
from ..splitter.candidates import EVERY_BRANCH

NONE = -1

NODE = np.dtype(
    [
        ("key", np.int32),  # the branch of its parent that it is: a category, or side 0 or 1
        ("sibling", np.int32),
        ("first_child", np.int32),
        ("attribute", np.int32),
        ("cut", np.int32),  # the largest code on side 0
        ("missing_key", np.int32),
        ("first_route", np.int32),  # the sides of a grouped split's categories
        ("depth", np.int32),
        ("samples", np.int32),
        ("fractional", np.bool_),  # whether a split at or below it may share samples among branches
        ("raised", np.bool_),
        ("pruned", np.bool_),
        ("threshold", np.float64),
        ("gain", np.float64),
        ("score", np.float64),
        ("weight", np.float64),
        ("errors", np.float64),  # as a leaf
        ("scale", np.float64),  # the mean class weight of its samples, which the next two include
        ("grown_errors", np.float64),  # of its leaves before any pruning
        ("estimate", np.float64),  # of the errors of its leaves on new rows
    ],
    align=True,
)
ROUTE = np.dtype([("category", np.int32), ("side", np.int32), ("next", np.int32)])
NODES, ROUTES = 0, 1


class NodeBuffer(NamedTuple):
    nodes: np.ndarray  # NODE; the root is 0, and a grown child comes after its parent
    totals: np.ndarray  # (nodes, width) of the target
    routes: np.ndarray  # ROUTE
    used: np.ndarray  # how many NODES and ROUTES are in use

    @classmethod
    def with_root(cls, width: int, capacity: int, depth: int) -> "NodeBuffer":
        nodes = np.empty(capacity, NODE)
        nodes[:1] = 0
        root = nodes[0]
        root["sibling"] = root["first_child"] = root["first_route"] = NONE
        root["attribute"], root["missing_key"], root["depth"] = LEAF, EVERY_BRANCH, depth
        return cls(nodes, np.empty((capacity, width)), np.empty(capacity, ROUTE), np.array([1, 0]))

    def with_capacity(self, more: int) -> "NodeBuffer":
        nodes, routes = self.used
        return NodeBuffer(
            enlarged(self.nodes, nodes, more),
            enlarged(self.totals, nodes, more),
            enlarged(self.routes, routes, more),
            self.used,
        )

    def grafted(self, placeholder: int, subtree: "NodeBuffer") -> "NodeBuffer":
        """Put a subtree that was built apart in the place of the leaf `placeholder`."""
        tree = self.with_capacity(max(subtree.used))
        _graft(tree, placeholder, subtree)
        return tree

    def to_nodes(self, matrix: TrainingMatrix) -> Nodes:
        """The finished tree, in breadth-first order and without what pruning cut off."""
        order, children = np.empty((2, self.used[NODES]), np.int64)
        routes = np.empty((3, self.used.sum()), np.int64)
        size, route_count = _breadth_first(self, matrix, order, children, routes)
        order, (owner, category, child) = order[:size], routes[:, :route_count]
        nodes, first_child = self.nodes[order], offsets(children[:size], start=1)
        attribute = nodes["attribute"].astype(np.int64)
        splits, missing_child = attribute != LEAF, np.full(size, NO_CHILD)
        missing = category == NONE
        missing_child[owner[missing]] = child[missing]
        listed = np.flatnonzero(~missing)
        listed = listed[np.argsort(owner[listed] << POSITION_BITS | category[listed], kind="stable")]
        return Nodes(
            counts=self.totals[order],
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
def add_child(tree: NodeBuffer, parent: int, key: int) -> int:
    index = tree.used[NODES]
    tree.used[NODES] += 1
    child = tree.nodes[index]
    child.key, child.depth = key, tree.nodes[parent].depth + 1
    child.samples, child.weight, child.pruned, child.raised = 0, 0.0, False, False
    make_leaf(tree, index)
    child.sibling, tree.nodes[parent].first_child = tree.nodes[parent].first_child, index
    return index


@inlined
def make_leaf(tree: NodeBuffer, index: int) -> None:
    node = tree.nodes[index]
    node.attribute, node.first_child, node.first_route, node.fractional = LEAF, NONE, NONE, False


@inlined
def add_route(tree: NodeBuffer, node: int, category: int, side: int) -> None:
    route = tree.routes[tree.used[ROUTES]]
    route.category, route.side, route.next = category, side, tree.nodes[node].first_route
    tree.nodes[node].first_route = tree.used[ROUTES]
    tree.used[ROUTES] += 1


@inlined
def replace_node(tree: NodeBuffer, old: int, source: NodeBuffer, new: int) -> None:
    """Overwrite the node `old` with the node `new` of `source`, and keep its place under its parent."""
    key, sibling = tree.nodes[old].key, tree.nodes[old].sibling
    tree.nodes[old] = source.nodes[new]
    tree.nodes[old].key, tree.nodes[old].sibling = key, sibling
    copy(source.totals[new], tree.totals[old])


@kernel
def _graft(tree: NodeBuffer, placeholder: int, subtree: NodeBuffer) -> None:
    """Copy only what pruning left of the subtree, a level at a time."""
    replace_node(tree, placeholder, subtree, 0)
    index, following = placeholder, tree.used[NODES]
    while index < tree.used[NODES]:
        node = tree.nodes[index]
        child, route = node.first_child, node.first_route  # these still point into the subtree
        node.first_child, node.first_route = NONE, NONE
        while child != NONE:
            replace_node(tree, add_child(tree, index, subtree.nodes[child].key), subtree, child)
            child = subtree.nodes[child].sibling
        while route != NONE:
            add_route(tree, index, subtree.routes[route].category, subtree.routes[route].side)
            route = subtree.routes[route].next
        index, following = following, following + 1


@kernel
def _breadth_first(
    tree: NodeBuffer, matrix: TrainingMatrix, order: np.ndarray, children: np.ndarray, routes: np.ndarray
) -> tuple[int, int]:
    """List the nodes in use with their numbers of children, and each (node, category, child) route.

    The route of missing values has the category NONE. Returns the lengths of the two lists.
    """
    order[0], size, count, new_id = 0, 1, 0, 0
    while new_id < size:
        node, first = tree.nodes[order[new_id]], size
        child = node.first_child
        while child != NONE:
            order[size] = np.int64(tree.nodes[child].key) << 32 | child  # so that siblings sort by key
            size, child = size + 1, tree.nodes[child].sibling
        children[new_id] = size - first
        sort_in_place(order[first:size])
        for child_id in range(first, size):
            key, order[child_id] = order[child_id] >> 32, order[child_id] & 0xFFFFFFFF
            if key == node.missing_key:
                count = _list_route(routes, count, new_id, NONE, child_id)
            elif node.first_route == NONE and not matrix.columns[node.attribute].numeric:
                count = _list_route(routes, count, new_id, key, child_id)
        index = node.first_route
        while index != NONE:
            route = tree.routes[index]
            count = _list_route(routes, count, new_id, route.category, first + route.side)
            index = route.next
        new_id += 1
    return size, count


@inlined
def _list_route(routes: np.ndarray, count: int, owner: int, category: int, child: int) -> int:
    routes[0, count], routes[1, count], routes[2, count] = owner, category, child
    return count + 1
