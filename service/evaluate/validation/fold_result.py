"""One tree, tested on one set of rows."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...table import Table
from ...tree import Tree
from ..metrics import Totals
from ..scoring import relabel, score_tree, weigh_rows
from .jackknife import leave_out_groups


class TableRows(NamedTuple):
    table: Table
    rows: np.ndarray


class FoldResult(NamedTuple):
    totals: Totals
    confusion: np.ndarray  # (actual, predicted)
    prior: np.ndarray  # (the tree's classes,) weight among the training rows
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
    scored = tree, cells, truth, weigh_rows(tree, *test), len(classes)
    confusion, totals = score_tree(*scored)
    units = test.rows if units is None else units
    rows = {"train_rows": len(train.rows), "test_rows": len(test.rows)}
    return FoldResult(
        totals=totals,
        confusion=confusion,
        prior=np.bincount(train.table.labels[train.rows], weigh_rows(tree, *train), len(tree.classes)),
        sizes={**rows, "leaves": tree.leaves, "depth": tree.depth},
        seconds=seconds,
        rows_digest=hashlib.sha256(test.rows.astype("<u4").data).digest(),
        tree_digest=_digest(tree),
        without_groups=leave_out_groups(*scored, units) if is_only_fold else None,
    )


def _digest(tree: Tree) -> bytes:
    """The same for trees that make the same tests and answer the same classes, whatever scored them."""
    nodes = tree.nodes
    digest = hashlib.sha256(repr([attribute.name for attribute in tree.inputs]).encode())
    routes = nodes.route_category, nodes.route_child
    for part in (nodes.attribute, nodes.threshold, nodes.missing_child, *routes, tree.labels):
        digest.update(part.tobytes())
    return digest.digest()
