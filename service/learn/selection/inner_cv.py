"""Cross-validation inside the training rows, by which settings are chosen."""

import math
from collections.abc import Callable

import numpy as np

from ...table import Table
from ...tree import Tree
from ..data.samples import Samples
from ..options import Configuration
from .folds import Result, map_folds, strata, stratified_folds

FOLDS, REPEATS = 5, 2
ENOUGH_TESTS = 20_000
"""No further fold is built once so many rows have been tested, so a large table needs just one."""

Fit = Callable[[Configuration, np.ndarray, int], Tree]
"""From a configuration, training rows and a number of threads to a tree."""


def inner_cv(
    table: Table,
    samples: Samples,
    work: Callable[[np.ndarray, Samples, int], Result],
    threads: int,
    enough_tests: int = ENOUGH_TESTS,
) -> list[Result]:
    """`work(training rows, test samples, threads)` for each fold. It takes two samples or more."""
    rows, labels, random = samples.rows, strata(table, samples.rows), np.random.default_rng(0)
    folds = min(FOLDS, len(rows))
    wanted = min(folds * REPEATS, math.ceil(enough_tests * folds / len(rows)))
    repeats = [stratified_folds(labels, folds, random) for _ in range(math.ceil(wanted / folds))]
    masks = [fold_of_row == fold for fold_of_row in repeats for fold in range(folds)][:wanted]

    def run(train: np.ndarray, test: np.ndarray, threads: int) -> Result:
        return work(rows[train], samples.where(test), threads)

    return list(map_folds(run, masks, threads))
