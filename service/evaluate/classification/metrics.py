"""The metrics for classes. A new one is a function of `ClassTotals` and a row in CLASS_METRICS.

If it needs a figure of each row that `ClassTotals` lacks, `scoring.score_tree` sums that figure.
"""

from typing import NamedTuple

import numpy as np

from ..figures import Metric, divide, mean_of_defined


class ClassTotals(NamedTuple):
    """What the metrics need of some tested rows. With a leading axis of folds, one call serves every fold."""

    actual: np.ndarray  # (..., classes) the row sums of the confusion matrix
    predicted: np.ndarray  # (..., classes) its column sums
    correct: np.ndarray  # (..., classes) its diagonal
    known: np.ndarray  # (...) the weight of the rows whose class the tree knows
    loss: np.ndarray  # (...) the log loss, summed over those rows
    squared_error: np.ndarray  # (...) of the probabilities, summed over rows and classes
    cost: np.ndarray  # (...) summed over rows
    roc_auc: np.ndarray  # (...)
    average_precision: np.ndarray  # (...)


def precision(totals: ClassTotals) -> np.ndarray:
    return divide(totals.correct, totals.predicted)


def recall(totals: ClassTotals) -> np.ndarray:
    return divide(totals.correct, totals.actual)


def f1(totals: ClassTotals) -> np.ndarray:
    return divide(2 * totals.correct, totals.actual + totals.predicted)


def accuracy(totals: ClassTotals) -> np.ndarray:
    return divide(totals.correct.sum(axis=-1), totals.actual.sum(axis=-1))


def kappa(totals: ClassTotals) -> np.ndarray:
    rows = totals.actual.sum(axis=-1).astype(float)
    chance = divide((totals.actual * totals.predicted).sum(axis=-1), rows**2)
    return divide(accuracy(totals) - chance, 1 - chance)


def log_loss(totals: ClassTotals) -> np.ndarray:
    return divide(totals.loss, totals.known)


def brier(totals: ClassTotals) -> np.ndarray:
    """Two classes have the same error, which is counted once, as scikit-learn does."""
    times_counted = 2 if totals.actual.shape[-1] == 2 else 1
    return divide(totals.squared_error / times_counted, totals.actual.sum(axis=-1))


def cost(totals: ClassTotals) -> np.ndarray:
    return divide(totals.cost, totals.actual.sum(axis=-1))


CLASS_METRICS = {
    "accuracy": Metric("accuracy", accuracy, is_share=True),
    "balanced_accuracy": Metric(
        "balanced accuracy", lambda totals: mean_of_defined(recall(totals)), is_share=True, by_class=True
    ),
    "macro_f1": Metric("macro F1", lambda totals: mean_of_defined(f1(totals)), is_share=True, by_class=True),
    "kappa": Metric("kappa", kappa, lowest=-1, by_class=True),
    "log_loss": Metric("log loss", log_loss, sign=-1, highest=np.inf, of_probabilities=True),
    "roc_auc": Metric("ROC AUC", lambda totals: totals.roc_auc, by_class=True, of_probabilities=True),
    "average_precision": Metric(
        "average precision", lambda totals: totals.average_precision, by_class=True, of_probabilities=True
    ),
    "brier": Metric("Brier score", brier, sign=-1, highest=2, of_probabilities=True, is_relative=True),
    "cost": Metric("cost", cost, sign=-1, highest=np.inf),
}


def of_class(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    """The figure of the `positive` class, or without one the mean over the classes."""
    return mean_of_defined(by_class if positive is None else by_class[..., positive : positive + 1])
