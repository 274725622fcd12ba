"""The one split that an attribute offers at a node: a branch for each category, or the best cut in two."""

import math
from typing import NamedTuple

import numpy as np

from ..kernels import inlined
from ..tree import TOLERANCE
from .cuts import Ordered, Span, add_entries, find_cut, find_span, may_leave_less
from .data import code_of
from .draft import BLENDED
from .place import Candidate, Outcome, Place, accept, f, gain_of, information_in
from .rules import Rules


class Sides(NamedTuple):
    """Scratch space, by column of the place."""

    known: np.ndarray
    missing: np.ndarray
    below: np.ndarray
    terms: np.ndarray
    whole: np.ndarray  # `below` and `known` as integers
    pair: np.ndarray  # the two sides of a cut, end to end

    @classmethod
    def of(cls, classes: int) -> "Sides":
        known, missing, below, terms = np.empty((4, classes))
        return cls(known, missing, below, terms, np.empty((2, classes), np.int64), np.empty(2 * classes))


@inlined
def offer_branches(
    place: Place, rules: Rules, cells: np.ndarray, lines: int, sides: Sides, offer: Candidate
) -> None:
    """One branch for each line of a flat (lines, classes) table."""
    classes = len(place.counts)
    known, enough, total, parts, inner = sides.known[:classes], 0, 0.0, 0.0, 0.0
    known[:] = 0
    for line in range(lines):
        weight = 0.0
        for column in range(classes):
            cell = cells[np.uint64(line * classes + column)]
            known[column] += cell
            weight, inner = weight + cell, inner + f(place, cell)
        enough += weight > rules.min_cases - TOLERANCE
        total, parts = total + weight, parts + f(place, weight)
    if enough < 2:
        offer.outcome = Outcome.TOO_FEW_CASES.value if lines > 1 else Outcome.ONE_VALUE.value
        return
    offer.gain, offer.penalty = gain_of(place, information_in(place, known) - parts + inner, total), 0.0
    accept(place, rules, cells, lines, parts, total, offer)


@inlined
def offer_cut(place: Place, rules: Rules, ordered: Ordered, sides: Sides, offer: Candidate) -> None:
    entries, classes = ordered.entries, len(place.counts)
    end, total, missing = _set_missing_aside(place, rules, ordered, sides)
    offer.outcome, offer.gain = Outcome.ONE_VALUE.value, -np.inf
    # Missing values that go to one side are tried above the cut, where they may be alone, then below it.
    sided = rules.best_side and end < len(entries)
    if end == 0 or (code_of(entries[0]) == code_of(entries[end - 1]) and not sided):
        return
    least = max(
        rules.min_cases, 0.0 if ordered.groups else min(0.1 * total / rules.classes, rules.largest_side)
    )
    above = find_span(ordered, len(entries) if sided else end, 0.0, least)
    below = find_span(ordered, end, missing, least) if sided else Span(0, 0, 0)
    offer.outcome = Outcome.TOO_FEW_CASES.value
    if above.cuts + below.cuts == 0:
        return

    # The penalty is the bits needed to name the cut among those on offer.
    ways = ordered.groups - 1
    bits = ways + math.log2(1 - 0.5**ways) if ordered.groups else math.log2(above.cuts + below.cuts)
    bits, before = bits * rules.penalty, information_in(place, sides.known[:classes])
    offer.outcome, offer.penalty = (
        Outcome.PENALTY.value if bits else Outcome.NO_GAIN.value,
        bits / place.weight,
    )
    needed = 0.0 if rules.thorough else bits
    if needed >= min(before, total):
        return
    after, left, missing_key = -1, before, 1
    for key in range(1, -sided, -1):
        cut, less = _best_cut(place, ordered, above if key else below, key, sides, before - needed, left)
        if cut >= 0:
            after, left, missing_key = cut, less, key
    offer.gain = gain_of(place, before - left, total) - offer.penalty
    if offer.gain > TOLERANCE:
        lower = _count_sides(place, ordered, after, missing_key, sides)
        offer.below, offer.above = code_of(entries[after]), code_of(entries[after + 1])
        if not sided:  # if missing values take sides, those of new rows follow most of this node's
            missing_key = total - 2 * lower > TOLERANCE if rules.best_side else BLENDED
        offer.missing_key = missing_key
        accept(place, rules, sides.pair, 2, f(place, lower) + f(place, total - lower), total, offer)


@inlined
def _set_missing_aside(
    place: Place, rules: Rules, ordered: Ordered, sides: Sides
) -> tuple[int, float, float]:
    """Fill `sides.missing` and `sides.known`. Returns where the missing entries begin, and the two sums."""
    end = len(ordered.entries)
    while end and code_of(ordered.entries[np.uint64(end - 1)]) == ordered.missing_code:
        end -= 1
    sides.missing[: len(place.counts)] = 0
    add_entries(place, ordered, end, len(ordered.entries), sides.missing)
    known = missing = 0.0
    for column in range(len(place.counts)):
        sides.known[column] = place.counts[column] - (0.0 if rules.best_side else sides.missing[column])
        known, missing = known + sides.known[column], missing + sides.missing[column]
    return end, known, missing


@inlined
def _best_cut(
    place: Place, ordered: Ordered, span: Span, missing_key: int, sides: Sides, worthwhile: float, best: float
) -> tuple[int, float]:
    classes = len(place.counts)
    below, known = sides.below[:classes], sides.known[:classes]
    for column in range(classes):
        below[column] = 0.0 if missing_key else sides.missing[column]
    if not span.cuts or (
        classes == 2 and not may_leave_less(place, ordered, span, below, known, sides.terms, worthwhile)
    ):
        return -1, best
    if not place.whole:
        return find_cut(place, ordered, span, below, known, sides.terms, best)
    whole_below, whole_known = sides.whole[0, :classes], sides.whole[1, :classes]
    for column in range(classes):
        whole_below[column], whole_known[column] = below[column], known[column]
    return find_cut(place, ordered, span, whole_below, whole_known, sides.terms, best)


@inlined
def _count_sides(place: Place, ordered: Ordered, after: int, missing_key: int, sides: Sides) -> float:
    """Fill `sides.pair` for a cut, and return the weight below it."""
    pair, classes, lower = sides.pair, len(place.counts), 0.0
    for column in range(classes):
        pair[column] = 0.0 if missing_key else sides.missing[column]
    add_entries(place, ordered, 0, after + 1, pair)
    for column in range(classes):
        rest = sides.known[column] - pair[column]
        pair[classes + column] = rest if rest > 1e-12 * place.weight else 0.0  # not what rounding left
        lower += pair[column]
    return lower
