"""Finding the best place to cut a list of entries in two: the builder's innermost loop."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload

from ..kernels import inlined
from .data import code_of, label_of, position_of
from .entropy import xlogx


class Cut(NamedTuple):
    after: int  # the last entry before the cut, or -1 if no cut was good enough
    information: float  # left on the two sides
    tried: int


def weight_of(weights: np.ndarray | None, entry: int) -> Any:
    """An entry's weight, in kernels only. Without weights it is the integer 1, and sums stay integers."""
    raise NotImplementedError


@overload(weight_of, jit_options={"forceinline": True, "_nrt": False})
def _weight_of(weights, entry) -> Callable[..., Any]:  # type: ignore[no-untyped-def]
    if isinstance(weights, types.NoneType):
        return lambda weights, entry: 1
    return lambda weights, entry: weights[position_of(entry)]


@inlined
def find_cut(
    entries: np.ndarray,
    weights: np.ndarray | None,
    column_of: np.ndarray,
    below: np.ndarray,
    totals: np.ndarray,
    terms: np.ndarray,
    least: float,
    to_beat: float,
    margin: float,
    table: np.ndarray,
) -> Cut:
    """Try each cut between two different codes that leaves more than `least` on both sides.

    Going upward, a cut is kept if it leaves `margin` less information than the best so far, at first `to_beat`.
    `below` holds the class weights that start on the lower side, and `totals` those of both sides.
    """
    lower = total = totals[0] - totals[0]
    inner = 0.0
    for column in range(len(totals)):
        lower, total = lower + below[column], total + totals[column]
        terms[column] = xlogx(below[column], table) + xlogx(totals[column] - below[column], table)
        inner += terms[column]
    after, tried, bar, following = -1, 0, to_beat - margin, entries[1:]
    for at in range(len(following)):
        entry = entries[at]
        column, weight = column_of[label_of(entry)], weight_of(weights, entry)
        below[column] = moved = below[column] + weight
        term = xlogx(moved, table) + xlogx(totals[column] - moved, table)
        inner += term - terms[column]
        terms[column] = term
        lower += weight
        if total - lower <= least:
            break
        if lower > least and code_of(entry) != code_of(following[at]):
            tried += 1
            information = xlogx(lower, table) + xlogx(total - lower, table) - inner
            if information < bar:
                after, bar = at, information - margin
    return Cut(after, bar + margin, tried)
