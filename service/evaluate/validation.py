"""Building a tree for each fold and testing it."""

import hashlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from ..learn import Learner
from ..table import Table
from ..tree import Tree
from .phrases import join_words
from .report import Fold, Report
from .scoring import score_tree, weigh_rows
from .settings import Validation
from .splits import Splits


def validate(
    learner: Learner,
    table: Table,
    validation: Validation,
    test_table: Table | None = None,
    threads: int = 1,
    on_progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """A run's metrics. The learner is on `table`, with the options that `validation.restrict` gave."""
    if test_table is None:
        splits = Splits(table, validation)
        report = Report(table.classes, splits.folds * validation.repeats, splits.adjustments())
        folds = _cross_validate(learner, splits, threads)
    else:
        report, folds = _test_on(learner, table, test_table, threads)
    for done, fold in enumerate(folds, 1):
        report.add(fold)
        if on_progress:
            on_progress(done / report.expected)
    return report.write()


def _cross_validate(learner: Learner, splits: Splits, threads: int) -> Iterator[Fold]:
    table, together = splits.table, max(min(threads, splits.folds), 1)

    def run(fold_of_row: np.ndarray, fold: int) -> Fold:
        tested = fold_of_row == fold
        train, test = np.flatnonzero(~tested), np.flatnonzero(tested)
        truth = table.labels[test].astype(np.intp)
        return _run_fold(learner, table, train, table, test, truth, len(table.classes), threads // together)

    with ThreadPoolExecutor(together) as pool:
        for repeat in range(splits.validation.repeats if splits.folds else 0):
            each = pool.map if together > 1 else map
            yield from each(partial(run, splits.deal(repeat)), range(splits.folds))


def _test_on(learner: Learner, table: Table, test: Table, threads: int) -> tuple[Report, Iterator[Fold]]:
    new = sorted(set(test.classes) - set(table.classes))
    index = {name: position for position, name in enumerate([*table.classes, *new])}
    truth = np.array([index[name] for name in test.classes])[test.labels]
    notes = {}
    if new:
        names = join_words(map(repr, new))
        notes["new_classes"] = f"Only the test dataset has {names}. Log loss leaves those rows out."
    fold = _run_fold(
        learner, table, np.arange(table.rows), test, np.arange(test.rows), truth, len(index), threads
    )
    return Report(list(index), 1, notes), iter([fold])


def _run_fold(
    learner: Learner,
    table: Table,
    train: np.ndarray,
    test_table: Table,
    test: np.ndarray,
    truth: np.ndarray,
    classes: int,
    threads: int,
) -> Fold:
    started = time.perf_counter()
    tree = learner.fit(train, threads=threads)
    seconds = time.perf_counter() - started
    cells = test_table.cells(tree.inputs, test)
    return Fold(
        score=score_tree(tree, cells, truth, weigh_rows(tree, test_table, test), classes),
        prior=np.bincount(table.labels[train], weigh_rows(tree, table, train), len(table.classes)),
        sizes={"train_rows": len(train), "test_rows": len(test), "leaves": tree.leaves, "depth": tree.depth},
        seconds=seconds,
        rows_digest=hashlib.sha256(test.astype("<u4").data).digest(),
        tree_digest=_digest(tree),
    )


def _digest(tree: Tree) -> bytes:
    """The same for trees that make the same tests, whatever scored them."""
    nodes = tree.nodes
    digest = hashlib.sha256(repr([attribute.name for attribute in tree.inputs]).encode())
    routes = nodes.route_category, nodes.route_child
    for part in (nodes.attribute, nodes.threshold, nodes.missing_child, *routes):
        digest.update(part.tobytes())
    return digest.digest()
