"""What is done to a tree once the builder has finished with it."""

import numpy as np

from ...tree import Tree
from ..options import Options
from .cost_complexity import cheapest_splits
from .losses import SquaredLoss, loss_of
from .max_leaves import best_first_splits
from .proper_score import first_splits, order_splits


def post_prune(tree: Tree, options: Options, class_weights: np.ndarray | None) -> Tree:
    """Prune as the options ask, and then give the nodes their estimates."""
    loss = loss_of(tree, class_weights)
    if options.pruning == "proper_score":
        order = order_splits(loss, loss.rates(options.shrinkage)[0], loss.penalties())
        tree = tree.keeping(first_splits(tree, order, options.max_leaves))
    elif options.complexity is not None:
        tree = tree.keeping(cheapest_splits(tree, loss.error_shares() + options.complexity))
    elif options.pruning == "error_based" and isinstance(loss, SquaredLoss):
        # For classes the builder has done this, since raising a subtree needs the samples.
        tree = tree.keeping(cheapest_splits(tree, loss.pessimistic_errors(options.confidence)))
    if options.max_leaves is not None and tree.leaves > options.max_leaves:
        tree = tree.keeping(
            best_first_splits(loss_of(tree, class_weights).weighted_tree(), options.max_leaves)
        )
    return loss_of(tree, class_weights).shrunk_tree(options.shrinkage)
