"""Cross-validation's two steps, for a run's metrics and for the choices that `auto` makes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from ...table import Table
from ...threads import Result, thread_map

_QUANTILES = 10


def strata(table: Table, rows: np.ndarray) -> np.ndarray:
    """What folds are stratified by: each row's class, or the tenth of these rows in which its target lies."""
    labels = table.labels[rows]
    if table.task == "classification":
        return labels
    return np.searchsorted(np.quantile(labels, np.arange(1, _QUANTILES) / _QUANTILES), labels).astype(
        np.uint8
    )


def stratified_folds(labels: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """Each row's fold. Rows go to the folds in turn, class by class, so sizes differ by one at most."""
    shuffled = random.permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    fold_of_row = np.empty(len(labels), np.int32)
    fold_of_row[by_class] = np.arange(len(labels)) % folds
    return fold_of_row


def map_folds(
    work: Callable[[np.ndarray, np.ndarray, int], Result], test_masks: Iterable[np.ndarray], threads: int
) -> Iterator[Result]:
    """`work(training rows, test rows, threads)` for each fold, in order. The folds share the threads."""
    masks = iter(test_masks)
    first = list(islice(masks, threads))

    def run(tested: np.ndarray) -> Result:
        return work(np.flatnonzero(~tested), np.flatnonzero(tested), threads // len(first))

    return thread_map(run, chain(first, masks), len(first))
