"""Grouping categories in two: line them up by their share of a class, then cut the line like a number.

With two classes that finds the best of all groupings (Breiman and others, 1984).
With more, the line-ups of the heaviest classes compete.
"""

import numpy as np

from ..kernels import inlined
from .data import POSITION_BITS, position_of
from .draft import BLENDED, Draft, add_route
from .place import Candidate, Place
from .sorting import sort_in_place
from .tally import Tallies, stream_line

MOST_LINE_UPS = 8


@inlined
def count_line_ups(place: Place, lines: int) -> int:
    return min(len(place.counts), MOST_LINE_UPS) if len(place.counts) > 2 and lines > 2 else 1


@inlined
def line_up(
    place: Place, turn: int, lines: int, missing_code: int, tallies: Tallies, order: np.ndarray
) -> int:
    """Stream the lines, coded by rank, and return the stream's length. `order` gets the categories and -1."""
    classes, column, count = len(place.counts), _nth_heaviest(place.counts, turn), 0
    for line in range(lines):
        cells, total = tallies.cells[line * classes :], 0.0
        for index in range(classes):
            total += cells[index]
        share = 2.0 if tallies.codes[line] == missing_code else cells[column] / total
        order[line] = int(share * 2**32 + 0.5) << POSITION_BITS | line
    sort_in_place(order[:lines])
    for rank in range(lines):
        line = position_of(order[rank])
        missing = tallies.codes[line] == missing_code
        order[rank] = -1 if missing else tallies.codes[line]
        count = stream_line(place, line, missing_code if missing else rank, tallies, count)
    order[lines] = -1
    return count


@inlined
def _nth_heaviest(weights: np.ndarray, rank: int) -> int:
    if len(weights) > MOST_LINE_UPS:  # otherwise every class gets its turn, in any order
        for column in range(len(weights)):
            ahead = 0
            for other in range(len(weights)):
                ahead += (
                    weights[other] > weights[column] if other >= column else weights[other] >= weights[column]
                )
            if ahead == rank:
                return column
    return rank


@inlined
def set_groups(order: np.ndarray, offer: Candidate, draft: Draft, node: int) -> None:
    """Give a node the routes of a line-up's cut. Side 0 is the group with more categories."""
    count = 0
    while order[count] >= 0:
        count += 1
    swap = 2 * (offer.below + 1) < count
    for rank in range(count):
        add_route(draft, node, order[rank], (rank > offer.below) != swap)
    if swap and offer.missing_key != BLENDED:
        draft.nodes[node].missing_key = 1 - offer.missing_key
