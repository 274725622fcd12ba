"""The part of a run's `metrics` that is about classes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...tree import Tree, choose_classes
from ..figures import divide, json_figures
from ..held_out import HeldOut
from ..jackknife import pool, stack
from ..report import Document, MetricsReport, TaskScores, as_records
from .curves import count_in_bins
from .metrics import CLASS_METRICS, ClassTotals, f1, of_class, precision, recall
from .scoring import error_costs, find_alike, relabel, score_tree

MAX_MATRIX_CELLS = 100_000
"""For the overall confusion matrix, and again for those of all folds together."""
COMMONEST_ERRORS = 10


class FoldDetail(NamedTuple):
    confusion: np.ndarray  # (actual, predicted)
    costs: np.ndarray  # (actual, predicted)
    prior: np.ndarray  # (the tree's classes,) weight among the training rows


class ClassReport(MetricsReport):
    """`classes` lists the trees' classes, then any that only the test rows have.

    Average precision is that of the `positive` class, if there is one.
    """

    metrics = CLASS_METRICS

    def __init__(
        self, classes: Sequence[str], positive: int | None, fold_count: int, adjustments: Mapping[str, str]
    ) -> None:
        super().__init__(fold_count, adjustments)
        self.classes, self.positive = list(classes), positive
        self.detailed = fold_count * len(classes) ** 2 <= MAX_MATRIX_CELLS
        self.confusion: Any = 0
        self.costs = np.empty(0)

    def _score(self, tree: Tree, test: HeldOut, groups: np.ndarray | None) -> TaskScores:
        classes = len(self.classes)
        truth = relabel(test.table.labels[test.rows], test.table.classes, self.classes)
        # Rows that are alike are scored as one heavier row, so a pass costs little more than the leaves.
        chosen, alike = find_alike(tree, test.cells, truth)
        merged, weights = (tree, test.cells[:, chosen], truth[chosen]), np.bincount(alike, test.weights)
        weighings = weights[None]
        if groups is not None:
            size = (groups.max() + 1) * len(chosen)
            by_group = np.bincount(groups * len(chosen) + alike, test.weights, size).reshape(-1, len(chosen))
            weighings = np.vstack([weights, by_group.sum(axis=0) - by_group])
        predicted, (totals, *others) = score_tree(*merged, weighings, classes, self.positive)
        confusion = np.bincount(truth[chosen] * classes + predicted, weights, classes**2).reshape(classes, -1)
        if test.weights is None:  # counts of rows are given as whole numbers
            confusion, totals = confusion.astype(int), totals._replace(actual=totals.actual.astype(int))
        without_groups = stack(others) if others else None
        prior = tree.nodes.counts[0] * tree.options.get("weight_unit", 1)
        detail = FoldDetail(confusion, error_costs(tree, classes), prior)
        return TaskScores(totals, without_groups, tree.labels, count_in_bins(*merged, weights), detail)

    def _keep_detail(self, detail: FoldDetail) -> FoldDetail:
        self.confusion, self.costs = self.confusion + detail.confusion, detail.costs
        dropped = np.empty(0)
        return FoldDetail(detail.confusion if self.detailed else dropped, dropped, detail.prior)

    def _baseline(self, by_part: ClassTotals) -> ClassTotals:
        """The totals of always answering the class of least expected cost under the folds' priors.

        It is one class for all folds. Where classes are level, a fold's own commonest class is the one that
        its test rows have least of, and would be too easy to beat.
        """
        priors = np.array([fold.scores.detail.prior for fold in self.folds])
        actual, known = by_part.actual, priors.shape[1]
        rows = actual.sum(axis=1, keepdims=True)
        (answer,) = choose_classes(priors.sum(axis=0, keepdims=True), self.costs[:known, :known])
        answered = np.arange(actual.shape[1]) == answer
        shares = priors / priors.sum(axis=1, keepdims=True)
        squares = (shares**2).sum(axis=1)
        # Rows that all score alike have the precision of their class's share.
        prevalence = np.where((actual > 0) & (actual < rows), divide(actual, rows), np.nan)
        smoothed = (priors + 1) / (priors + 1).sum(axis=1, keepdims=True)
        return by_part._replace(
            predicted=answered * rows,
            correct=answered * actual,
            loss=-(actual[:, :known] * np.log(smoothed)).sum(axis=1),
            squared_error=rows[:, 0] * (squares + 1) - 2 * (actual[:, :known] * shares).sum(axis=1),
            cost=actual @ self.costs[:, answer],
            average_precision=of_class(prevalence, self.positive),
            roc_auc=np.where(np.isnan(by_part.roc_auc), np.nan, 0.5),
        )

    def _details(self) -> Document:
        if not self.folds:
            return {"classes": self.classes}
        whole = self.confusion.size <= MAX_MATRIX_CELLS
        if not self.detailed:
            detail = "the folds' figures by class" + ("" if whole else " and the confusion matrix")
            self.adjustments["detail_left_out"] = f"With so many classes or folds, {detail} are left out."
        return {
            "classes": self.classes,
            "confusion_matrix": self.confusion.tolist() if whole else None,
            "commonest_errors": self._commonest_errors(),
            "by_class": self._by_class(pool(stack([fold.scores.totals for fold in self.folds]))),
        }

    def _fold_details(self, scores: TaskScores) -> Document:
        if not self.detailed:
            return {}
        return {
            "confusion_matrix": scores.detail.confusion.tolist(),
            "by_class": self._by_class(scores.totals),
        }

    def _by_class(self, totals: ClassTotals) -> dict[str, dict[str, float | None]]:
        shares = {"precision": precision(totals), "recall": recall(totals), "f1": f1(totals)}
        figures = {name: json_figures(values) for name, values in shares.items()}
        return dict(zip(self.classes, as_records(figures | {"support": totals.actual.tolist()}), strict=True))

    def _commonest_errors(self) -> list[Document]:
        actual, predicted = np.nonzero(self.confusion - np.diag(self.confusion.diagonal()))
        counts, names = self.confusion[actual, predicted], self.classes
        return [
            {"actual": names[actual[i]], "predicted": names[predicted[i]], "count": counts[i].item()}
            for i in np.argsort(-counts, kind="stable")[:COMMONEST_ERRORS]
        ]
