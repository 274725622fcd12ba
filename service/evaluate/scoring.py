"""One tree against many rows. They go a block at a time, so that rows times classes is never held at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..table import Table
from ..tree import Tree, predict
from .metrics import roc_auc

BLOCK_CELLS = 2**20


class Score(NamedTuple):
    confusion: np.ndarray  # (actual, predicted)
    loss: float  # summed over the rows of classes that the tree knows
    roc_auc: float


def weigh_rows(tree: Tree, table: Table, rows: np.ndarray) -> np.ndarray | None:
    """The rows' weights, where the tree was built with a weight column and the table has it."""
    column = table.by_name.get(tree.options.get("weight_column") or "")
    return None if column is None else np.nan_to_num(table.cells([column.attribute], rows)[0], nan=1)


def classify(tree: Tree, cells: np.ndarray) -> np.ndarray:
    return np.concatenate([predict(tree, cells[:, block])[0] for block in _blocks(tree, cells)])


def score_tree(
    tree: Tree, cells: np.ndarray, truth: np.ndarray, weights: np.ndarray | None, classes: int
) -> Score:
    """`truth` indexes the tree's classes, then any others up to `classes`."""
    known = truth < len(tree.classes)
    column, blocks = truth * known, _blocks(tree, cells)
    predicted, own, smoothed = np.empty(len(truth), np.intp), np.empty(len(truth)), np.empty(len(truth))
    for block in blocks:
        true_class = np.arange(len(column[block])), column[block]
        predicted[block], probabilities = predict(tree, cells[:, block])
        own[block] = probabilities[true_class]
        smoothed[block] = predict(tree, cells[:, block], smooth=True)[1][true_class]
    confusion = np.bincount(truth * classes + predicted, weights, classes**2).reshape(classes, classes)
    row_weights = np.ones(len(truth)) if weights is None else weights

    def again() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        yield probabilities, row_weights[blocks[-1]]
        for block in blocks[:-1]:
            yield predict(tree, cells[:, block])[1], row_weights[block]

    loss = -(np.log(smoothed) * row_weights * known).sum()
    return Score(confusion, loss, roc_auc(truth, own * known, row_weights, again()))


def _blocks(tree: Tree, cells: np.ndarray) -> list[slice]:
    step = max(BLOCK_CELLS // len(tree.classes), 1)
    return [slice(start, start + step) for start in range(0, cells.shape[1], step)]
