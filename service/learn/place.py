"""What the search knows of the node that it is at, and how it records each attribute's offer."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..kernels import inlined
from ..tree import TOLERANCE
from .entropy import information, xlogx_of
from .registry import call_criterion
from .rules import Rules
from .scores import Split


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
        ("below", np.int64),  # the codes on either side of a cut; for groups, places in the line-up
        ("above", np.int64),
        ("missing_key", np.int64),
    ]
)
Candidate = Any
"""One record of CANDIDATE."""


class Place(NamedTuple):
    """Only the classes at the node get a column in the search's tables, so deep nodes are cheap."""

    counts: np.ndarray  # by column
    labels: np.ndarray  # the class of each column
    column_of: np.ndarray  # the column of each class
    weight: float
    information: float
    whole: bool  # whether every row weighs 1, so that every sum is in `table`
    table: np.ndarray


@inlined
def f(place: Place, weight: float) -> float:
    """weight · log2(weight)."""
    return xlogx_of(weight, place.whole, place.table)


@inlined
def information_in(place: Place, counts: np.ndarray) -> float:
    return information(counts, place.whole, place.table)


@inlined
def gain_of(place: Place, removed: float, known: float) -> float:
    """The gain of a split that removes so much information from the `known` weight."""
    return removed / place.weight if abs(removed) * known > TOLERANCE * place.weight else 0.0


@inlined
def accept(
    place: Place, rules: Rules, cells: np.ndarray, branches: int, parts: float, known: float, offer: Candidate
) -> None:
    """Score a valid candidate. `cells` begin with its counts; `parts` is the sum of f over its branches."""
    counts = cells[: branches * len(place.counts)].reshape((branches, len(place.counts)))
    spread = (f(place, place.weight) - parts - f(place, place.weight - known)) / place.weight
    entropy = place.information / place.weight
    split = Split(counts, place.weight, entropy, offer.gain, offer.penalty, spread, rules.classes)
    offer.outcome, offer.score = Outcome.VALID.value, call_criterion(rules.criterion, split)
