"""The one split that each attribute offers at a node, and its score."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..kernels import inlined
from ..tree import TOLERANCE
from .cuts import Cut, find_cut
from .data import POSITION_BITS, code_of, label_of, position_of
from .draft import BLENDED
from .entropy import information, xlogx
from .registry import call_criterion
from .rules import Rules
from .scores import Split
from .sorting import sort_in_place
from .tally import Tallies, stream_line

MOST_ORDERS = 8
"""Categories are grouped by lining them up by their share of a class. So many classes are tried at most."""


class Outcome(IntEnum):
    VALID = 0
    ONE_VALUE = 1
    TOO_FEW_CASES = 2
    NO_GAIN = 3
    PENALTY = 4
    BELOW_AVERAGE = 5


CANDIDATE = np.dtype(
    [
        ("outcome", np.int64),
        ("gain", np.float64),  # less the penalty
        ("penalty", np.float64),
        ("score", np.float64),
        ("below", np.int64),  # the codes on either side of a cut; for groups, places in `Sides.order`
        ("above", np.int64),
        ("missing_key", np.int64),
    ]
)


class Sides(NamedTuple):
    """Scratch space for scoring. The first six are by class, and cut to the classes at the node."""

    node: np.ndarray
    known: np.ndarray
    missing: np.ndarray
    below: np.ndarray
    terms: np.ndarray
    whole: np.ndarray  # room for `below` and `known` as integers
    pair: np.ndarray  # the two sides of a cut, flat
    order: np.ndarray  # lines of the tallies' cells

    @classmethod
    def of(cls, classes: int, lines: int) -> "Sides":
        by_class = np.empty((5, classes))
        return cls(
            *by_class, np.empty((2, classes), np.int64), np.empty(2 * classes), np.empty(lines, np.int64)
        )


class Place(NamedTuple):
    """The node being searched."""

    weight: float
    entropy: float
    classes: int


@inlined
def score_counts(
    criterion: int, counts: np.ndarray, gain: float, place: Place, classes: int, table: np.ndarray
) -> tuple[float, float]:
    """A split's score, and its split information."""
    known = parts = 0.0
    for branch in range(len(counts)):
        weight = 0.0
        for column in range(counts.shape[1]):
            weight += counts[branch, column]
        known, parts = known + weight, parts + xlogx(weight, table)
    spread = (xlogx(place.weight, table) - parts - xlogx(place.weight - known, table)) / place.weight
    return call_criterion(
        criterion, Split(counts, place.weight, place.entropy, gain, spread, classes)
    ), spread


@inlined
def _score(
    cells: np.ndarray, branches: int, place: Place, rules: Rules, table: np.ndarray, candidate: np.void
) -> None:
    counts = cells[: branches * place.classes].reshape((branches, place.classes))
    candidate.outcome = Outcome.VALID.value
    candidate.score = score_counts(rules.criterion, counts, candidate.gain, place, rules.classes, table)[0]


@inlined
def _gain(removed: float, known: float, place: Place) -> float:
    return removed / place.weight if abs(removed) * known > TOLERANCE * place.weight else 0.0


@inlined
def offer_branches(
    lines: int,
    place: Place,
    rules: Rules,
    tallies: Tallies,
    sides: Sides,
    table: np.ndarray,
    candidate: np.void,
) -> None:
    """One branch for each of the first `lines` lines of the tallies' cells."""
    known, enough, total, left = sides.known[: place.classes], 0, 0.0, 0.0
    known[:] = 0
    for line in range(lines):
        weight = 0.0
        for column in range(place.classes):
            cell = tallies.cells[np.uint64(line * place.classes + column)]
            known[column] += cell
            weight += cell
            left -= xlogx(cell, table)
        enough += weight > rules.min_cases - TOLERANCE
        total, left = total + weight, left + xlogx(weight, table)
    candidate.gain, candidate.penalty = _gain(information(known, table) - left, total, place), 0.0
    if enough >= 2:
        _score(tallies.cells, lines, place, rules, table, candidate)
    else:
        candidate.outcome = Outcome.TOO_FEW_CASES.value if lines > 1 else Outcome.ONE_VALUE.value


