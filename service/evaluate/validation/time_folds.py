"""Folds in time order: each tests one period, with a tree of all the rows before it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...table import Table
from .settings import Validation

_HOLDOUT_SLACK = 0.05
"""How far equal times may move the held-out share before the run says so."""


class TimeFolds:
    """Has the methods of `Folds`. A time is a code of the time column, so a missing one comes last."""

    def __init__(self, table: Table, validation: Validation, time_column: str) -> None:
        self.validation, self.column = validation, table.by_name[time_column]
        times = len(self.column.values)
        self.count = 1 if validation.holdout else min(validation.folds, times - 1)
        self.rows_before = np.append(0, np.bincount(self.column.codes, minlength=times)[:times].cumsum())
        """For each time, and then for the end."""
        even = np.arange(1, self.count + 1) / (self.count + 1)
        shares = np.array([1 - validation.holdout]) if validation.holdout else even
        self.starts = [*_first_times(self.rows_before, shares), times]
        """The first time of each tested period, and then the end."""

    def test_masks(self) -> Iterator[np.ndarray]:
        for start, end in pairwise(self.starts):
            yield (self.column.codes >= start) & (self.column.codes < end)

    def training_rows(self, untested: np.ndarray, tested: np.ndarray) -> np.ndarray:
        return untested[self.column.codes[untested] < self.column.codes[tested].min()]

    def units_of(self, rows: np.ndarray) -> np.ndarray:
        return rows

    def adjustments(self) -> dict[str, str]:
        validation, name, timed = self.validation, self.column.name, self.rows_before[-1]
        notes = {
            "time_ignored": f"The trees do not use {name!r}, since new rows are later than all of these."
        }
        if validation.holdout:
            share = 1 - self.rows_before[self.starts[0]] / timed
            if abs(share - validation.holdout) > _HOLDOUT_SLACK:
                notes["holdout_changed"] = f"Rows of one time stay together, so {share:.0%} were held out."
        elif self.count < validation.folds:
            notes["fewer_folds"] = (
                f"{name!r} has only {self.count + 1} different times, and the first is never tested. "
                f"So the number of folds is {self.count}, not {validation.folds}."
            )
        if untimed := len(self.column.codes) - timed:
            notes["untimed_rows"] = (
                f"The folds leave out the rows without {name!r} ({untimed:,}). The run's own tree uses them."
            )
        return notes


def _first_times(rows_before: np.ndarray, shares: np.ndarray) -> Iterator[int]:
    """For each share, the time with about that share of the rows before it. No period is left empty."""
    times, time = np.arange(len(rows_before)), 0
    nearest = np.interp(shares * rows_before[-1], rows_before, times).round().astype(int)
    for done, wanted in enumerate(nearest.tolist()):
        latest = len(rows_before) - 1 - (len(shares) - done)
        time = min(max(wanted, time + 1), latest)
        yield time
