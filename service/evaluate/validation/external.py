"""External validation: testing a finished tree on another dataset."""

from typing import Any

import numpy as np

from ...table import Attribute, Table, conform
from ...tree import Tree
from ..curves import CurveCounts
from ..prose import join_words
from .fold_result import TableRows, score_fold
from .report import MetricsReport


def evaluate_tree(
    tree: Tree, train: Table, test: Table, build_seconds: float, curves: CurveCounts | None = None
) -> dict[str, Any]:
    """The metrics, as one fold, of a tree that was built on all of `train`. See `validate` for `curves`."""
    target = Attribute(tree.target, "categorical", tree.classes)
    test = conform(test, [*tree.inputs, target], tree.conventions)
    with_class = np.flatnonzero(test.labels < len(test.classes))
    new = sorted(set(test.classes) - set(tree.classes))
    classes, adjustments = [*tree.classes, *new], {}
    if new:
        names = join_words(map(repr, new))
        adjustments["new_classes"] = f"Only the test dataset has {names}. Log loss leaves those rows out."
    train_rows, test_rows = TableRows(train, np.arange(train.rows)), TableRows(test, with_class)
    report = MetricsReport(classes, 1, adjustments)
    result = score_fold(tree, build_seconds, train_rows, test_rows, classes)
    report.add(result)
    if curves:
        curves.add(result.bin_counts)
    return report.write()
