"""What a criterion is: a function that scores one candidate split. The highest score above 0 wins."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np


class Split(NamedTuple):
    """A candidate split, as a criterion sees it."""

    counts: np.ndarray  # (branches, classes) weight of the rows whose value is known; no branch is empty
    weight: float  # of the node, missing values included
    entropy: float  # of the node
    gain: float  # information gain, less the penalty
    penalty: float  # bits a row for choosing this threshold or grouping among many
    split_information: float
    classes: int  # in the training rows; `counts` has only those at this node


class Admits(IntEnum):
    """Which candidates a criterion may choose from."""

    ALL = 0
    POSITIVE_GAIN = 1
    AVERAGE_GAIN = 2


@dataclass(frozen=True)
class Criterion:
    name: str
    formula: str
    description: str
    score: Callable[[Split], float]
    admits: Admits = Admits.ALL
    cuts_by_gain: bool = False
    """Whether it scores only the cut with the most information gain, as C4.5 does, or every cut."""


def criterion(
    formula: str, admits: Admits = Admits.ALL, cuts_by_gain: bool = False
) -> Callable[[Callable[[Split], float]], Criterion]:
    """Make a criterion of a function, which gives it its name and its description."""

    def define(score: Callable[[Split], float]) -> Criterion:
        description = " ".join((score.__doc__ or "").split())
        return Criterion(score.__name__, formula, description, score, admits, cuts_by_gain)

    return define
