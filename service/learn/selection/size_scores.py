"""The held-out score of one grown tree at every size and every strength of shrinkage."""

from collections.abc import Sequence

import numpy as np

from ...table import Table
from ...tree import Tree
from ..data.samples import Samples
from ..pruning.losses import loss_of
from ..pruning.proper_score import leaves_after, order_splits


def score_sizes(
    tree: Tree, table: Table, test: Samples, strengths: Sequence[float], sizes: np.ndarray | None
) -> np.ndarray:
    """(3, strengths, sizes): the proper score and the cost, both summed over the test rows, and the leaves.

    A tree's loss is that of its root as a leaf plus the change that each of its splits makes, so adding up
    those changes in the order of pruning scores every size. Without `sizes`, the tree is scored whole.
    """
    loss = loss_of(tree, test.class_weights)
    (ending, passing), penalties, scores = loss.held_out(table, test), loss.penalties(), []
    for strength in strengths:
        both = loss.rates(strength)
        order = np.flatnonzero(np.diff(tree.nodes.first_child))
        if sizes is not None:
            order = order_splits(loss, both[0], penalties)
        leaves = leaves_after(tree, order)
        kept = [len(order)] if sizes is None else np.searchsorted(leaves, sizes, side="right") - 1
        totals = [_running_loss(tree, each, ending, passing, order)[kept] for each in both]
        scores.append([*totals, leaves[kept]])
    return np.array(scores).swapaxes(0, 1)


def _running_loss(
    tree: Tree, rates: np.ndarray, ending: np.ndarray, passing: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """The loss after 0, 1, 2 and more of the splits of `order`."""
    as_leaf, as_split = (np.einsum("ij,ij->i", rows, rates) for rows in (passing, ending))
    as_split += np.bincount(tree.parents[1:], as_leaf[1:], len(tree))
    return np.append(as_leaf[0], (as_split - as_leaf)[order]).cumsum()
