"""The colour of each class, or of each range of values, in pictures and on pages."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

_PALETTE = [
    "#2a6fb0", "#e69f00", "#1b9e77", "#c2456f", "#6cbfe8", "#7a5cb8",
    "#d95f02", "#9bbf3b", "#8c6d4f", "#f0a3c2", "#3d4f5c", "#e3d24a",
]  # fmt: skip
SCALE = ["#e3d24a", "#9bbf3b", "#1b9e77", "#2a6fb0", "#4b2c85"]
"""From low values to high."""


class Segment(NamedTuple):
    """One class's part of a bar, in percent of its length."""

    label: int
    start: float
    length: float


def colour(label: int) -> str:
    return _PALETTE[label % len(_PALETTE)]


def class_bar(counts: Sequence[float]) -> list[Segment]:
    total = sum(counts)
    return [
        Segment(label, round(100 * (end - count) / total, 2), round(100 * count / total, 2))
        for label, (count, end) in enumerate(zip(counts, accumulate(counts), strict=True))
        if count
    ]
