"""One tree against the rows that it did not see."""

from typing import NamedTuple

import numpy as np

from ..table import Table
from ..tree import Tree, predict
from .metrics import roc_auc

BLOCK_CELLS = 2**21
"""The most probabilities held at once."""


class Score(NamedTuple):
    confusion: np.ndarray  # (actual, predicted)
    loss: float  # summed over the rows of classes that the tree knows
    roc_auc: float


def weigh_rows(tree: Tree, table: Table, rows: np.ndarray) -> np.ndarray | None:
    """The rows' weights, where the tree was built with a weight column and the table has it."""
    column = table.by_name.get(tree.options.get("weight_column") or "")
    return column and np.nan_to_num(table.cells([column.attribute], rows)[0], nan=1)


def score_tree(
    tree: Tree, cells: np.ndarray, truth: np.ndarray, weights: np.ndarray | None, classes: int
) -> Score:
    """`truth` indexes the tree's classes, then any others up to `classes`."""
    known = truth < len(tree.classes)
    column = np.where(known, truth, 0)
    step = max(BLOCK_CELLS // len(tree.classes), 1)
    blocks = [slice(start, start + step) for start in range(0, len(truth), step)]
    predicted, own, smoothed = np.empty(len(truth), np.intp), np.empty(len(truth)), np.empty(len(truth))
    for block in blocks:
        block_cells = np.ascontiguousarray(cells[:, block])
        true_class = np.arange(block_cells.shape[1]), column[block]
        predicted[block], probabilities = predict(tree, block_cells)
        own[block] = probabilities[true_class]
        smoothed[block] = predict(tree, block_cells, smooth=True)[1][true_class]
    confusion = np.bincount(truth * classes + predicted, weights, classes**2).reshape(classes, classes)
    weights = np.ones(len(truth)) if weights is None else weights
    again = (
        (
            probabilities if len(blocks) == 1 else predict(tree, np.ascontiguousarray(cells[:, block]))[1],
            weights[block],
        )
        for block in blocks
    )
    return Score(
        confusion, -(np.log(smoothed) * weights * known).sum(), roc_auc(truth, own * known, weights, again)
    )
