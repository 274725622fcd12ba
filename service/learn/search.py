"""Choosing a node's split from what its attributes offer."""

from typing import NamedTuple

import numpy as np

from ..kernels import inlined, kernel
from ..tree import LEAF, TOLERANCE, offsets
from .cuts import Ordered
from .data import BLOCK, POSITION_MASK, Data
from .draft import BLENDED, Draft
from .entropy import information
from .groups import count_line_ups, line_up, set_groups
from .offers import Sides, offer_branches, offer_cut
from .pile import Pile, copy
from .place import CANDIDATE, Outcome, Place
from .rules import Rules
from .scores import Admits
from .tally import Tallies, lines_from_entries, lines_from_histogram, stream_line, tally_block


class Search(NamedTuple):
    """Scratch space for one node's search."""

    candidates: np.ndarray  # CANDIDATE by attribute, and one more for trials
    counts: np.ndarray  # for the Place, like the next
    numbering: np.ndarray
    tallies: Tallies
    sides: Sides
    line_ups: np.ndarray  # of each grouped candidate, end to end, and one more for trials
    first_line_up: np.ndarray

    @classmethod
    def of(cls, data: Data, rows: int, classes: int) -> "Search":
        categories = np.append(np.where(data.columns["numeric"], 0, data.columns["size"]), data.widest)
        starts = offsets(np.minimum(categories, rows) + 2)
        return cls(
            candidates=np.zeros(len(categories), CANDIDATE),
            counts=np.empty(classes),
            numbering=np.zeros((2, classes), np.uint32),
            tallies=Tallies.of(data, rows, classes),
            sides=Sides.of(classes),
            line_ups=np.empty(starts[-1], np.int64),
            first_line_up=starts,
        )


@kernel
def offer_all(data: Data, rules: Rules, pile: Pile, counts: np.ndarray, search: Search) -> None:
    """Fill `search.candidates` for the top frame, whose class weights are `counts`."""
    frame, tallies = pile.frames[pile.height[0] - 1], search.tallies
    members, weights = pile.members[frame.start : frame.end], pile.weights[frame.start : frame.end]
    labels, column_of, classes, weight = search.numbering[0], search.numbering[1], 0, 0.0
    for label in range(len(counts)):
        if counts[label] > 0:
            labels[classes], column_of[label], search.counts[classes] = label, classes, counts[label]
            classes, weight = classes + 1, weight + counts[label]
    bits = information(search.counts[:classes], frame.unit, data.xlogx)
    place = Place(search.counts[:classes], labels, column_of, weight, bits, frame.unit, data.xlogx)

    for turn in range(len(data.columns)):
        slot, lines = turn - len(data.tallied), 0
        attribute = data.tallied[turn] if slot < 0 else data.sorted[slot]
        entries = tallies.stream if slot < 0 else pile.entries[slot, frame.start : frame.end]
        if slot < 0:
            if turn % BLOCK == 0:
                tally_block(place, data, turn, members, weights, tallies)
            lines = lines_from_histogram(place, data, turn, members, tallies)
        elif not data.columns[attribute].numeric:
            lines = lines_from_entries(place, entries, weights, tallies)
        _offer(place, data, rules, attribute, lines, entries, weights, search)


