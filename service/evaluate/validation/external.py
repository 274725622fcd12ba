"""External validation: testing a finished tree on another dataset."""

from typing import Any

import numpy as np

from ...table import Table
from ...tree import Tree
from ..prose import join_words
from .fold_result import TableRows, score_fold
from .report import MetricsReport


def evaluate_tree(tree: Tree, train: Table, test: Table, build_seconds: float) -> dict[str, Any]:
    """The metrics, as one fold, of a tree that was built on all of `train`."""
    new = sorted(set(test.classes) - set(tree.classes))
    classes, adjustments = [*tree.classes, *new], {}
    if new:
        names = join_words(map(repr, new))
        adjustments["new_classes"] = f"Only the test dataset has {names}. Log loss leaves those rows out."
    train_rows, test_rows = TableRows(train, np.arange(train.rows)), TableRows(test, np.arange(test.rows))
    report = MetricsReport(classes, 1, adjustments)
    report.add(score_fold(tree, build_seconds, train_rows, test_rows, classes))
    return report.write()
