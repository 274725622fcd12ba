"""Cross-validation on fixed folds, of Gaintree and of scikit-learn."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from gaintree.learn import Learner
from gaintree.table import Column, Table
from gaintree.tree import predict

Builder = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, int]]
"""Given training rows and test rows, it gives the test rows' probabilities and the tree's leaves."""


class Scores(NamedTuple):
    accuracy: float  # in percent, over all rows; the others are means over the folds
    log_loss: float
    roc_auc: float  # NaN with over two classes
    leaves: float


def cross_validate(table: Table, builder: Builder, count: int) -> Scores:
    """The k-th row of each class is in fold k mod `count`."""
    folds = np.empty(table.rows, int)
    for label in range(len(table.classes)):
        folds[table.labels == label] = np.arange(np.sum(table.labels == label)) % count
    right, by_fold = 0, []
    for fold in range(count):
        test = np.flatnonzero(folds == fold)
        probabilities, leaves = builder(np.flatnonzero(folds != fold), test)
        labels = table.labels[test]
        right += np.sum(probabilities.argmax(axis=1) == labels)
        log_loss = -np.log(probabilities[np.arange(len(test)), labels].clip(1e-15)).mean()
        roc_auc = roc_auc_score(labels, probabilities[:, 1]) if len(table.classes) == 2 else np.nan
        by_fold.append([log_loss, roc_auc, leaves])
    return Scores(100 * right / table.rows, *np.mean(by_fold, axis=0))


def gaintree(table: Table, criterion: str, **options: Any) -> Builder:
    learner = Learner(table, criterion, options)

    def build(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, int]:
        tree = learner.fit(train, threads=2)
        return predict(tree, table.cells(tree.inputs, test))[1], tree.leaves

    return build


def scikit_learn(table: Table, model: Any) -> Builder:
    """`model` is a tree, or a search among trees."""
    cells = one_hot(table)

    def build(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, int]:
        model.fit(cells[train], table.labels[train])
        probabilities = np.zeros((len(test), len(table.classes)))
        probabilities[:, model.classes_] = model.predict_proba(cells[test])
        return probabilities, getattr(model, "best_estimator_", model).get_n_leaves()

    return build


def one_hot(table: Table) -> np.ndarray:
    return np.hstack([_as_numbers(column) for column in table.columns if column.name != table.target])


def _as_numbers(column: Column) -> np.ndarray:
    if column.type == "categorical":
        return np.eye(len(column.values) + 1, dtype=np.float32)[column.codes]
    return np.append(column.values, np.nan)[column.codes, None].astype(np.float32)
