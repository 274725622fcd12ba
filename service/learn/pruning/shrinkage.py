"""Hierarchical shrinkage (Agarwal and others, 2022): a small node's split moves the estimate little.

A child's estimate is its parent's, plus the change in the mean, or in the class proportions, from parent to
child times n / (n + strength), where n is the parent's weight. That is a weighted mean of those on its path.
"""

import numpy as np

from ...kernels import kernel
from ...tree import Tree


def shrunk_probabilities(tree: Tree, strength: float, class_weights: np.ndarray | None) -> np.ndarray:
    """(nodes, classes). With a strength above 0, none of them is 0 or 1."""
    probabilities = tree.nodes.counts / tree.weights[:, None]
    if strength:
        # The root is given one more row, spread evenly, so that even a class without rows stays possible.
        trust = tree.weights[0] / (tree.weights[0] + min(strength, 1.0))
        root = trust * probabilities[0] + (1 - trust) / len(tree.classes)
        probabilities = _shrunk(tree, probabilities, root, np.minimum(_shares(tree.weights, strength), trust))
    if class_weights is not None:
        probabilities *= class_weights
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    if strength and len(tree.classes) > 1:  # whatever rounding did
        probabilities.clip(1e-12, 1 - 1e-12, out=probabilities)
    return probabilities


def shrunk_values(tree: Tree, means: np.ndarray, strength: float) -> np.ndarray:
    """Here n is less for a lopsided split. A few far-off rows that are peeled off a large node would
    otherwise keep their whole distance from it. An even split in two has the n of its weight."""
    if not strength:
        return means
    squares = np.bincount(tree.parents[1:], tree.weights[1:] ** 2, len(tree))
    evidence = 2 * (tree.weights - squares / tree.weights)
    return _shrunk(tree, means[:, None], means[:1], _shares(evidence, strength))[:, 0]


def _shares(evidence: np.ndarray, strength: float) -> np.ndarray:
    return evidence / (evidence + strength)


def _shrunk(tree: Tree, means: np.ndarray, root: np.ndarray, shares: np.ndarray) -> np.ndarray:
    shrunk = np.empty(means.shape)
    shrunk[0] = root
    _shrink(np.ascontiguousarray(means), tree.parents, shares, shrunk)
    return shrunk


@kernel
def _shrink(means: np.ndarray, parents: np.ndarray, shares: np.ndarray, out: np.ndarray) -> None:
    for node in range(1, len(parents)):
        parent = parents[node]
        for index in range(means.shape[1]):
            out[node, index] = out[parent, index] + shares[parent] * (
                means[node, index] - means[parent, index]
            )
