"""The answers of a regression tree. What follows the mark goes into standalone.py."""

import math
from collections.abc import Mapping
from typing import Any

from .standalone import NODES, _walk

INTERVAL_DEVIATIONS = 0.0


# The answers.
# A node is (value, lower bound, upper bound, split).
def predict(row: Mapping[str, Any]) -> float:
    """The row's value. An absent key, None and NaN are missing values."""
    return _blend(_walk(row))


def predict_interval(row: Mapping[str, Any]) -> tuple[float, float]:
    """A lower and an upper bound, between which 90% of new rows are meant to lie."""
    ends = _walk(row)
    if len(ends) == 1:
        return NODES[ends[0][0]][1:3]
    # A blend's interval is wider than those of its nodes, by how far their values lie apart.
    value, below, above = _blend(ends), 0.0, 0.0
    for node, share in ends:
        own, lower, upper, _ = NODES[node]
        apart = (INTERVAL_DEVIATIONS * (own - value)) ** 2
        below += share * ((own - lower) ** 2 + apart)
        above += share * ((upper - own) ** 2 + apart)
    lower, upper = value - math.sqrt(below), value + math.sqrt(above)
    # Where the root's interval keeps to one side of 0, so does this one.
    _, root_lower, root_upper, _ = NODES[0]
    return (
        max(lower, min(value, 0.0)) if root_lower >= 0 else lower,
        min(upper, max(value, 0.0)) if root_upper <= 0 else upper,
    )


def _blend(ends: list[tuple[int, float]]) -> float:
    first = NODES[ends[0][0]][0]
    return first + sum(share * (NODES[node][0] - first) for node, share in ends)
