"""Which class a node, or a blend of nodes, answers: the one with the least expected cost."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..kernels import inlined, kernel

TOLERANCE = 1e-6
"""Weights and scores closer than this are equal. Data values are always compared exactly."""
EQUAL_COSTS = np.empty((0, 0))
"""For kernels, in place of a cost matrix: every error costs 1."""


def cost_matrix(costs: Mapping[str, Any] | None, classes: Sequence[str]) -> np.ndarray:
    """The option `costs` as an (actual, predicted) matrix. An error that it does not name costs 1."""
    matrix, index = 1 - np.eye(len(classes)), {name: position for position, name in enumerate(classes)}
    for actual, cost in (costs or {}).items():
        if isinstance(cost, Mapping):
            matrix[index[actual], [index[predicted] for predicted in cost]] = list(cost.values())
        else:
            matrix[index[actual]] *= cost
    return matrix


@inlined
def choose_class(weights: np.ndarray, costs: np.ndarray) -> int:
    """For these weights or probabilities of the classes. Of those that tie, the first wins."""
    best, least = 0, np.inf
    for label in range(len(weights)):
        cost = 0.0 if len(costs) else -weights[label]
        for actual in range(len(costs)):
            cost += weights[actual] * costs[actual, label]
        if least - cost > TOLERANCE:
            best, least = label, cost
    return best


def choose_classes(weights: np.ndarray, costs: np.ndarray | None = None) -> np.ndarray:
    """`choose_class` for each row of (rows, classes) weights."""
    labels = np.empty(len(weights), np.int64)
    _choose_classes(np.ascontiguousarray(weights, np.float64), for_kernels(costs), labels)
    return labels


def for_kernels(costs: np.ndarray | None) -> np.ndarray:
    """Costs are scaled so that the cheapest error is 1, since ties must not depend on their unit."""
    return EQUAL_COSTS if costs is None else costs / costs.min(where=costs > 0, initial=costs.max() or 1)


@kernel
def _choose_classes(weights: np.ndarray, costs: np.ndarray, labels: np.ndarray) -> None:
    for row in range(len(labels)):
        labels[row] = choose_class(weights[row], costs)
