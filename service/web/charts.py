"""Where the marks of a comparison's charts go. Positions are percentages, so charts fit any width."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

Entry = Mapping[str, Any]


class Scale(NamedTuple):
    ticks: Sequence[float]

    def at(self, value: float) -> float:
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


class Point(NamedTuple):
    x: float
    y: float
    numbers: list[int]
    """The runs that it stands for, as the table numbers them."""


class Scatter(NamedTuple):
    leaves: Scale
    means: Scale
    points: list[Point]

    def is_crowded_on_the_right(self, point: Point) -> bool:
        beside = (other for other in self.points if abs(other.y - point.y) < 7)
        return point.x > 85 or any(0 < other.x - point.x < 15 for other in beside)


def scale(values: Sequence[float], least_span: float = 0.02) -> Scale:
    """At most six round ticks that enclose the values."""
    high = max(values)
    low = min(*values, high - least_span)
    rough = (high - low) / 4
    step = next(step for digit in (1, 2, 5, 10) if (step := digit * 10 ** floor(log10(rough))) >= rough)
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    return Scale([round(index * step, 10) for index in range(first, last + 1)])


def interval_scale(runs: Sequence[Entry]) -> Scale:
    return scale([value for run in runs for value in (run["mean"], *(run["interval"] or ()))])


def scatter(runs: Sequence[Entry]) -> Scatter:
    """The metric against tree size. Runs that would hide each other share one point."""
    leaves = scale([0, 4, *(run["leaves"] for run in runs)])
    means = scale([run["mean"] for run in runs])
    points: list[Point] = []
    for number, run in enumerate(runs, start=1):
        x, y = leaves.at(run["leaves"]), round(100 - means.at(run["mean"]), 2)
        near = next((point for point in points if abs(point.x - x) < 2 and abs(point.y - y) < 5), None)
        if near:
            near.numbers.append(number)
        else:
            points.append(Point(x, y, [number]))
    return Scatter(leaves, means, points)


def cliques(ranks: Sequence[float], critical_difference: float) -> list[tuple[float, float]]:
    """The ends of each longest stretch of ascending mean ranks that the test cannot tell apart."""
    stretches, covered = [], 0
    for first, rank in enumerate(ranks):
        last = max(index for index, other in enumerate(ranks) if other - rank < critical_difference)
        if last > max(first, covered):
            stretches.append((rank, ranks[last]))
            covered = last
    return stretches
