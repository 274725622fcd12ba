"""CART's cost-complexity pruning, of a finished tree."""

import numpy as np

from ...kernels import kernel
from ...tree import Tree

_RELATIVE_TOLERANCE = 1e-10


def cheapest_splits(tree: Tree, costs: np.ndarray) -> np.ndarray:
    """The splits of the smallest subtree whose leaves' `costs` have the least sum."""
    splits = np.zeros(len(tree), np.bool_)
    _cheapest(tree.nodes.first_child, costs.copy(), splits)
    return splits


@kernel
def _cheapest(first_child: np.ndarray, costs: np.ndarray, splits: np.ndarray) -> None:
    """Lower each node's cost as a leaf to that of its best subtree, and mark the nodes that then split."""
    for node in range(len(costs) - 1, -1, -1):
        below = 0.0
        for child in range(first_child[node], first_child[node + 1]):
            below += costs[child]
        if first_child[node] < first_child[node + 1] and costs[node] - below > _RELATIVE_TOLERANCE * below:
            costs[node], splits[node] = below, True
