"""The answers of a classification tree. What follows the mark goes into standalone.py."""

import math
from collections.abc import Mapping
from typing import Any

from .standalone import NODES, _walk

CLASSES: list[str] = []
COSTS: list[list[float]] | None = None


# The answers.
# A node is (class index, {class index: probability}, split).
# COSTS, if there are any, is indexed by the actual class and then by the predicted one.
def predict(row: Mapping[str, Any]) -> str:
    """The row's class: the first of those with the least expected cost, or else the highest probability."""
    ends = _walk(row)
    if len(ends) == 1:
        return CLASSES[NODES[ends[0][0]][0]]
    probabilities = _blend(ends)
    best, least = 0, math.inf
    for label, probability in enumerate(probabilities):
        cost = -probability
        if COSTS:
            cost = sum(chance * COSTS[actual][label] for actual, chance in enumerate(probabilities))
        if least - cost > 1e-6:
            best, least = label, cost
    return CLASSES[best]


def predict_proba(row: Mapping[str, Any]) -> dict[str, float]:
    """Each class's probability. An absent key, None and NaN are missing values."""
    return {CLASSES[label]: probability for label, probability in enumerate(_blend(_walk(row)))}


def _blend(ends: list[tuple[int, float]]) -> list[float]:
    probabilities = [0.0] * len(CLASSES)
    for node, share in ends:
        for label, probability in NODES[node][1].items():
            probabilities[label] += share * probability
    return probabilities
