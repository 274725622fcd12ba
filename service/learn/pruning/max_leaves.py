"""Cutting a finished tree down to a number of leaves."""

import heapq

import numpy as np

from ...tree import LEAF, Tree


def best_first_splits(tree: Tree, max_leaves: int) -> np.ndarray:
    """Open the splits best first, by the impurity that they remove, while they fit."""
    splits, leaves, waiting = np.zeros(len(tree), np.bool_), 1, [(0.0, 0)]
    while waiting and leaves < max_leaves:
        _, node = heapq.heappop(waiting)
        children = tree.children(node)
        if leaves + len(children) - 1 <= max_leaves:
            splits[node], leaves = True, leaves + len(children) - 1
            for child in children:
                if tree.nodes.attribute[child] != LEAF:
                    heapq.heappush(waiting, (-tree.impurity_removed[child], child))
    return splits
