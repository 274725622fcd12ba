"""The rows that a tree is trained on, and the weight that each starts with."""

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
    classes: int  # of the table

    @classmethod
    def of(cls, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, classes: int) -> "Samples":
        return cls(labels.astype(np.int64) << POSITION_BITS | rows, weights, classes)

    @property
    def rows(self) -> np.ndarray:
        return self.packed & POSITION_MASK

    @property
    def labels(self) -> np.ndarray:
        return self.packed >> POSITION_BITS

    def class_weights(self) -> np.ndarray:
        return np.bincount(self.labels, self.weights, self.classes)

    def where(self, kept: np.ndarray) -> "Samples":
        return Samples(self.packed[kept], self.weights[kept], self.classes)

    def subsample(self, most: int) -> "Samples":
        if len(self.packed) <= most:
            return self
        return self.where(np.sort(np.random.default_rng(0).choice(len(self.packed), most, replace=False)))


def training_samples(table: Table, options: Options, rows: np.ndarray | None = None) -> Samples:
    """The given rows, or all, with their weights. Rows of no weight are left out."""
    rows = np.arange(table.rows) if rows is None else rows
    labels, weights = table.labels[rows], np.ones(len(rows))
    if options.weight_column is None and options.class_weights is None:
        return Samples.of(rows, labels, weights, len(table.classes))

    if options.weight_column is not None:
        weights = _from_column(table, options.weight_column)[rows]
    if options.class_weights == "balanced":
        by_class = np.bincount(labels, weights)
        weights *= by_class.sum() / np.count_nonzero(by_class) / np.where(by_class, by_class, 1)[labels]
    elif options.class_weights:
        weights *= np.array([options.class_weights.get(label, 1.0) for label in table.classes])[labels]
    option = "class_weights" if options.weight_column is None else "weight_column"
    if not 0 < weights.sum() <= MAX_TOTAL_WEIGHT:
        advice = f"Scale them to above 0 and at most {MAX_TOTAL_WEIGHT:g}."
        message = f"The rows' weights add up to {weights.sum():g}. {advice}"
        raise Refusal("invalid_weights", message, option=option)
    if weights.sum() < 2 * options.min_cases and weights.mean() < 0.1:
        message = (
            f"A weight counts as so many rows, and these add up to {weights.sum():g}: too few for any split. "
            "Scale them to an average of about 1, or lower min_cases."
        )
        raise Refusal("invalid_weights", message, option=option)
    return Samples.of(rows, labels, weights, len(table.classes)).where(weights > 0)


def _from_column(table: Table, name: str) -> np.ndarray:
    weights = table.cells([table.by_name[name].attribute])[0]
    if (unfit := np.flatnonzero(~(weights >= 0))).size:
        message = f"Row {unfit[0] + 1} of {name!r} is missing or negative. Every weight must be 0 or more."
        raise Refusal("invalid_weights", message, column=name, option="weight_column")
    return weights
