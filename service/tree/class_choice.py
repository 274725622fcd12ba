"""Which class a node, or a blend of nodes, answers."""

import numpy as np

from ..kernels import inlined, kernel

TOLERANCE = 1e-6
"""Weights and scores closer than this are equal. Data values are always compared exactly."""


@inlined
def choose_class(weights: np.ndarray) -> int:
    """The class with the most weight. Of those that tie, the first wins."""
    best = 0
    for label in range(1, len(weights)):
        if weights[label] - weights[best] > TOLERANCE:
            best = label
    return best


def choose_classes(weights: np.ndarray) -> np.ndarray:
    """`choose_class` for each row of (rows, classes) weights."""
    labels = np.empty(len(weights), np.int64)
    _choose_classes(np.ascontiguousarray(weights, np.float64), labels)
    return labels


@kernel
def _choose_classes(weights: np.ndarray, labels: np.ndarray) -> None:
    for row in range(len(labels)):
        labels[row] = choose_class(weights[row])
