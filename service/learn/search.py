"""Choosing a node's split from what its attributes offer."""

from typing import NamedTuple

import numpy as np

from ..kernels import inlined, kernel
from ..tree import LEAF, TOLERANCE
from .candidates import CANDIDATE, MOST_ORDERS, Outcome, Place, Sides, line_up, offer_branches, offer_cut
from .data import BLOCK, Data
from .draft import BLENDED, Draft, add_route
from .entropy import information
from .pile import Pile
from .rules import Rules
from .scores import Admits
from .tally import Tallies, cells_from_entries, cells_from_histogram, number_classes, stream_line, tally_block


class Search(NamedTuple):
    """Scratch space for one node's search."""

    tallies: Tallies
    sides: Sides
    candidates: np.ndarray  # (attributes + 1,) CANDIDATE; the last is for trials
    groups: (
        np.ndarray
    )  # beside the categorical part of Data.values: each grouped candidate's categories, lined up
    first_group: np.ndarray  # (attributes,)

    @classmethod
    def of(cls, data: Data, rows: int, classes: int) -> "Search":
        tallies = Tallies.of(data, rows, classes)
        room = np.where(data.columns["numeric"], 0, np.minimum(data.columns["size"], rows) + 2)
        return cls(
            tallies,
            Sides.of(classes, len(tallies.codes)),
            np.zeros(len(data.columns) + 1, CANDIDATE),
            np.empty(room.sum(), np.int64),
            room.cumsum() - room,
        )


@kernel
def offer_all(data: Data, rules: Rules, pile: Pile, counts: np.ndarray, search: Search) -> None:
    """Fill `search.candidates` for the top frame, whose class weights are `counts`."""
    frame, tallies, sides, table = pile.frames[pile.height[0] - 1], search.tallies, search.sides, data.xlogx
    members, weights = pile.members[frame.start : frame.end], pile.weights[frame.start : frame.end]
    classes, weight = number_classes(counts, tallies, sides.node), 0.0
    for column in range(classes):
        weight += sides.node[column]
    place = Place(weight, information(sides.node[:classes], table) / weight, classes)

    for turn in range(len(data.columns)):
        slot = turn - len(data.tallied)
        attribute = data.tallied[turn] if slot < 0 else data.sorted[slot]
        column, candidate = data.columns[attribute], search.candidates[attribute]
        entries, entry_weights, unit, lines = tallies.stream, tallies.cells, False, 0
        if slot < 0:
            if turn % BLOCK == 0:
                tally_block(data, turn, members, weights, classes, tallies)
            lines = cells_from_histogram(data, turn, members, classes, tallies)
        elif column.numeric:
            entries, entry_weights, unit = pile.entries[slot, frame.start : frame.end], weights, frame.unit
        else:
            lines = cells_from_entries(pile.entries[slot, frame.start : frame.end], weights, classes, tallies)
        if lines == 1:
            candidate.outcome = Outcome.ONE_VALUE.value
            continue

        known_lines = lines - (lines and tallies.codes[lines - 1] == column.size)
        if not column.numeric and not rules.grouped:
            offer_branches(
                lines if rules.best_side else known_lines, place, rules, tallies, sides, table, candidate
            )
            candidate.missing_key = column.size if rules.best_side else BLENDED
            continue

        # With two classes one order holds the best grouping; with more, the orders of the first few compete.
        groups = 0 if column.numeric else max(2, lines if rules.best_side else known_lines)
        for order in range(min(classes, MOST_ORDERS) if groups and classes > 2 and lines > 2 else 1):
            if groups:
                by_class = _heaviest_class(sides.node[:classes], order)
                entries = tallies.stream[: line_up(lines, by_class, column.size, place, tallies, sides)]
            elif lines:
                count = 0
                for line in range(lines):
                    count = stream_line(line, tallies.codes[line], classes, tallies, count)
                entries = tallies.stream[:count]
            trial = search.candidates[attribute if order == 0 else len(data.columns)]
            offer_cut(
                entries, entry_weights, unit, column.size, groups, place, rules, tallies, sides, table, trial
            )
            if groups and (order == 0 or trial.gain - candidate.gain > TOLERANCE):
                search.candidates[attribute] = trial
                lined_up = search.groups[search.first_group[attribute] :]
                for rank in range(known_lines):
                    lined_up[rank] = tallies.codes[sides.order[rank]]
                lined_up[known_lines] = -1


@inlined
def _heaviest_class(weights: np.ndarray, rank: int) -> int:
    """The class that `rank` others outweigh. Where every class gets its turn, the order does not matter."""
    if len(weights) > MOST_ORDERS:
        for column in range(len(weights)):
            ahead = 0
            for other in range(len(weights)):
                ahead += weights[other] > weights[column] or (
                    weights[other] == weights[column] and other < column
                )
            if ahead == rank:
                return column
    return rank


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
    # A cut that parts known values from missing ones lets every value pass.
    middle = values[below] / 2 + values[above] / 2 if above < column.size else np.inf
    low, high = below, above
    while high - low > 1:
        half = (low + high) >> 1
        low, high = (half, high) if values[half] <= middle else (low, half)
    if rules.midpoint and above < column.size:
        return low, middle if values[below] <= middle < values[above] else values[below]
    while not present[low]:
        low -= 1
    return low, values[low]


@inlined
def set_split(data: Data, rules: Rules, search: Search, attribute: int, draft: Draft, index: int) -> None:
    node, candidate = draft.nodes[index], search.candidates[attribute]
    node.attribute, node.gain, node.score = attribute, candidate.gain, candidate.score
    node.threshold, node.missing_key = np.nan, candidate.missing_key
    if data.columns[attribute].numeric:
        node.cut, node.threshold = place_threshold(data, rules, attribute, candidate.below, candidate.above)
    elif rules.grouped:
        lined_up, count = search.groups[search.first_group[attribute] :], 0
        while lined_up[count] >= 0:
            count += 1
        swap = 2 * (candidate.below + 1) < count  # side 0 is the group with more categories
        for rank in range(count):
            add_route(draft, index, lined_up[rank], (rank > candidate.below) != swap)
        if swap and node.missing_key != BLENDED:
            node.missing_key = 1 - node.missing_key
