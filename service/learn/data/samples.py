"""The rows that a tree is trained on, and the weight that each starts with."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...errors import Refusal
from ...table import Table
from ..options import Options
from .entries import POSITION_BITS, POSITION_MASK

MAX_TOTAL_WEIGHT = 1e12
"""Past this total weight, doubles are too coarse for the builder's tolerance."""


class Samples(NamedTuple):
    packed: np.ndarray  # each row with its label, as entries.py describes
    weights: np.ndarray
    classes: int  # of the table; in regression all rows count as one class
    class_weights: np.ndarray | None = None  # by class, scaled to a mean of 1 over a tree's training rows

    @property
    def rows(self) -> np.ndarray:
        return self.packed & POSITION_MASK

    @property
    def labels(self) -> np.ndarray:
        return self.packed >> POSITION_BITS

    def totals(self) -> np.ndarray:
        return np.bincount(self.labels, self.weights, self.classes)

    def weighted(self) -> np.ndarray:
        """Each sample's weight times its class's."""
        return self.weights if self.class_weights is None else self.weights * self.class_weights[self.labels]

    def where(self, kept: np.ndarray) -> "Samples":
        return self._replace(packed=self.packed[kept], weights=self.weights[kept])

    def subsample(self, most: int) -> "Samples":
        return self if len(self.packed) <= most else self.where(sample_of(len(self.packed), most))


def sample_of(count: int, most: int) -> np.ndarray:
    """The indices of a random choice among so many items, ascending. It is the same each time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False, shuffle=False))


def training_samples(table: Table, options: Options, rows: np.ndarray | None = None) -> Samples:
    """The given rows, or all, with their weights. Rows of no weight are left out."""
    rows = np.arange(table.rows) if rows is None else rows
    packed = table.labels[rows].astype(np.int64) << POSITION_BITS | rows if table.classes else rows
    samples = Samples(packed.astype(np.int64, copy=False), np.ones(len(rows)), len(table.classes) or 1)
    if options.weight_column is not None:
        weights = _from_column(table, options.weight_column)[rows] / options.weight_unit
        _check_total(weights, options.min_cases)
        samples = samples._replace(weights=weights).where(weights > 0)
    if not options.class_weights:
        return samples
    totals = samples.totals()
    if isinstance(options.class_weights, Mapping):
        ratios = np.array([options.class_weights.get(label, 1.0) for label in table.classes], float)
    else:
        ratios = 1 / np.where(totals > 0, totals, totals.sum())
    ratios /= ratios.max()
    return samples._replace(class_weights=ratios * totals.sum() / (ratios @ totals))


def _check_total(weights: np.ndarray, min_cases: float) -> None:
    if not 0 < weights.sum() <= MAX_TOTAL_WEIGHT:
        advice = f"Scale them to above 0 and at most {MAX_TOTAL_WEIGHT:g}."
        message = f"The rows' weights add up to {weights.sum():g}. {advice}"
        raise Refusal("invalid_weights", message, option="weight_column")
    if weights.sum() < 2 * min_cases and weights.mean() < 0.1:
        message = (
            f"A weight counts as so many rows, and these add up to {weights.sum():g}: too few for any split. "
            "Scale them to an average of about 1, or lower min_cases."
        )
        raise Refusal("invalid_weights", message, option="weight_column")


def _from_column(table: Table, name: str) -> np.ndarray:
    weights = table.cells([table.by_name[name].attribute])[0]
    if (unfit := np.flatnonzero(~(weights >= 0))).size:
        message = f"Row {unfit[0] + 1} of {name!r} is missing or negative. Every weight must be 0 or more."
        raise Refusal("invalid_weights", message, column=name, option="weight_column")
    return weights