@inlined
def _offer(
    place: Place,
    data: Data,
    rules: Rules,
    attribute: int,
    lines: int,
    entries: np.ndarray,
    weights: np.ndarray,
    search: Search,
) -> None:
    """An attribute's offer: from so many lines of the tallies or, with none, from its entries."""
    column, offer, tallies = data.columns[attribute], search.candidates[attribute], search.tallies
    if lines == 1:
        offer.outcome = Outcome.ONE_VALUE.value
        return
    categories = (
        0 if column.numeric else lines - (tallies.codes[lines - 1] == column.size and not rules.best_side)
    )
    if categories and not rules.grouped:
        offer_branches(place, rules, tallies.cells, categories, search.sides, offer)
        offer.missing_key = column.size if rules.best_side else BLENDED
        return

    for turn in range(count_line_ups(place, lines) if categories else 1):
        target = len(data.columns) if turn else attribute
        order, count = search.line_ups[search.first_line_up[target] :], 0
        if categories:
            count = line_up(place, turn, lines, column.size, tallies, order)
        else:
            for line in range(lines):
                count = stream_line(place, line, tallies.codes[line], tallies, count)
        if lines:
            entries, weights = tallies.stream[:count], tallies.cells
        trial = search.candidates[target]
        mask = 0 if place.whole and not lines else POSITION_MASK
        offer_cut(place, rules, Ordered(entries, weights, mask, column.size, categories), search.sides, trial)
        if turn and trial.gain - offer.gain > TOLERANCE:
            search.candidates[attribute] = trial
            copy(order[: lines + 1], search.line_ups[search.first_line_up[attribute] :])


@inlined
def _least_gain(rules: Rules, candidates: np.ndarray) -> float:
    """The gain that a candidate needs for the criterion to consider it."""
    if rules.admits != Admits.AVERAGE_GAIN.value:
        return TOLERANCE if rules.admits == Admits.POSITIVE_GAIN.value else -np.inf
    total = count = ordinary_total = ordinary_count = 0.0
    for attribute in range(len(rules.many_valued)):
        if candidates[attribute].outcome == Outcome.VALID.value:
            total, count = total + candidates[attribute].gain, count + 1
            if not rules.many_valued[attribute]:
                ordinary_total, ordinary_count = (
                    ordinary_total + candidates[attribute].gain,
                    ordinary_count + 1,
                )
    return (ordinary_total / ordinary_count if ordinary_count else total / count) - 0.001


@kernel
def choose(rules: Rules, candidates: np.ndarray) -> int:
    """The first attribute with the best score, or LEAF. Candidates that are not admitted are marked so."""
    least, winner, best = _least_gain(rules, candidates), LEAF, 0.0
    for attribute in range(len(rules.many_valued)):
        candidate = candidates[attribute]
        if candidate.outcome != Outcome.VALID.value:
            continue
        if candidate.gain < least:
            by_average = rules.admits == Admits.AVERAGE_GAIN.value
            candidate.outcome = Outcome.BELOW_AVERAGE.value if by_average else Outcome.NO_GAIN.value
        elif candidate.score - best > TOLERANCE and candidate.score < np.inf:
            winner, best = attribute, candidate.score
    return winner


@kernel
def place_threshold(data: Data, rules: Rules, attribute: int, below: int, above: int) -> tuple[int, float]:
    """The largest code that passes the test for a cut between two codes, and the threshold."""
    column = data.columns[attribute]
    values, present = data.values[column.first_value :], rules.present[column.first_value :]
    if above == column.size:  # known values against missing ones
        return above - 1, values[above]
    middle = values[below] / 2 + values[above] / 2
    low, high = below, above
    while high - low > 1:
        half = (low + high) >> 1
        low, high = (half, high) if values[half] <= middle else (low, half)
    if rules.midpoint:
        return low, middle if values[below] <= middle < values[above] else values[below]
    while not present[low]:
        low -= 1
    return low, values[low]


@inlined
def set_split(data: Data, rules: Rules, search: Search, attribute: int, draft: Draft, index: int) -> None:
    node, offer, column = draft.nodes[index], search.candidates[attribute], data.columns[attribute]
    if not rules.present[column.first_value + column.size]:
        offer.missing_key = BLENDED  # no training row lacks it, so no side is known to be best
    node.attribute, node.gain, node.score = attribute, offer.gain, offer.score
    node.threshold, node.missing_key = np.nan, offer.missing_key
    if column.numeric:
        node.cut, node.threshold = place_threshold(data, rules, attribute, offer.below, offer.above)
    elif rules.grouped:
        set_groups(search.line_ups[search.first_line_up[attribute] :], offer, draft, index)
