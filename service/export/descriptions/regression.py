"""The nodes of a regression tree, in words and colours."""

from bisect import bisect_left
from functools import cached_property
from math import floor, log10
from typing import Any

import numpy as np

from ...tree import LEAF, Estimates, Tree
from ..colours import SCALE
from ..labels import amount, one_line
from .description import Stripe

_SHORTEST_STRIPE = 2
"""In percent, so that an interval of no width still shows."""


def quantity(value: float, deviation: float) -> str:
    """Four digits, and more where they are whole or are needed to show a hundredth of the deviation."""
    if not value:
        return "0"
    whole_digits = floor(log10(abs(value))) + 1
    digits = max(4, whole_digits, whole_digits + 2 - floor(log10(deviation)) if deviation else 15)
    return f"{value:.{min(digits, 15)}g}"


class ValueDescription:
    def __init__(self, tree: Tree, estimates: Estimates) -> None:
        self.tree, self.estimates = tree, estimates

    def leaf(self, node: int) -> str:
        return f"{self._value(node)} ({self._weight(node)}), interval {self._interval(node)}"

    def outcome(self, node: int) -> str:
        figures = f"support {self._weight(node)}, interval {self._interval(node)}"
        return f"{one_line(self.tree.target)} = {self._value(node)} ({figures})"

    def head(self) -> dict[str, Any]:
        return {"target": self.tree.target}

    def fields(self, node: int) -> dict[str, Any]:
        mean, deviation, value, lower, upper = (figures.item(node) for figures in self.estimates)
        fields = {"value": value, "interval": [lower, upper], "weight": self.tree.weights.item(node)}
        return fields | ({"mean": mean} if self._is_shrunk else {}) | {"deviation": deviation}

    def lines(self, node: int) -> tuple[str, str]:
        weight = self._weight(node)
        rows = "1 row" if weight == "1" else f"{weight} rows"
        if tested := self.tree.attribute(node):
            return one_line(tested.name), f"{self._value(node)} for {rows}"
        return self._value(node), f"{self._interval(node)}, {rows}"

    def colour(self, node: int) -> str:
        return self._colour_of(self.estimates.value.item(node))

    def bar(self, node: int) -> list[Stripe]:
        """The node's interval, on a scale that holds those of all nodes."""
        least, span = self._extent
        lower, upper = self.estimates.lower.item(node), self.estimates.upper.item(node)
        length = max(100 * (upper - lower) / span, _SHORTEST_STRIPE)
        start = min(100 * (lower - least) / span, 100 - length)
        return [Stripe(round(start, 2), round(length, 2), self.colour(node), self._interval(node))]

    def legend(self) -> list[tuple[str, str]]:
        return [(self._colour_of(top), f"up to {self._spelt(top)}") for top in sorted(set(self._steps))]

    @cached_property
    def _is_shrunk(self) -> bool:
        return not np.array_equal(self.estimates.mean, self.estimates.value)

    @cached_property
    def _steps(self) -> list[float]:
        """The highest value of each colour. Each has about as many leaves, since prices are often skewed."""
        values = self.estimates.value[self.tree.nodes.attribute == LEAF]
        shares = np.arange(1, len(SCALE) + 1) / len(SCALE)
        return np.quantile(values, shares, method="inverted_cdf").tolist()

    @cached_property
    def _extent(self) -> tuple[float, float]:
        least = float(self.estimates.lower.min())
        return least, float(self.estimates.upper.max()) - least or 1

    def _colour_of(self, value: float) -> str:
        return SCALE[min(bisect_left(self._steps, value), len(SCALE) - 1)]

    def _spelt(self, value: float) -> str:
        return quantity(value, self.estimates.deviation.item(0))

    def _value(self, node: int) -> str:
        return self._spelt(self.estimates.value.item(node))

    def _interval(self, node: int) -> str:
        lower, upper = self.estimates.lower.item(node), self.estimates.upper.item(node)
        return f"{self._spelt(lower)} to {self._spelt(upper)}"

    def _weight(self, node: int) -> str:
        return amount(self.tree.weights.item(node))
