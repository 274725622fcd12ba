"""One tree against many rows. They go a block at a time, so that rows times classes is never held at once."""

from collections.abc import Iterator, Sequence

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
) -> tuple[np.ndarray, ClassTotals]:
    """The (actual, predicted) confusion matrix, and the totals.

    `truth` indexes the tree's classes, then any others up to `classes`. Average precision is that of the
    `positive` class, if there is one.
    """
    known = truth < len(tree.classes)
    predicted, (own, squares) = np.empty(len(truth), np.intp), np.empty((2, len(truth)))
    for block in _blocks(tree, cells):
        predicted[block], probabilities = predict(tree, cells[:, block])
        own[block] = _of_true_class(probabilities, truth[block])
        squares[block] = np.einsum("rc,rc->r", probabilities, probabilities)
    smoothed = own_probabilities(tree, cells, truth, smooth=True)
    confusion = np.bincount(truth * classes + predicted, weights, classes**2).reshape(classes, classes)
    actual = confusion.sum(axis=1)
    # Ranking needs every row's `own` first, so it takes another pass over the blocks.
    auc, average_precision = rank_classes(truth, own, weights, probability_blocks(tree, cells, weights))
    return confusion, ClassTotals(
        actual=actual,
        predicted=confusion.sum(axis=0),
        correct=confusion.diagonal().copy(),
        known=actual[: len(tree.classes)].sum(),
        loss=-(np.log(smoothed[known]) * weights[known]).sum(),
        squared_error=((squares - 2 * own + 1) * weights).sum(),
        cost=(error_costs(tree, classes)[truth, predicted] * weights).sum(),
        roc_auc=mean_of_defined(auc),
        average_precision=of_class(average_precision, positive),
    )


def own_probabilities(tree: Tree, cells: np.ndarray, truth: np.ndarray, smooth: bool = False) -> np.ndarray:
    """Each row's probability of its true class."""
    blocks = _blocks(tree, cells)
    return np.concatenate(
        [_of_true_class(predict(tree, cells[:, at], smooth)[1], truth[at]) for at in blocks]
    )


def _of_true_class(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
    known = truth < probabilities.shape[1]
    return probabilities[np.arange(len(truth)), truth * known] * known


def probability_blocks(
    tree: Tree, cells: np.ndarray, weights: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows' probabilities and weights. In a block, rows with the same probabilities come as one."""
    for block in _blocks(tree, cells):
        probabilities = predict(tree, cells[:, block])[1]
        _, first, alike = np.unique(_hash(probabilities), return_index=True, return_inverse=True)
        yield probabilities[first], np.bincount(alike, weights[block])


def find_alike(tree: Tree, cells: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first of each set of rows with one true class and the same probabilities, and each row's set."""
    keys = truth.astype(float)
    for block in _blocks(tree, cells):
        keys[block] += _hash(predict(tree, cells[:, block])[1])
        if not tree.options.get("shrinkage"):  # or else smoothing changes nothing
            keys[block] += _hash(predict(tree, cells[:, block], smooth=True)[1], seed=1)
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    return first, alike


def _hash(probabilities: np.ndarray, seed: int = 0) -> np.ndarray:
    """A random mix of each row's figures."""
    return np.einsum("rc,c", probabilities, np.random.default_rng(seed).random(probabilities.shape[1]))


def _blocks(tree: Tree, cells: np.ndarray) -> list[slice]:
    step = max(BLOCK_CELLS // len(tree.classes), 1)
    return [slice(start, start + step) for start in range(0, cells.shape[1], step)]
