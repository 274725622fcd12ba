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
    roc_auc: np.ndarray  # (...)

    @classmethod
    def stack(cls, parts: Iterable["Totals"]) -> "Totals":
        return cls(*map(np.array, zip(*parts, strict=True)))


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
}


def divide(top: Any, bottom: Any) -> np.ndarray:
    """NaN marks a figure that is not defined."""
    return top / np.where(bottom > 0, bottom, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    return divide(np.nansum(values, axis=-1), np.count_nonzero(~np.isnan(values), axis=-1))


def json_figures(values: Any) -> Any:
    """Figures as JSON holds them, with None for NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()
