"""Pruning by a proper score, which keeps a split that sharpens the probabilities but changes no class."""

import numpy as np

from ...kernels import kernel
from ...tree import LEAF, Tree
from .losses import Loss, saved_by_splits

PENALTY_SHARE = 0.5
"""Of a split's threshold penalty, which counts against it. Shrinkage allows for the rest."""
_PRICES = np.append(0.0, 2.0 ** np.arange(-3, 24, 0.5))
"""Of a split, in nats."""


def first_splits(tree: Tree, order: np.ndarray, max_leaves: int | None) -> np.ndarray:
    """Marks as many of the first splits of `order` as fit in `max_leaves`."""
    splits = np.zeros(len(tree), np.bool_)
    splits[order[leaves_after(tree, order)[1:] <= (max_leaves or len(tree))]] = True
    return splits


def leaves_after(tree: Tree, order: np.ndarray) -> np.ndarray:
    """The number of leaves after 0, 1, 2 and more of the first splits of `order`."""
    return np.append(1, np.diff(tree.nodes.first_child)[order] - 1).cumsum()


def order_splits(loss: Loss, rates: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The splits that lower the training loss, most valuable first. None comes before its parent.

    As in CART's weakest-link pruning, a split's value is the highest price at which it stays in the best
    subtree. So a weak split that leads to a strong one counts.
    """
    tree, as_leaf = loss.tree, loss.nats * np.einsum("ij,ij->i", loss.figures, rates)
    saved = saved_by_splits(tree, as_leaf) - PENALTY_SHARE * penalties
    prices, least_saved = np.zeros(len(tree), np.int64), np.empty(len(tree))
    splits = np.flatnonzero(tree.nodes.attribute != LEAF)
    _count_prices(splits, tree.parents, saved, _PRICES, prices, least_saved)
    kept = np.flatnonzero(prices)
    return kept[np.lexsort((-least_saved[kept], (len(_PRICES) - prices[kept]).astype(np.uint8)))]


@kernel
def _count_prices(
    splits: np.ndarray,
    parents: np.ndarray,
    saved: np.ndarray,
    prices: np.ndarray,
    count: np.ndarray,
    profit: np.ndarray,
) -> None:
    """Count the prices at which each split stays. Afterwards `profit` is the least saved on its path."""
    for turn, price in enumerate(prices):
        for node in splits:
            profit[node] = saved[node] - price
        for node in splits[:0:-1]:
            profit[parents[node]] += max(profit[node], 0.0)
        left = 0
        for node in splits:
            stays = (profit[node] >= 1e-9) & ((node == 0) | (count[parents[node]] > turn))
            splits[left] = node
            count[node] += stays
            left += stays
        splits = splits[:left]
    for node in range(len(saved)):
        profit[node] = min(saved[node], profit[parents[node]]) if node else saved[node]
