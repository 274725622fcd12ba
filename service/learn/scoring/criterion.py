"""What a criterion is: a function that scores one candidate split. The highest score above 0 wins."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ...table import Task


class Split(NamedTuple):
    """A candidate split, as a criterion sees it."""

    counts: np.ndarray  # (branches, classes) weight of the rows whose value is known; no branch is empty
    weight: float  # of the node, missing values included
    entropy: float  # of the node
    gain: float  # information gain, less the penalty
    penalty: float  # bits a row for choosing this threshold or grouping among many
    split_information: float
    classes: int  # in the training rows; `counts` has only those at this node

    @property
    def branches(self) -> int:
        return len(self.counts)


class RegressionSplit(NamedTuple):
    """A candidate split, as a criterion for regression sees it. Figures are in the target's own unit."""

    # (branches, 3), of the rows whose value is known: their weight, and the weighted sums of their distances
    # from the node's mean and of the squares of those. No branch is empty.
    moments: np.ndarray
    weight: float  # of the node, missing values included
    variance: float  # of the node
    gain: float  # the variance that the split removes, less the penalty
    penalty: float  # the variance that the best of so many thresholds or groupings would remove by chance
    split_information: float

    @property
    def branches(self) -> int:
        return len(self.moments)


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
    score: Callable[[Any], float]
    admits: Admits = Admits.ALL
    cuts_by_gain: bool = False
    """Whether it scores only the cut with the most gain, as C4.5 does, or every cut."""
    task: Task = "classification"


def criterion(
    formula: str, admits: Admits = Admits.ALL, cuts_by_gain: bool = False, task: Task = "classification"
) -> Callable[[Callable[[Any], float]], Criterion]:
    """Make a criterion of a function, which gives it its name and its description.

    The function is given a `Split`, or a `RegressionSplit` if the task is regression.
    """

    def define(score: Callable[[Any], float]) -> Criterion:
        description = " ".join((score.__doc__ or "").split())
        return Criterion(score.__name__, formula, description, score, admits, cuts_by_gain, task)

    return define
