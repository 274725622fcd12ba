"""External validation: testing a finished tree on another dataset, for a run or for an evaluation."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...prose import join_words, say_quantity
from ...table import Table
from ...tree import Tree
from ..held_out import HeldOut
from ..tasks import Classes, Curves, new_report
from ..training_data import TrainingData
from .overlap import describe_overlap

_FEW_ROWS = 10


def evaluate_tree(
    tree: Tree, train: Table, test: Table, build_seconds: float, curves: Curves | None = None
) -> dict[str, Any]:
    """The metrics, as one fold, of a tree that was built on all of `train`. See `validate` for `curves`."""
    held_out, training = HeldOut.of_dataset(tree, test), TrainingData({"rows": train.rows}, lambda: train)
    notes = describe_overlap(tree, held_out, training)
    return score_dataset(tree, held_out, Classes.of(train), train.rows, notes, build_seconds, curves)


def score_dataset(
    tree: Tree,
    test: HeldOut,
    classes: Classes,
    train_rows: int,
    adjustments: Mapping[str, str],
    build_seconds: float | None = None,
    curves: Curves | None = None,
) -> dict[str, Any]:
    """`classes` begins with the tree's own. Those that only the test rows have are added to it."""
    adjustments = {**adjustments, **_describe_changed_target(tree, test)}
    if new := sorted(set(test.table.classes) - set(classes.names)):
        names = join_words(map(repr, new))
        adjustments["new_classes"] = f"Only the test dataset has {names}. Log loss leaves those rows out."
    report = new_report(test.table, classes._replace(names=[*classes.names, *new]), 1, adjustments)
    result = report.score(tree, build_seconds, train_rows, test, units=test.rows)
    report.add(result)
    if curves:
        curves.add(result.scores.for_curves)
    return report.write()


def _describe_changed_target(tree: Tree, test: HeldOut) -> dict[str, str]:
    """A note, by its code, if most quantities lie outside the interval that held 90% of them in training."""
    if not tree.estimates or len(test.rows) < _FEW_ROWS:
        return {}
    actual = test.table.quantities[test.rows]
    lower, upper = tree.estimates.lower[0], tree.estimates.upper[0]
    if np.mean((actual < lower) | (actual > upper)) <= 0.5:
        return {}
    message = (
        f"{tree.target!r} has a median of {say_quantity(np.median(actual))} in these rows, but was mostly "
        f"from {say_quantity(lower)} to {say_quantity(upper)} in training. Check that its unit is the same."
    )
    return {"target_changed": message}
