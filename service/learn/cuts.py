"""Scanning sorted entries for the best place to cut them in two: the builder's innermost loops."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types

from ..kernels import by_type, inlined
from ..tree import TOLERANCE
from .data import CODE_SHIFT, code_of, label_of
from .entropy import xlogx
from .place import Place, f


class Ordered(NamedTuple):
    """Entries to be cut in two: a column's values, or its categories lined up. Missing values come last."""

    entries: np.ndarray
    weights: np.ndarray  # by position
    position_mask: int  # 0 if the weights are all alike, which keeps their look-ups in the cache
    missing_code: int
    groups: int  # how many categories are lined up; 0 for values


class Span(NamedTuple):
    """The entries after which a cut leaves enough weight on both sides, and how many of them end a value."""

    start: int
    end: int
    cuts: int


@inlined
def weight_of(ordered: Ordered, entry: int) -> float:
    return ordered.weights[np.uint64(entry & ordered.position_mask)]


@inlined
def find_span(ordered: Ordered, count: int, lower: float, least: float) -> Span:
    """Among the first `count` entries, with the weight `lower` below them all."""
    entries, start, end = ordered.entries, 0, count - 1
    lower, upper = lower + weight_of(ordered, entries[start]), weight_of(ordered, entries[end])
    while lower <= least - TOLERANCE and start < end:
        start += 1
        lower += weight_of(ordered, entries[np.uint64(start)])
    while upper <= least - TOLERANCE and start < end:
        end -= 1
        upper += weight_of(ordered, entries[np.uint64(end)])
    cuts, these, following = 0, entries[start:end], entries[start + 1 :]
    for at in range(len(these)):
        cuts += (these[at] ^ following[at]) >= 1 << CODE_SHIFT
    return Span(start, end, cuts)


@inlined
def may_leave_less(
    place: Place,
    ordered: Ordered,
    span: Span,
    below: np.ndarray,
    totals: np.ndarray,
    pulls: np.ndarray,
    bar: float,
) -> bool:
    """With two classes: whether any cut leaves less information than `bar`. `pulls` is scratch space.

    Most columns of most nodes have no cut worth its penalty. A cut removes at most χ² nats,
    and χ² takes no logarithm, so this finds that out several times faster than `find_cut`.
    """
    entries, total, lower = ordered.entries, totals[0] + totals[1], below[0] + below[1]
    share = totals[0] / total
    pulls[place.labels[0]], pulls[place.labels[1]] = 1 - share, -share
    excess = below[0] - share * lower  # of the first class below the cut, over its even share
    removed = f(place, total) - f(place, totals[0]) - f(place, totals[1]) - bar
    limit = removed * math.log(2) * share * (1 - share) / total
    for at in range(span.end):
        entry = entries[np.uint64(at)]
        weight = weight_of(ordered, entry)
        lower, excess = lower + weight, excess + weight * pulls[label_of(entry)]
        upper = total - lower
        if excess * excess <= limit * lower * upper:
            continue
        if at >= span.start and code_of(entry) != code_of(entries[at + 1]):
            under = excess + share * lower
            under = np.rint(under) if place.whole else under
            over = totals[0] - under
            sides = f(place, lower) - f(place, under) - f(place, lower - under)
            if sides + f(place, upper) - f(place, over) - f(place, upper - over) < bar:
                return True
    return False


@by_type
def _like(weight: Any, example: Any) -> Any:
    """The weight as an integer, if the example is one."""
    if isinstance(example, types.Integer):
        return lambda weight, example: int(weight)
    return lambda weight, example: weight


@inlined
def find_cut(
    place: Place,
    ordered: Ordered,
    span: Span,
    below: np.ndarray,
    totals: np.ndarray,
    terms: np.ndarray,
    best: float,
) -> tuple[int, float]:
    """The entry that the best cut follows and the information it leaves; -1 if none leaves less than `best`.

    `below` has the class weights under all the entries, and `totals` those of both sides: as integers if
    they are whole, for which this is compiled apart. Going upward, a cut must be better by the tolerance.
    """
    entries, table, margin = ordered.entries, place.table, TOLERANCE * place.weight
    lower = total = totals[0] - totals[0]
    for entry in entries[: span.start]:
        below[place.column_of[label_of(entry)]] += _like(weight_of(ordered, entry), total)
    inner = 0.0
    for column in range(len(totals)):
        lower, total = lower + below[column], total + totals[column]
        terms[column] = xlogx(below[column], table) + xlogx(totals[column] - below[column], table)
        inner += terms[column]

    these, following = entries[span.start : span.end], entries[span.start + 1 :]
    after, bar = -1, best - margin
    for at in range(len(these)):
        column, weight = place.column_of[label_of(these[at])], _like(weight_of(ordered, these[at]), total)
        below[column] = moved = below[column] + weight
        term = xlogx(moved, table) + xlogx(totals[column] - moved, table)
        inner += term - terms[column]
        terms[column] = term
        lower += weight
        left = xlogx(lower, table) + xlogx(total - lower, table) - inner
        if left < bar and code_of(these[at]) != code_of(following[at]):
            after, bar = span.start + at, left - margin
    return after, bar + margin


@inlined
def add_entries(place: Place, ordered: Ordered, start: int, end: int, counts: np.ndarray) -> None:
    """Add some entries' weights to their columns of `counts`."""
    entries = ordered.entries[start:end]
    if len(place.counts) > 2:
        for entry in entries:
            counts[place.column_of[label_of(entry)]] += weight_of(ordered, entry)
        return
    first = second = 0.0  # in registers, an entry need not wait for the store of the one before
    for entry in entries:
        weight = weight_of(ordered, entry)
        of_second = weight * place.column_of[label_of(entry)]
        first, second = first + (weight - of_second), second + of_second
    counts[0] += first
    counts[len(place.counts) - 1] += second
