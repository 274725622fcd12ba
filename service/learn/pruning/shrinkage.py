"""Hierarchical shrinkage (Agarwal and others, 2022): a small node's split moves probabilities little.

A child's probabilities are its parent's, plus the change in class proportions from parent to child times
n / (n + strength), where n is the parent's weight. That is a weighted mean of the proportions on its path.
"""

import numpy as np

from ...kernels import kernel
from ...tree import Tree


def shrunk_probabilities(tree: Tree, strength: float, class_weights: np.ndarray | None) -> np.ndarray:
    """(nodes, classes). With a strength above 0, none of them is 0 or 1."""
    probabilities = np.empty(tree.nodes.counts.shape)
    _shrink(tree.nodes.counts, tree.weights, tree.parents, float(strength), probabilities)
    if class_weights is not None:
        probabilities *= class_weights
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    if strength and len(tree.classes) > 1:  # whatever rounding did
        probabilities.clip(1e-12, 1 - 1e-12, out=probabilities)
    return probabilities


@kernel
def _shrink(
    counts: np.ndarray, weights: np.ndarray, parents: np.ndarray, strength: float, out: np.ndarray
) -> None:
    classes, imagined = counts.shape[1], min(strength, 1.0)
    # The root is given one more row, spread evenly, so that even a class without rows stays possible.
    root_share = weights[0] / (weights[0] + imagined)
    for label in range(classes):
        out[0, label] = (counts[0, label] + imagined / classes) / (weights[0] + imagined)
    for node in range(1, len(parents)):
        parent = parents[node]
        share = min(weights[parent] / (weights[parent] + strength), root_share)
        for label in range(classes):
            proportion = counts[node, label] / weights[node]
            change = proportion - counts[parent, label] / weights[parent]
            out[node, label] = out[parent, label] + share * change if strength else proportion
