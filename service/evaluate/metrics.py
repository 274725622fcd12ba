"""The metrics' formulas. Classes lie along the last axis, so one call serves every fold."""

from collections.abc import Iterable
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np


class Metric(NamedTuple):
    title: str
    is_share: bool = False
    sign: int = 1
    """-1 where lower is better."""
    lowest: float = 0
    highest: float = 1


METRICS = {
    "accuracy": Metric("accuracy", is_share=True),
    "balanced_accuracy": Metric("balanced accuracy", is_share=True),
    "macro_f1": Metric("macro F1", is_share=True),
    "kappa": Metric("kappa", lowest=-1),
    "log_loss": Metric("log loss", sign=-1, highest=np.inf),
    "roc_auc": Metric("ROC AUC"),
}


def divide(top: Any, bottom: Any) -> np.ndarray:
    """NaN marks a figure that is not defined."""
    return top / np.where(bottom > 0, bottom, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    return divide(np.nansum(values, axis=-1), np.count_nonzero(~np.isnan(values), axis=-1))


def plain(values: Any) -> Any:
    """Figures as JSON holds them, with None for NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()


class Tally(NamedTuple):
    """The margins and the diagonal of a confusion matrix, each (..., classes)."""

    actual: np.ndarray
    predicted: np.ndarray
    correct: np.ndarray

    @classmethod
    def of(cls, confusion: np.ndarray) -> "Tally":
        return cls(confusion.sum(axis=1), confusion.sum(axis=0), confusion.diagonal().copy())

    def by_class(self) -> dict[str, np.ndarray]:
        return {
            "precision": divide(self.correct, self.predicted),
            "recall": divide(self.correct, self.actual),
            "f1": divide(2 * self.correct, self.actual + self.predicted),
            "support": self.actual,
        }

    def scores(self) -> dict[str, np.ndarray]:
        total, by_class = self.actual.sum(axis=-1).astype(float), self.by_class()
        accuracy = divide(self.correct.sum(axis=-1), total)
        chance = divide((self.actual * self.predicted).sum(axis=-1), total**2)
        return {
            "accuracy": accuracy,
            "balanced_accuracy": mean_of_defined(by_class["recall"]),
            "macro_f1": mean_of_defined(by_class["f1"]),
            "kappa": divide(accuracy - chance, 1 - chance),
        }


def roc_auc(
    truth: np.ndarray, own: np.ndarray, weights: np.ndarray, blocks: Iterable[tuple[np.ndarray, np.ndarray]]
) -> float:
    """One class against the rest, averaged over the classes in `truth`; NaN when there is only one.

    `own` is each row's probability of its true class. `blocks` gives all rows' probabilities, as pairs of
    (n, classes) and the n weights that share them, so that rows times classes is never held at once.
    """
    positive = np.bincount(truth, weights)
    negative = positive.sum() - positive
    # Complex numbers sort by class and then by probability, so one search serves all classes.
    keys = truth + 1j * own
    order = np.argsort(keys)
    keys, running = keys[order], np.append(0, np.cumsum(weights[order]))
    earlier_classes = np.cumsum(positive) - positive
    beaten, above_zero = np.zeros((2, len(positive)))
    for probabilities, shared in starmap(_merge_alike, blocks):
        label, row = np.nonzero(probabilities.T[: len(positive)])
        sought = label + 1j * probabilities[row, label]
        below = (running[keys.searchsorted(sought)] + running[keys.searchsorted(sought, "right")]) / 2
        beaten += np.bincount(label, (below - earlier_classes[label]) * shared[row], len(positive))
        above_zero += np.bincount(label, shared[row], len(positive))
    beaten += (positive.sum() - above_zero) * np.bincount(truth, weights * (own == 0)) / 2
    # That counted every row against each positive. Among themselves, positives win half of their pairs.
    return float(mean_of_defined(1 - divide(beaten - positive**2 / 2, positive * negative)))


def _merge_alike(probabilities: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of one leaf are alike. Where leaves hold many classes, it pays to rank each leaf once."""
    if np.count_nonzero(probabilities) < 8 * len(weights):
        return probabilities, weights
    whole_rows = probabilities.view(f"V{probabilities.strides[0]}").ravel()
    _, first, alike = np.unique(whole_rows, return_index=True, return_inverse=True)
    return probabilities[first], np.bincount(alike, weights)
