"""Building a tree for each fold of a table, and testing it on the rows that were held out."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ...learn import Learner, map_folds
from ...table import Table
from ..curves import CurveCounts
from .fold_result import FoldResult, TableRows, score_fold
from .folds import Folds
from .report import MetricsReport
from .settings import Validation
from .time_folds import TimeFolds


def validate(
    learner: Learner,
    table: Table,
    validation: Validation,
    threads: int = 1,
    on_progress: Callable[[float], None] | None = None,
    curves: CurveCounts | None = None,
) -> dict[str, Any]:
    """A run's metrics. The learner is on `table`, with the options that `validation.restrict` gave.

    The held-out rows are also added to `curves`.
    """
    time_column = validation.time_column
    folds = Folds(table, validation) if time_column is None else TimeFolds(table, validation, time_column)
    total = folds.count * validation.repeats

    def run_fold(untested: np.ndarray, test: np.ndarray, threads: int) -> FoldResult:
        train = folds.training_rows(untested, test)
        started = time.perf_counter()
        tree = learner.fit(train, threads=threads)
        seconds = time.perf_counter() - started
        rows = TableRows(table, train), TableRows(table, test)
        return score_fold(tree, seconds, *rows, table.classes, total == 1, folds.units_of(test))

    report = MetricsReport(table.classes, total, folds.adjustments())
    for done, result in enumerate(map_folds(run_fold, folds.test_masks(), threads), 1):
        report.add(result)
        if curves:
            curves.add(result.bin_counts)
        if on_progress:
            on_progress(done / total)
    return report.write()
