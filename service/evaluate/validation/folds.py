"""Which rows each fold tests. This depends on nothing but the table and the settings."""

from collections.abc import Iterator

import numpy as np

from ...learn import strata, stratified_folds
from ...prose import join_words
from ...table import Table
from .settings import Validation

NEVER_TESTED = -1


class Folds:
    """Assigns units to folds. A unit is a row, or with `group_by` a group of rows."""

    def __init__(self, table: Table, validation: Validation) -> None:
        self.table, self.validation = table, validation
        self.unit_of_row: np.ndarray | slice = slice(None)
        self.strata = strata(table, np.arange(table.rows))
        if validation.group_by is not None:
            self.unit_of_row = _number_groups(table, validation.group_by)
            self.strata = _rarest_class(self.strata, self.unit_of_row)
        self.units = len(self.strata)
        self.count = 1 if validation.holdout else min(validation.folds, self.units)
        """The number of folds in each repeat."""
        if self.units < 2:
            self.count = 0

    def test_masks(self) -> Iterator[np.ndarray]:
        """For each fold of each repeat, whether it tests each row."""
        for repeat in range(self.validation.repeats if self.count else 0):
            fold_of_row = self.assign(repeat)
            for fold in range(self.count):
                yield fold_of_row == fold

    def assign(self, repeat: int) -> np.ndarray:
        """The fold that tests each row, or NEVER_TESTED."""
        random = np.random.default_rng([self.validation.seed, repeat])
        if not self.validation.holdout:
            return stratified_folds(self.strata, self.count, random)[self.unit_of_row]
        # Even steps through the units, lined up by class, give each class its share.
        position = stratified_folds(self.strata, self.units, random).astype(np.int64)
        held = min(max(round(self.validation.holdout * self.units), 1), self.units - 1)
        tested = (position * held + random.integers(self.units)) % self.units < held
        return np.where(tested, 0, NEVER_TESTED).astype(np.int32)[self.unit_of_row]

    def training_rows(self, untested: np.ndarray, tested: np.ndarray) -> np.ndarray:
        return untested

    def units_of(self, rows: np.ndarray) -> np.ndarray:
        return rows if isinstance(self.unit_of_row, slice) else self.unit_of_row[rows]

    def adjustments(self) -> dict[str, str]:
        """Where the table is too small for the settings, by code."""
        validation, notes = self.validation, {}
        unit = "group" if validation.group_by else "row"
        if not self.count:
            message = f"With a single {unit} nothing can be held out, so there are no metrics."
            return {"not_validated": message}
        if validation.holdout:
            if not 0 < round(validation.holdout * self.units) < self.units:
                notes["holdout_changed"] = f"The share was changed to leave one {unit} on its smaller side."
        elif self.count < validation.folds:
            message = f"With only {self.units} {unit}s, {self.count} folds were used, not {validation.folds}."
            notes["fewer_folds"] = message
        needed = 1 / validation.holdout if validation.holdout else self.count
        rare = np.flatnonzero(np.bincount(self.table.labels)[: len(self.table.classes)] < needed)
        if len(rare):
            names = join_words(repr(self.table.classes[label]) for label in rare.tolist())
            notes["rare_classes"] = (
                f"Too few rows to be tested in every fold: {names}. "
                "A fold's averages over classes leave out those that it lacks."
            )
        if validation.group_by is not None:
            notes["group_ignored"] = f"The trees do not use {validation.group_by!r}, which groups the folds."
            if self.units > len(self.table.by_name[validation.group_by].values):
                notes["ungrouped_rows"] = f"Each row without {validation.group_by!r} is a group of its own."
        return notes


def _number_groups(table: Table, name: str) -> np.ndarray:
    column = table.by_name[name]
    groups = column.codes.astype(np.int64)
    ungrouped = np.flatnonzero(groups == len(column.values))
    groups[ungrouped] += np.arange(len(ungrouped))
    return groups


def _rarest_class(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each group's stratum: the rank of its rarest class, which is the one that most needs spreading."""
    rank = np.argsort(np.argsort(np.bincount(labels), kind="stable"))
    rarest = np.full(groups.max() + 1, len(rank))
    np.minimum.at(rarest, groups, rank[labels])
    return rarest