@inlined
def _scan(
    entries: np.ndarray,
    weights: np.ndarray,
    unit: bool,
    least: float,
    to_beat: float,
    place: Place,
    tallies: Tallies,
    sides: Sides,
    table: np.ndarray,
) -> Cut:
    below, totals, margin = (
        sides.below[: place.classes],
        sides.known[: place.classes],
        TOLERANCE * place.weight,
    )
    if not unit:
        return find_cut(
            entries, weights, tallies.column_of, below, totals, sides.terms, least, to_beat, margin, table
        )
    whole_below, whole_totals = sides.whole[0, : place.classes], sides.whole[1, : place.classes]
    for column in range(place.classes):
        whole_below[column], whole_totals[column] = below[column], totals[column]
    return find_cut(
        entries,
        None,
        tallies.column_of,
        whole_below,
        whole_totals,
        sides.terms,
        int(math.floor(least)),
        to_beat,
        margin,
        table,
    )


@inlined
def offer_cut(
    entries: np.ndarray,
    weights: np.ndarray,
    unit: bool,
    missing_code: int,
    groups: int,
    place: Place,
    rules: Rules,
    tallies: Tallies,
    sides: Sides,
    table: np.ndarray,
    candidate: np.void,
) -> None:
    """Two branches, at the best cut of sorted entries: a column's values, or so many `groups` lined up."""
    classes, end = place.classes, len(entries)
    missing, known = sides.missing[:classes], sides.known[:classes]
    missing[:] = 0
    while end and code_of(entries[end - 1]) == missing_code:
        end -= 1
        missing[tallies.column_of[label_of(entries[end])]] += weights[position_of(entries[end])]
    total = 0.0
    for column in range(classes):
        known[column] = sides.node[column] - (not rules.best_side) * missing[column]
        total += known[column]
    least = (
        rules.min_cases
        if groups
        else max(rules.min_cases, min(0.1 * total / rules.classes, rules.largest_side))
    )
    before = information(known, table)

    # Missing values that go to one side are tried above, where they may also be alone, then below.
    sided = rules.best_side and end < len(entries)
    best, tried, missing_side = Cut(-1, before, 0), 0, 1
    for side in range(1, -sided, -1):
        for column in range(classes):
            sides.below[column] = (1 - side) * missing[column]
        cut = _scan(
            entries[: end + sided * side],
            weights,
            unit,
            least - TOLERANCE,
            best.information,
            place,
            tallies,
            sides,
            table,
        )
        tried += cut.tried
        if cut.after >= 0:
            best, missing_side = cut, side

    choices = groups - 1 + math.log2(1 - 0.5 ** (groups - 1)) if groups else math.log2(max(tried, 1))
    candidate.penalty = rules.penalty * choices / place.weight
    candidate.gain = _gain(before - best.information, total, place) - candidate.penalty
    if not tried:
        one_value = end == 0 or code_of(entries[0]) == code_of(entries[end - 1])
        candidate.outcome = Outcome.ONE_VALUE.value if one_value else Outcome.TOO_FEW_CASES.value
    elif candidate.gain <= TOLERANCE:
        candidate.outcome = (
            Outcome.PENALTY.value if best.after >= 0 and rules.penalty else Outcome.NO_GAIN.value
        )
    else:
        pair, lower = sides.pair, 0.0
        for column in range(classes):
            pair[column] = (1 - missing_side) * missing[column]
        for entry in entries[: best.after + 1]:
            pair[tallies.column_of[label_of(entry)]] += weights[position_of(entry)]
        for column in range(classes):
            rest = known[column] - pair[column]
            pair[classes + column], lower = rest if rest > 1e-12 * total else 0.0, lower + pair[column]
        candidate.below, candidate.above = code_of(entries[best.after]), code_of(entries[best.after + 1])
        # Where the node has no missing values, later ones follow most of its rows.
        candidate.missing_key = (
            missing_side if sided else total - 2 * lower > TOLERANCE if rules.best_side else BLENDED
        )
        _score(pair, 2, place, rules, table, candidate)


@inlined
def line_up(lines: int, column: int, missing_code: int, place: Place, tallies: Tallies, sides: Sides) -> int:
    """Stream the categories by their share of one class, coded by their place in `sides.order`; missing last."""
    order, count = sides.order[:lines], 0
    for line in range(lines):
        cells, total = tallies.cells[line * place.classes :], 0.0
        for index in range(place.classes):
            total += cells[index]
        share = 2.0 if tallies.codes[line] == missing_code else cells[column] / total
        order[line] = int(share * 2**32 + 0.5) << POSITION_BITS | line
    sort_in_place(order)
    for rank in range(lines):
        order[rank] = line = position_of(order[rank])
        count = stream_line(
            line, missing_code if tallies.codes[line] == missing_code else rank, place.classes, tallies, count
        )
    return count
