"""One tree, tested on one set of rows."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...table import Table
from ...tree import Tree
from ..curves import count_in_bins
from ..metrics import Totals
from ..scoring import error_costs, find_alike, rarer_class, relabel, score_tree, weigh_rows
from .jackknife import leave_out_groups


class TableRows(NamedTuple):
    table: Table
    rows: np.ndarray


class FoldResult(NamedTuple):
    totals: Totals
    confusion: np.ndarray  # (actual, predicted)
    prior: np.ndarray  # (the tree's classes,) weight among the training rows
    costs: np.ndarray  # (actual, predicted)
    positive: int | None  # the class whose average precision is given, if there are two
    bin_counts: np.ndarray  # for the curves
    sizes: dict[str, int]
    seconds: float  # to build the tree
    rows_digest: bytes
    tree_digest: bytes
    without_groups: Totals | None  # only for a run's only fold


def score_fold(
    tree: Tree,
    seconds: float,
    train: TableRows,
    test: TableRows,
    classes: Sequence[str],
    is_only_fold: bool = True,
    units: np.ndarray | None = None,
) -> FoldResult:
    """`classes` lists the tree's classes, then any that only the test rows have.

    `units` numbers the test rows' groups under `group_by`.
    """
    truth = relabel(test.table.labels[test.rows], test.table.classes, classes)
    cells = test.table.cells(tree.inputs, test.rows)
    weights, positive = weigh_rows(tree, *test), rarer_class(train.table)
    # Rows that are alike are scored as one heavier row.
    first, alike = find_alike(tree, cells, truth)
    merged = tree, cells[:, first], truth[first], np.bincount(alike, weights)
    confusion, totals = score_tree(*merged, len(classes), positive)
    if weights is None:  # counts of rows are given as whole numbers
        confusion, totals = confusion.astype(int), totals._replace(actual=totals.actual.astype(int))
    without_groups = None
    if is_only_fold:
        units = test.rows if units is None else units
        without_groups = leave_out_groups(tree, cells, truth, weights, len(classes), units, positive)
    rows = {"train_rows": len(train.rows), "test_rows": len(test.rows)}
    return FoldResult(
        totals=totals,
        confusion=confusion,
        prior=np.bincount(train.table.labels[train.rows], weigh_rows(tree, *train), len(tree.classes)),
        costs=error_costs(tree, len(classes)),
        positive=positive,
        bin_counts=count_in_bins(*merged),
        sizes={**rows, "leaves": tree.leaves, "depth": tree.depth},
        seconds=seconds,
        rows_digest=hashlib.sha256(test.rows.astype("<u4").data).digest(),
        tree_digest=_digest(tree),
        without_groups=without_groups,
    )


def _digest(tree: Tree) -> bytes:
    """The same for trees that make the same tests and answer the same classes, whatever scored them."""
    nodes = tree.nodes
    digest = hashlib.sha256(repr([attribute.name for attribute in tree.inputs]).encode())
    routes = nodes.route_category, nodes.route_child
    for part in (nodes.attribute, nodes.threshold, nodes.missing_child, *routes, tree.labels):
        digest.update(part.tobytes())
    return digest.digest()
