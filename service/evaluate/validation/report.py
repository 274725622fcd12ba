"""A run's `metrics`, put together from its folds."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...tree import choose_classes
from ..metrics import (
    METRICS,
    NOT_POOLED,
    Totals,
    divide,
    f1,
    json_figures,
    mean_of_defined,
    of_class,
    precision,
    recall,
)
from .fold_result import FoldResult
from .jackknife import leave_out_folds

MAX_MATRIX_CELLS = 100_000
"""For the overall confusion matrix, and again for those of all folds together."""
COMMONEST_ERRORS = 10


class MetricsReport:
    """Takes folds one at a time, so that large confusion matrices do not pile up."""

    def __init__(self, classes: Sequence[str], folds: int, adjustments: Mapping[str, str]) -> None:
        self.classes, self.adjustments = list(classes), dict(adjustments)
        self.detailed = folds * len(classes) ** 2 <= MAX_MATRIX_CELLS
        self.confusion: Any = 0
        self.costs = np.empty(0)
        self.folds: list[FoldResult] = []

    def add(self, fold: FoldResult) -> None:
        self.confusion, self.costs = self.confusion + fold.confusion, fold.costs
        dropped = np.empty(0)
        fold = fold._replace(costs=dropped, bin_counts=dropped)
        self.folds.append(fold if self.detailed else fold._replace(confusion=dropped))

    def write(self) -> dict[str, Any]:
        figures = self._figures() if self.folds else {**dict.fromkeys(METRICS), "folds": []}
        notes = [{"code": code, "message": message} for code, message in self.adjustments.items()]
        return {**figures, "classes": self.classes, "adjustments": notes}

    def _figures(self) -> dict[str, Any]:
        by_fold = Totals.stack(fold.totals for fold in self.folds)
        priors = np.array([fold.prior for fold in self.folds])
        baseline = partial(_baseline, priors=priors, costs=self.costs, positive=self.folds[0].positive)
        guessed = baseline(by_fold)
        pooled = _pool(by_fold)
        if without_groups := self.folds[0].without_groups:
            left_out, guessed_left_out = without_groups, baseline(without_groups)
        else:
            left_out, guessed_left_out = leave_out_folds(by_fold), leave_out_folds(guessed)
        whole = self.confusion.size <= MAX_MATRIX_CELLS
        if not self.detailed:
            detail = "the folds' figures by class" + ("" if whole else " and the confusion matrix")
            self.adjustments["detail_left_out"] = f"With so many classes or folds, {detail} are left out."
        return {
            **_metrics(pooled),
            "leaves": float(np.mean([fold.sizes["leaves"] for fold in self.folds])),
            "depth": float(np.mean([fold.sizes["depth"] for fold in self.folds])),
            "seconds": float(np.mean([fold.seconds for fold in self.folds])),
            "baseline": _metrics(_pool(guessed)),
            "confusion_matrix": self.confusion.tolist() if whole else None,
            "commonest_errors": self._commonest_errors(),
            "by_class": self._by_class(pooled),
            "folds": self._describe_folds(by_fold),
            "folds_fingerprint": _fingerprint([fold.rows_digest for fold in self.folds]),
            "trees_fingerprint": _fingerprint([fold.tree_digest for fold in self.folds]),
            "jackknife": {**_metrics(left_out), "baseline": _metrics(guessed_left_out)},
        }

    def _describe_folds(self, by_fold: Totals) -> list[dict[str, Any]]:
        documents = _records(_metrics(by_fold))
        for document, fold in zip(documents, self.folds, strict=True):
            document.update(fold.sizes, seconds=fold.seconds)
            if self.detailed:
                document["confusion_matrix"] = fold.confusion.tolist()
                document["by_class"] = self._by_class(fold.totals)
        return documents

    def _by_class(self, totals: Totals) -> dict[str, dict[str, float | None]]:
        shares = {"precision": precision(totals), "recall": recall(totals), "f1": f1(totals)}
        figures = {name: json_figures(values) for name, values in shares.items()}
        return dict(zip(self.classes, _records(figures | {"support": totals.actual.tolist()}), strict=True))

    def _commonest_errors(self) -> list[dict[str, Any]]:
        actual, predicted = np.nonzero(self.confusion - np.diag(self.confusion.diagonal()))
        counts, names = self.confusion[actual, predicted], self.classes
        return [
            {"actual": names[actual[i]], "predicted": names[predicted[i]], "count": counts[i].item()}
            for i in np.argsort(-counts, kind="stable")[:COMMONEST_ERRORS]
        ]


def _records(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _metrics(totals: Totals) -> dict[str, Any]:
    return {name: json_figures(metric.formula(totals)) for name, metric in METRICS.items()}


def _pool(by_fold: Totals) -> Totals:
    summed = Totals(*(figures.sum(axis=0) for figures in by_fold))
    return summed._replace(**{name: mean_of_defined(getattr(by_fold, name)) for name in NOT_POOLED})


def _baseline(by_fold: Totals, priors: np.ndarray, costs: np.ndarray, positive: int | None) -> Totals:
    """The totals of always answering the class of least expected cost under the folds' `priors`.

    It is one class for all folds. Where classes are level, a fold's own commonest class is the one that its
    test rows have least of, and would be too easy to beat.
    """
    actual, known = by_fold.actual, priors.shape[1]
    rows = actual.sum(axis=1, keepdims=True)
    (answer,) = choose_classes(priors.sum(axis=0, keepdims=True), costs[:known, :known])
    answered = np.arange(actual.shape[1]) == answer
    shares = priors / priors.sum(axis=1, keepdims=True)
    squares = (shares**2).sum(axis=1)
    # Rows that all score alike have the precision of their class's share.
    prevalence = np.where((actual > 0) & (actual < rows), divide(actual, rows), np.nan)
    smoothed = (priors + 1) / (priors + 1).sum(axis=1, keepdims=True)
    return by_fold._replace(
        predicted=answered * rows,
        correct=answered * actual,
        loss=-(actual[:, :known] * np.log(smoothed)).sum(axis=1),
        squared_error=rows[:, 0] * (squares + 1) - 2 * (actual[:, :known] * shares).sum(axis=1),
        cost=actual @ costs[:, answer],
        average_precision=of_class(prevalence, positive),
        roc_auc=np.where(np.isnan(by_fold.roc_auc), np.nan, 0.5),
    )


def _fingerprint(digests: list[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
