"""One build's options and training rows, in the form that kernels take."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from .data import POSITION_BITS, POSITION_MASK, Data, mark_present
from .options import Options
from .registry import compiled
from .scores import Criterion

UNLIMITED = 2**62


class Rows(NamedTuple):
    """Weighted rows of a table."""

    members: np.ndarray  # entries that hold a class and, as their position, a row of the table
    weights: np.ndarray
    classes: int  # of the table

    @classmethod
    def of(cls, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, classes: int) -> "Rows":
        return cls(labels.astype(np.int64) << POSITION_BITS | rows, weights, classes)

    @property
    def rows(self) -> np.ndarray:
        return self.members & POSITION_MASK

    @property
    def labels(self) -> np.ndarray:
        return self.members >> POSITION_BITS

    def where(self, kept: np.ndarray) -> "Rows":
        return Rows(self.members[kept], self.weights[kept], self.classes)

    def sample(self, most: int) -> "Rows":
        if len(self.members) <= most:
            return self
        return self.where(np.sort(np.random.default_rng(0).choice(len(self.members), most, replace=False)))


class Rules(NamedTuple):
    criterion: int  # the address of its compiled score
    admits: int
    min_cases: float
    largest_side: float  # a threshold may be made to leave up to this much more than min_cases on a side
    max_depth: int
    penalty: bool
    thorough: bool  # whether to find even a cut that cannot pay its penalty, to show its gain
    midpoint: bool
    grouped: bool
    best_side: bool
    prunes: bool
    confidence: float
    z: float
    raising: bool
    # Test rows must not shape a tree, so these three come from the training rows alone.
    classes: int
    present: np.ndarray  # beside Data.values
    many_valued: np.ndarray  # by attribute: left out of the average gain


def make_rules(data: Data, training: Rows, criterion: Criterion, options: Options) -> Rules:
    every_row = len(training.members) == len(data.tallied_codes)
    present, columns = np.full(len(data.values), every_row), data.columns
    if every_row:
        present[columns["first_value"] + columns["size"]] = columns["has_missing"]
    else:
        mark_present(data, training.members, present)
    many_valued, limit = np.zeros(len(columns), np.bool_), 0.3 * training.weights.sum() - 1e-6
    for index in np.flatnonzero(~columns["numeric"] & (columns["size"] > limit)):
        many_valued[index] = present[columns["first_value"][index] :][: columns["size"][index]].sum() > limit
    return Rules(
        criterion=compiled(criterion).address,
        admits=int(criterion.admits),
        min_cases=float(options.min_cases),
        largest_side=25.0,
        max_depth=UNLIMITED if options.max_depth is None else min(options.max_depth, UNLIMITED),
        penalty=options.threshold_penalty,
        thorough=False,
        midpoint=options.thresholds == "midpoint",
        grouped=options.categorical_splits == "grouped",
        best_side=options.missing_values == "best_side",
        prunes=options.pruning == "error_based",
        confidence=float(options.confidence),
        z=-NormalDist().inv_cdf(options.confidence),
        raising=options.subtree_raising,
        classes=int(np.count_nonzero(np.bincount(training.labels))),
        present=present,
        many_valued=many_valued,
    )
