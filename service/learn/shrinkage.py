"""Hierarchical shrinkage (after Agarwal and others, 2022): a small node is trusted less than its ancestors.

A node's trust is n / (n + strength) for its weight n. Its probabilities are a weighted mean of the class
proportions on its path: its own count by its trust, and each ancestor's by how far trust falls below it.
"""

import numpy as np

from ..kernels import kernel
from ..tree import Tree


def shrunk_probabilities(tree: Tree, strength: float, class_weights: np.ndarray | None) -> np.ndarray:
    """(nodes, classes). With a strength above 0, none of them is 0 or 1."""
    trust = tree.weights / (tree.weights + strength)
    proportions = tree.nodes.counts / tree.weights[:, None]
    probabilities = trust[:, None] * proportions
    # The root counts in full, but for one imagined row, spread evenly, which keeps every class possible.
    trust[0] = tree.weights[0] / (tree.weights[0] + min(strength, 1))
    probabilities[0] = trust[0] * proportions[0]
    inherited = np.empty_like(proportions)
    inherited[0] = (1 - trust[0]) / len(tree.classes)
    _inherit(proportions, trust, tree.parents, inherited)
    probabilities += inherited
    if class_weights is not None:
        probabilities *= class_weights
    return probabilities / probabilities.sum(axis=1, keepdims=True)


@kernel
def _inherit(proportions: np.ndarray, trust: np.ndarray, parents: np.ndarray, inherited: np.ndarray) -> None:
    for node in range(1, len(parents)):
        parent = parents[node]
        fall = max(trust[parent] - trust[node], 0.0)
        for label in range(proportions.shape[1]):
            inherited[node, label] = inherited[parent, label] + fall * proportions[parent, label]
