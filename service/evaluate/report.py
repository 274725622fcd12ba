"""A run's `metrics`, put together from its folds. Each task has a subclass of `MetricsReport`."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..tree import Tree
from .figures import Metric, json_figures
from .held_out import HeldOut
from .jackknife import Totals, assign_groups, leave_out_parts, pool, stack

Document = dict[str, Any]


class TaskScores(NamedTuple):
    """What a task finds when one tree is tested on one set of rows."""

    totals: Totals
    without_groups: Totals | None  # only for a run's only fold
    answers: np.ndarray  # by node, equal in trees that answer alike
    for_curves: np.ndarray
    detail: Any = None  # whatever else the task's report needs


class FoldResult(NamedTuple):
    scores: TaskScores
    sizes: dict[str, int]
    seconds: float | None  # to build the tree
    rows_digest: bytes
    tree_digest: bytes


class MetricsReport(ABC):
    """Any thread may `score` a fold. One thread then adds them in order, and writes the report."""

    metrics: Mapping[str, Metric]

    def __init__(self, fold_count: int, adjustments: Mapping[str, str]) -> None:
        self.fold_count, self.adjustments = fold_count, dict(adjustments)
        self.folds: list[FoldResult] = []

    @abstractmethod
    def _score(self, tree: Tree, test: HeldOut, groups: np.ndarray | None) -> TaskScores:
        """`groups` has each row's group for the jackknife, if this is the only fold."""

    @abstractmethod
    def _baseline(self, by_part: Totals) -> Totals:
        """The totals of giving every row one answer."""

    def _details(self) -> Document:
        """The fields that only this task has."""
        return {}

    def _fold_details(self, scores: TaskScores) -> Document:
        return {}

    def _keep_detail(self, detail: Any) -> Any:
        """What to keep of a fold's detail until the report is written."""
        return detail

    def score(
        self, tree: Tree, seconds: float | None, train_rows: int, test: HeldOut, units: np.ndarray
    ) -> FoldResult:
        """`units` numbers the test rows, with one number for each group under `group_by`."""
        scores = self._score(tree, test, assign_groups(units) if self.fold_count == 1 else None)
        rows = {"train_rows": train_rows, "test_rows": len(test.rows)}
        return FoldResult(
            scores=scores,
            sizes={**rows, "leaves": tree.leaves, "depth": tree.depth},
            seconds=seconds,
            rows_digest=hashlib.sha256(test.rows.astype("<u4").data).digest(),
            tree_digest=_digest(tree, scores.answers),
        )

    def add(self, fold: FoldResult) -> None:
        """The large arrays are dropped, so that they do not pile up."""
        dropped, detail = np.empty(0), self._keep_detail(fold.scores.detail)
        scores = fold.scores._replace(answers=dropped, for_curves=dropped, detail=detail)
        self.folds.append(fold._replace(scores=scores))

    def write(self) -> Document:
        figures = self._figures() if self.folds else {**dict.fromkeys(self.metrics), "folds": []}
        details = self._details()
        notes = [{"code": code, "message": message} for code, message in self.adjustments.items()]
        return {**figures, **details, "adjustments": notes}

    def _figures(self) -> Document:
        by_fold = stack([fold.scores.totals for fold in self.folds])
        guessed = self._baseline(by_fold)
        if without_groups := self.folds[0].scores.without_groups:
            left_out, guessed_left_out = without_groups, self._baseline(without_groups)
        else:
            left_out, guessed_left_out = leave_out_parts(by_fold), leave_out_parts(guessed)
        seconds = [fold.seconds for fold in self.folds if fold.seconds is not None]
        return {
            **self._apply(pool(by_fold)),
            "leaves": float(np.mean([fold.sizes["leaves"] for fold in self.folds])),
            "depth": float(np.mean([fold.sizes["depth"] for fold in self.folds])),
            "seconds": float(np.mean(seconds)) if seconds else None,
            "baseline": self._apply(pool(guessed)),
            "folds": [
                {**figures, **fold.sizes, "seconds": fold.seconds, **self._fold_details(fold.scores)}
                for figures, fold in zip(as_records(self._apply(by_fold)), self.folds, strict=True)
            ],
            "folds_fingerprint": _fingerprint([fold.rows_digest for fold in self.folds]),
            "trees_fingerprint": _fingerprint([fold.tree_digest for fold in self.folds]),
            "jackknife": {**self._apply(left_out), "baseline": self._apply(guessed_left_out)},
        }

    def _apply(self, totals: Totals) -> Document:
        return {name: json_figures(metric.formula(totals)) for name, metric in self.metrics.items()}


def as_records(columns: Mapping[str, Sequence[Any]]) -> list[Document]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _digest(tree: Tree, answers: np.ndarray) -> bytes:
    """The same for trees that make the same tests and give the same answers, whatever scored them."""
    nodes = tree.nodes
    digest = hashlib.sha256(repr([attribute.name for attribute in tree.inputs]).encode())
    routes = nodes.route_category, nodes.route_child
    for part in (nodes.attribute, nodes.threshold, nodes.missing_child, *routes, answers):
        digest.update(part.tobytes())
    return digest.digest()


def _fingerprint(digests: list[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
