"""One tree against many rows. They go a block at a time, so that rows times classes is never held at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...tree import Tree, predict
from ..figures import mean_of_defined
from .metrics import ClassTotals, of_class
from .ranking import rank_classes

BLOCK_CELLS = 2**20


def relabel(labels: np.ndarray, classes: Sequence[str], new_classes: Sequence[str]) -> np.ndarray:
    """Indices into `classes`, as indices into `new_classes`. Classes are matched by name."""
    position = {name: index for index, name in enumerate(new_classes)}
    return np.array([position[name] for name in classes])[labels]


def classify(tree: Tree, cells: np.ndarray) -> np.ndarray:
    return np.concatenate([predict(tree, cells[:, block])[0] for block in _blocks(tree, cells)])


def error_costs(tree: Tree, classes: int) -> np.ndarray:
    """(actual, predicted), for the tree's classes and then any others. An error costs 1 unless told."""
    costs = 1 - np.eye(classes)
    if tree.costs is not None:
        costs[: len(tree.classes), : len(tree.classes)] = tree.costs
    return costs


def score_tree(
    tree: Tree,
    cells: np.ndarray,
    truth: np.ndarray,
    weights: np.ndarray,
    classes: int,
    positive: int | None = None,
) -> tuple[np.ndarray, list[ClassTotals]]:
    """Each row's predicted class, and the totals under each of the (weighings, rows) `weights`.

    `truth` indexes the tree's classes, then any others up to `classes`. Average precision is that of the
    `positive` class, if there is one.
    """
    known = truth < len(tree.classes)
    predicted, (own, squares) = np.empty(len(truth), np.intp), np.empty((2, len(truth)))
    for block in _blocks(tree, cells):
        predicted[block], probabilities = predict(tree, cells[:, block])
        own[block] = _of_true_class(probabilities, truth[block])
        squares[block] = np.einsum("rc,rc->r", probabilities, probabilities)
    losses = -np.log(np.where(known, own_probabilities(tree, cells, truth, smooth=True), 1))
    squared_errors, costs = squares - 2 * own + 1, error_costs(tree, classes)[truth, predicted]
    # Ranking needs every row's `own` first, so it takes another pass over the blocks.
    rankings = rank_classes(truth, own, weights, probability_blocks(tree, cells))
    return predicted, [
        ClassTotals(
            actual=np.bincount(truth, weight, classes),
            predicted=np.bincount(predicted, weight, classes),
            correct=np.bincount(truth, weight * (truth == predicted), classes),
            known=(known * weight).sum(),
            loss=(losses * weight).sum(),
            squared_error=(squared_errors * weight).sum(),
            cost=(costs * weight).sum(),
            roc_auc=mean_of_defined(auc),
            average_precision=of_class(average_precision, positive),
        )
        for weight, (auc, average_precision) in zip(weights, rankings, strict=True)
    ]


def own_probabilities(tree: Tree, cells: np.ndarray, truth: np.ndarray, smooth: bool = False) -> np.ndarray:
    """Each row's probability of its true class."""
    blocks = _blocks(tree, cells)
    return np.concatenate(
        [_of_true_class(predict(tree, cells[:, at], smooth)[1], truth[at]) for at in blocks]
    )


def _of_true_class(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
    known = truth < probabilities.shape[1]
    return probabilities[np.arange(len(truth)), truth * known] * known


def probability_blocks(tree: Tree, cells: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Each block of rows, with their probabilities."""
    for block in _blocks(tree, cells):
        yield block, predict(tree, cells[:, block])[1]


def find_alike(tree: Tree, cells: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One of each set of rows with one true class and the same probabilities, and each row's set."""
    # A copy of the tree answers a random number, the same at nodes that answer alike. So the rows go down
    # just once, whatever the number of classes. A node's weight counts, since smoothing depends on it.
    random, figures = np.random.default_rng(0), np.column_stack([tree.probabilities, tree.weights])
    _, kind = np.unique(np.einsum("nf,f", figures, random.random(figures.shape[1])), return_inverse=True)
    marked = replace(
        tree, classes=[""], options={}, adjusted_probabilities=random.random(len(tree))[kind, None]
    )
    keys, alike = np.unique(truth + predict(marked, cells)[1][:, 0], return_inverse=True)
    one_of_set = np.empty(len(keys), np.intp)
    one_of_set[alike] = np.arange(len(alike))
    return one_of_set, alike


def _blocks(tree: Tree, cells: np.ndarray) -> list[slice]:
    step = max(BLOCK_CELLS // len(tree.classes), 1)
    return [slice(start, start + step) for start in range(0, cells.shape[1], step)]
