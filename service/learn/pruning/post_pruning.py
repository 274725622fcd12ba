"""What is done to a tree once the builder has finished with it."""

from dataclasses import replace

import numpy as np

from ...tree import Tree
from ..options import Options
from .cost_complexity import cheapest_splits
from .max_leaves import best_first_splits
from .proper_score import first_splits, order_splits, row_losses, split_penalties
from .shrinkage import shrunk_probabilities


def post_prune(tree: Tree, options: Options, class_weights: np.ndarray | None) -> Tree:
    """Prune as the options ask, and then give the nodes their probabilities."""
    if options.pruning == "proper_score":
        counts = weighted(tree, class_weights).nodes.counts
        losses = row_losses(shrunk_probabilities(tree, options.shrinkage, class_weights))
        order = order_splits(tree, counts, losses, split_penalties(tree, counts))
        tree = tree.keeping(first_splits(tree, order, options.max_leaves))
    if options.complexity is not None:
        tree = tree.keeping(cheapest_splits(weighted(tree, class_weights), options.complexity))
    if options.max_leaves is not None and tree.leaves > options.max_leaves:
        tree = tree.keeping(best_first_splits(weighted(tree, class_weights), options.max_leaves))
    if not options.shrinkage and class_weights is None:
        return tree
    return replace(tree, adjusted_probabilities=shrunk_probabilities(tree, options.shrinkage, class_weights))


def weighted(tree: Tree, class_weights: np.ndarray | None) -> Tree:
    if class_weights is None:
        return tree
    return replace(tree, nodes=tree.nodes._replace(counts=tree.nodes.counts * class_weights))
