"""Building a tree for each fold of a table, and testing it on the rows that were held out."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ...learn import Learner, map_folds
from ...table import Table
from ..held_out import HeldOut
from ..report import FoldResult
from ..tasks import Classes, Curves, new_report
from .folds import Folds
from .settings import Validation
from .time_folds import TimeFolds


def validate(
    learner: Learner,
    table: Table,
    validation: Validation,
    threads: int = 1,
    on_progress: Callable[[float], None] | None = None,
    curves: Curves | None = None,
) -> dict[str, Any]:
    """A run's metrics. The learner is on `table`, with the options that `validation.restrict` gave.

    The held-out rows are also added to `curves`.
    """
    time_column = validation.time_column
    folds = Folds(table, validation) if time_column is None else TimeFolds(table, validation, time_column)
    total = folds.count * validation.repeats
    report = new_report(table, Classes.of(table), total, folds.adjustments())

    def run_fold(untested: np.ndarray, test: np.ndarray, threads: int) -> FoldResult:
        train = folds.training_rows(untested, test)
        started = time.perf_counter()
        tree = learner.fit(train, threads=threads)
        seconds = time.perf_counter() - started
        return report.score(tree, seconds, len(train), HeldOut.of(tree, table, test), folds.units_of(test))

    for done, result in enumerate(map_folds(run_fold, folds.test_masks(), threads), 1):
        report.add(result)
        if curves:
            curves.add(result.scores.for_curves)
        if on_progress:
            on_progress(done / total)
    return report.write()
