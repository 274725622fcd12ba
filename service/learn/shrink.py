"""Making a finished tree smaller: by cost and complexity, or to a number of leaves."""

import heapq

import numpy as np

from ..kernels import kernel
from ..tree import LEAF, TOLERANCE, Tree


def list_complexities(rows: int) -> list[float]:
    """Strengths worth trying, strongest first: from a quarter of the rows a leaf down to half a row."""
    return np.geomspace(0.25, min(0.5 / rows, 0.25), 16).tolist()


def by_complexity(tree: Tree, complexity: float) -> Tree:
    """CART's pruning: the smallest subtree that minimises its error rate plus `complexity` a leaf."""
    costs = tree.weights - tree.nodes.counts.max(axis=1) + complexity * tree.weights[0]
    splits = np.zeros(len(tree), np.bool_)
    _cheapest(tree.nodes.first_child, costs, splits)
    return tree.keeping(splits)


@kernel
def _cheapest(first_child: np.ndarray, costs: np.ndarray, splits: np.ndarray) -> None:
    """Lower each node's cost as a leaf to that of its best subtree, and mark the nodes that then split."""
    for node in range(len(costs) - 1, -1, -1):
        below = 0.0
        for child in range(first_child[node], first_child[node + 1]):
            below += costs[child]
        if first_child[node] < first_child[node + 1] and costs[node] - below > TOLERANCE:
            costs[node], splits[node] = below, True


def to_leaves(tree: Tree, max_leaves: int) -> Tree:
    """Open the splits best first, by the entropy that they remove, while they fit."""
    if tree.leaves <= max_leaves:
        return tree
    splits, leaves, waiting = np.zeros(len(tree), np.bool_), 1, [(0.0, 0)]
    while waiting and leaves < max_leaves:
        _, node = heapq.heappop(waiting)
        if leaves + len(children := tree.children(node)) - 1 <= max_leaves:
            splits[node], leaves = True, leaves + len(children) - 1
            for child in children:
                if tree.nodes.attribute[child] != LEAF:
                    heapq.heappush(waiting, (-tree.entropy_removed[child], child))
    return tree.keeping(splits)
