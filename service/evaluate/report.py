"""A run's `metrics`, put together from its folds."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..tree import choose_classes
from .metrics import METRICS, Tally, divide, mean_of_defined, plain
from .scoring import Score

MAX_MATRIX_CELLS = 100_000
"""For the overall confusion matrix, and again for those of all folds together."""
COMMONEST_ERRORS = 10


class Fold(NamedTuple):
    score: Score
    prior: np.ndarray  # (the tree's classes,) weight among the training rows
    sizes: dict[str, int]
    seconds: float
    rows_digest: bytes
    tree_digest: bytes


class Report:
    """Takes folds one at a time, so that large confusion matrices do not pile up."""

    def __init__(self, classes: Sequence[str], expected: int, adjustments: Mapping[str, str]) -> None:
        self.classes, self.expected, self.adjustments = list(classes), expected, dict(adjustments)
        self.detailed = expected * len(classes) ** 2 <= MAX_MATRIX_CELLS
        self.confusion: Any = 0
        self.folds: list[Fold] = []
        self.tallies: list[Tally] = []

    def add(self, fold: Fold) -> None:
        self.confusion = self.confusion + fold.score.confusion
        self.tallies.append(Tally.of(fold.score.confusion))
        self.folds.append(
            fold if self.detailed else fold._replace(score=fold.score._replace(confusion=np.empty(0)))
        )

    def write(self) -> dict[str, Any]:
        figures = self._figures() if self.folds else {**dict.fromkeys(METRICS), "folds": []}
        notes = [{"code": code, "message": message} for code, message in self.adjustments.items()]
        return {**figures, "classes": self.classes, "adjustments": notes}

    def _figures(self) -> dict[str, Any]:
        tally, pooled = Tally(*np.array(self.tallies).swapaxes(0, 1)), Tally.of(self.confusion)
        priors = np.array([fold.prior for fold in self.folds])
        scored = tally.actual[:, : priors.shape[1]].sum(axis=1)
        loss, auc = np.array([(fold.score.loss, fold.score.roc_auc) for fold in self.folds]).T
        by_fold = {**tally.scores(), "log_loss": divide(loss, scored), "roc_auc": auc}
        # Different trees' probabilities do not rank against each other, so AUC alone is not pooled.
        overall = {
            **pooled.scores(),
            "log_loss": divide(loss.sum(), scored.sum()),
            "roc_auc": mean_of_defined(auc),
        }
        whole = self.confusion.size <= MAX_MATRIX_CELLS
        if not self.detailed:
            left_out = "the folds' figures by class" + ("" if whole else " and the confusion matrix")
            self.adjustments["detail_left_out"] = f"With so many classes or folds, {left_out} are left out."
        return {
            **{name: plain(value) for name, value in overall.items()},
            **{
                size: float(np.mean([fold.sizes[size] for fold in self.folds]))
                for size in ("leaves", "depth")
            },
            "seconds": float(np.mean([fold.seconds for fold in self.folds])),
            "baseline": _baseline(tally.actual, priors, auc),
            "confusion_matrix": self.confusion.tolist() if whole else None,
            "commonest_errors": self._commonest_errors(),
            "by_class": self._by_class(Tally(*np.array(pooled)[:, None]))[0],
            "folds": self._folds(by_fold, tally),
            "folds_fingerprint": _fingerprint([fold.rows_digest for fold in self.folds]),
            "trees_fingerprint": _fingerprint([fold.tree_digest for fold in self.folds]),
        }

    def _folds(self, scores: Mapping[str, np.ndarray], tally: Tally) -> list[dict[str, Any]]:
        documents = [
            {**dict(zip(scores, values, strict=True)), **fold.sizes, "seconds": fold.seconds}
            for fold, values in zip(self.folds, plain(np.array(list(scores.values())).T), strict=True)
        ]
        if self.detailed:
            for document, fold, by_class in zip(documents, self.folds, self._by_class(tally), strict=True):
                document.update(confusion_matrix=fold.score.confusion.tolist(), by_class=by_class)
        return documents

    def _by_class(self, tally: Tally) -> list[dict[str, dict[str, float | None]]]:
        figures = tally.by_class()
        return [
            {
                label: dict(zip(figures, values, strict=True))
                for label, *values in zip(self.classes, *fold, strict=True)
            }
            for fold in zip(*map(plain, figures.values()), strict=True)
        ]

    def _commonest_errors(self) -> list[dict[str, Any]]:
        actual, predicted = np.nonzero(self.confusion - np.diag(self.confusion.diagonal()))
        counts = self.confusion[actual, predicted]
        return [
            {
                "actual": self.classes[actual[i]],
                "predicted": self.classes[predicted[i]],
                "count": counts[i].item(),
            }
            for i in np.argsort(-counts, kind="stable")[:COMMONEST_ERRORS]
        ]


def _baseline(actual: np.ndarray, priors: np.ndarray, auc: np.ndarray) -> dict[str, float | None]:
    """The mean over folds of a one-leaf tree, which always answers the commonest training class."""
    answered = np.arange(actual.shape[1]) == choose_classes(priors)[:, None]
    tally = Tally(actual, answered * actual.sum(axis=1, keepdims=True), answered * actual)
    known, smoothed = actual[:, : priors.shape[1]], (priors + 1) / (priors + 1).sum(axis=1, keepdims=True)
    scores = {
        **tally.scores(),
        "log_loss": divide(-(known * np.log(smoothed)).sum(axis=1), known.sum(axis=1)),
        "roc_auc": np.where(np.isnan(auc), np.nan, 0.5),
    }
    return {name: plain(mean_of_defined(values)) for name, values in scores.items()}


def _fingerprint(digests: list[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
