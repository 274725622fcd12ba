"""One tree against many rows. They go a block at a time, so that rows times classes is never held at once."""

from collections.abc import Sequence

import numpy as np

from ..table import Table
from ..tree import Tree, predict
from .metrics import Totals
from .roc import roc_auc

BLOCK_CELLS = 2**20


def weigh_rows(tree: Tree, table: Table, rows: np.ndarray) -> np.ndarray | None:
    """The rows' weights, where the tree was built with a weight column and the table has it."""
    column = table.by_name.get(tree.options.get("weight_column") or "")
    return None if column is None else np.nan_to_num(table.cells([column.attribute], rows)[0], nan=1)


def relabel(labels: np.ndarray, classes: Sequence[str], new_classes: Sequence[str]) -> np.ndarray:
    """Indices into `classes`, as indices into `new_classes`. Classes are matched by name."""
    position = {name: index for index, name in enumerate(new_classes)}
    return np.array([position[name] for name in classes])[labels]


def classify(tree: Tree, cells: np.ndarray) -> np.ndarray:
    return np.concatenate([predict(tree, cells[:, block])[0] for block in _blocks(tree, cells)])


def score_tree(
    tree: Tree, cells: np.ndarray, truth: np.ndarray, weights: np.ndarray | None, classes: int
) -> tuple[np.ndarray, Totals]:
    """The (actual, predicted) confusion matrix, and the totals.

    `truth` indexes the tree's classes, then any others up to `classes`.
    """
    known, blocks = truth < len(tree.classes), _blocks(tree, cells)
    column = np.where(known, truth, 0)
    predicted, own, smoothed = np.empty(len(truth), np.intp), np.empty(len(truth)), np.empty(len(truth))
    for block in blocks:
        true_class = np.arange(len(column[block])), column[block]
        predicted[block], probabilities = predict(tree, cells[:, block])
        own[block] = probabilities[true_class]
        smoothed[block] = predict(tree, cells[:, block], smooth=True)[1][true_class]
    confusion = np.bincount(truth * classes + predicted, weights, classes**2).reshape(classes, classes)
    actual, row_weights = confusion.sum(axis=1), np.ones(len(truth)) if weights is None else weights
    # The AUC needs every row's `own` first, so it takes a second pass over the blocks.
    second_pass = ((predict(tree, cells[:, block])[1], row_weights[block]) for block in blocks)
    return confusion, Totals(
        actual=actual,
        predicted=confusion.sum(axis=0),
        correct=confusion.diagonal().copy(),
        known=actual[: len(tree.classes)].sum(),
        loss=-(np.log(smoothed) * row_weights * known).sum(),
        roc_auc=roc_auc(truth, own * known, row_weights, second_pass),
    )


def find_alike(tree: Tree, cells: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first of each set of rows with one true class and the same probabilities, and each row's set."""
    # A random mix of a row's figures serves as their hash.
    plain, smoothed = np.random.default_rng(0).random((2, len(tree.classes)))
    keys = truth.astype(float)
    for block in _blocks(tree, cells):
        keys[block] += np.einsum("rc,c", predict(tree, cells[:, block])[1], plain)
        keys[block] += np.einsum("rc,c", predict(tree, cells[:, block], smooth=True)[1], smoothed)
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    return first, alike


def _blocks(tree: Tree, cells: np.ndarray) -> list[slice]:
    step = max(BLOCK_CELLS // len(tree.classes), 1)
    return [slice(start, start + step) for start in range(0, cells.shape[1], step)]
