"""The round numbers along an axis."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple


class Scale(NamedTuple):
    ticks: Sequence[float]
    is_share: bool = False
    is_log: bool = False

    def at(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        first, last = self.ticks[0], self.ticks[-1]
        if self.is_log:
            first, last, value = log10(first), log10(last), log10(max(value, first))
        return (value - first) / (last - first)

    @property
    def labels(self) -> list[str]:
        factor = 100 if self.is_share else 1
        step = (self.ticks[1] - self.ticks[0]) * factor
        decimals = max(-floor(log10(step) + 1e-6), 0)
        return [f"{tick * factor:z,.{decimals}f}{'%' * self.is_share}" for tick in self.ticks]


SHARES = Scale([0, 0.25, 0.5, 0.75, 1], is_share=True)


def linear(values: Sequence[float], is_share: bool = False) -> Scale:
    """At most six round ticks that enclose the values."""
    low, high = min(values), max(values)
    if max(-low, high) < 1e-100:
        low, high = 0, 1
    elif high - low <= 1e-12 * abs(high):
        low = high - abs(high) / 50
    rough = (high - low) / 4
    step = next(step for digit in (1, 2, 5, 10) if (step := digit * 10 ** floor(log10(rough))) >= rough)
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    return Scale([round(index * step, 2 - floor(log10(step))) for index in range(first, last + 1)], is_share)


def sizes(most: float) -> Scale:
    """For numbers of leaves, where doubling matters more than adding."""
    if most <= 12:
        return linear([0, 4, most])
    base = 2 if most <= 64 else 4 if most <= 1024 else 10
    return Scale([base**power for power in range(ceil(log10(most) / log10(base) - 1e-9) + 1)], is_log=True)
