"""The metrics. A new one is a function of `Totals` and a row in METRICS.

If it needs a figure of each row that `Totals` lacks, `scoring.score_tree` sums that figure.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np


class Totals(NamedTuple):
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

    @classmethod
    def stack(cls, parts: Iterable["Totals"]) -> "Totals":
        return cls(*map(np.array, zip(*parts, strict=True)))


NOT_POOLED = ("roc_auc", "average_precision")
"""Different trees' probabilities do not rank against each other, so these totals are means over the folds."""


def precision(totals: Totals) -> np.ndarray:
    return divide(totals.correct, totals.predicted)


def recall(totals: Totals) -> np.ndarray:
    return divide(totals.correct, totals.actual)


def f1(totals: Totals) -> np.ndarray:
    return divide(2 * totals.correct, totals.actual + totals.predicted)


def accuracy(totals: Totals) -> np.ndarray:
    return divide(totals.correct.sum(axis=-1), totals.actual.sum(axis=-1))


def kappa(totals: Totals) -> np.ndarray:
    rows = totals.actual.sum(axis=-1).astype(float)
    chance = divide((totals.actual * totals.predicted).sum(axis=-1), rows**2)
    return divide(accuracy(totals) - chance, 1 - chance)


def brier(totals: Totals) -> np.ndarray:
    """Two classes have the same error, which is counted once, as scikit-learn does."""
    times_counted = 2 if totals.actual.shape[-1] == 2 else 1
    return divide(totals.squared_error / times_counted, totals.actual.sum(axis=-1))


def cost(totals: Totals) -> np.ndarray:
    return divide(totals.cost, totals.actual.sum(axis=-1))


class Metric(NamedTuple):
    title: str
    formula: Callable[[Totals], np.ndarray]
    is_share: bool = False
    sign: int = 1
    """-1 where lower is better."""
    lowest: float = 0
    highest: float = 1
    by_class: bool = False
    """Whether a rare class counts about as much as a common one."""


METRICS = {
    "accuracy": Metric("accuracy", accuracy, is_share=True),
    "balanced_accuracy": Metric(
        "balanced accuracy", lambda totals: mean_of_defined(recall(totals)), is_share=True, by_class=True
    ),
    "macro_f1": Metric("macro F1", lambda totals: mean_of_defined(f1(totals)), is_share=True, by_class=True),
    "kappa": Metric("kappa", kappa, lowest=-1, by_class=True),
    "log_loss": Metric("log loss", lambda totals: divide(totals.loss, totals.known), sign=-1, highest=np.inf),
    "roc_auc": Metric("ROC AUC", lambda totals: totals.roc_auc, by_class=True),
    "average_precision": Metric("average precision", lambda totals: totals.average_precision, by_class=True),
    "brier": Metric("Brier score", brier, sign=-1, highest=2),
    "cost": Metric("cost", cost, sign=-1, highest=np.inf),
}


def divide(top: Any, bottom: Any) -> np.ndarray:
    """NaN marks a figure that is not defined."""
    return top / np.where(bottom > 0, bottom, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    return divide(np.nansum(values, axis=-1), np.count_nonzero(~np.isnan(values), axis=-1))


def of_class(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    """The figure of the `positive` class, or without one the mean over the classes."""
    return mean_of_defined(by_class if positive is None else by_class[..., positive : positive + 1])


def json_figures(values: Any) -> Any:
    """Figures as JSON holds them, with None for NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()
