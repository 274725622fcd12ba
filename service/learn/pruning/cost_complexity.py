"""CART's cost-complexity pruning, of a finished tree."""

import numpy as np

from ...kernels import kernel
from ...tree import TOLERANCE, Tree


def cheapest_splits(tree: Tree, complexity: float) -> np.ndarray:
    """The splits of the smallest subtree that minimises its error rate plus `complexity` a leaf."""
    costs = tree.weights - tree.nodes.counts.max(axis=1) + complexity * tree.weights[0]
    splits = np.zeros(len(tree), np.bool_)
    _cheapest(tree.nodes.first_child, costs, splits)
    return splits


@kernel
def _cheapest(first_child: np.ndarray, costs: np.ndarray, splits: np.ndarray) -> None:
    """Lower each node's cost as a leaf to that of its best subtree, and mark the nodes that then split."""
    for node in range(len(costs) - 1, -1, -1):
        below = 0.0
        for child in range(first_child[node], first_child[node + 1]):
            below += costs[child]
        if first_child[node] < first_child[node + 1] and costs[node] - below > TOLERANCE:
            costs[node], splits[node] = below, True
