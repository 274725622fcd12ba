"""The kinds of chart, and where their marks go in a picture that is `WIDTH` wide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from .scale import Scale

WIDTH = 400
_LETTER = 7
"""About the width of a digit."""

Point = tuple[float, float]


class Series(NamedTuple):
    """`spans` and `bars` take their points in pairs: the ends of a line, or two corners."""

    kind: Literal["line", "reference", "dots", "spans", "bars"]
    points: Sequence[Point]
    name: str = ""
    """In the legend."""
    colour: int = 0
    labels: Sequence[str] = ()
    """Beside the dots."""


class Axis(NamedTuple):
    title: str
    scale: Scale


@dataclass
class Plot:
    """Marks against two axes."""

    template: ClassVar = "plot"
    top: ClassVar = 38
    bottom: ClassVar = 228

    title: str
    note: str
    across: Axis
    up: Axis
    series: Sequence[Series]

    @property
    def left(self) -> int:
        return 30 + _LETTER * max(map(len, self.up.scale.labels))

    @property
    def right(self) -> int:
        return WIDTH - 6 - _LETTER * len(self.across.scale.labels[-1]) // 2

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * self.across.scale.at(value), 1)

    def y(self, value: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * self.up.scale.at(value), 1)

    @property
    def ticks_across(self) -> list[tuple[float, str]]:
        return _spaced(self.across.scale, self.right - self.left)


class Bar(NamedTuple):
    label: str
    value: float
    text: str
    interval: Sequence[float] | None = None
    colour: int = 0


@dataclass
class Bars:
    """A labelled line for each value. With `as_dots` the scale need not start at 0, and intervals show."""

    template: ClassVar = "bars"

    title: str
    note: str
    scale: Scale
    bars: Sequence[Bar]
    as_dots: bool = False
    reference: float | None = None

    @property
    def margin(self) -> int:
        return 6 + _LETTER * max(map(len, self.scale.labels)) // 2

    def x(self, value: float) -> float:
        return round(self.margin + (WIDTH - 2 * self.margin) * self.scale.at(value), 1)

    @property
    def ticks_across(self) -> list[tuple[float, str]]:
        return _spaced(self.scale, WIDTH - 2 * self.margin)


@dataclass
class Matrix:
    """Counts by actual and predicted class."""

    template: ClassVar = "matrix"

    title: str
    note: str
    classes: Sequence[str]
    counts: Sequence[Sequence[float]]


@dataclass
class Ranks:
    """A critical-difference diagram. The methods' mean ranks ascend."""

    template: ClassVar = "ranks"

    title: str
    note: str
    labels: Sequence[str]
    ranks: Sequence[float]
    critical_difference: float

    def x(self, rank: float) -> float:
        """The axis takes the left half, and leaves the right to the labels."""
        return round(12 + 190 * (rank - 1) / max(len(self.ranks) - 1, self.critical_difference), 1)

    @property
    def cliques(self) -> list[tuple[float, float]]:
        """The ends of each longest stretch of ranks that the test cannot tell apart."""
        stretches, covered = [], 0
        for first, rank in enumerate(self.ranks):
            last = max(at for at, other in enumerate(self.ranks) if other - rank < self.critical_difference)
            if last > max(first, covered):
                stretches.append((rank, self.ranks[last]))
                covered = last
        return stretches


Chart = Plot | Bars | Matrix | Ranks


def _spaced(scale: Scale, width: float) -> list[tuple[float, str]]:
    """Ticks with their labels, thinned out where those would touch."""
    needed = (len(scale.ticks) - 1) * (_LETTER * max(map(len, scale.labels)) + 8)
    return list(zip(scale.ticks, scale.labels, strict=True))[:: 1 + int(needed // width)]
