"""Each attribute's textbook split, with no minimum of cases and no threshold penalty, and its scores."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ... import memory
from ...kernels import kernel
from ...table import Column, Table, Task
from ..data.matrix import MIN_BINS, encode
from ..data.samples import Samples, training_samples
from ..options import Options, columns_in_use
from ..params import BuildParams, make_params
from ..partitioner.sample_stack import SampleStack
from ..regression.smoothing import Smoother
from ..scoring.criterion import Criterion, RegressionSplit, Split
from ..scoring.registry import RAISED, call_criterion, compiled, criteria
from ..splitter.candidates import CANDIDATE, Outcome
from ..splitter.splitter import Splitter, choose_attribute, find_candidates, score_tolerance
from ..splitter.thresholds import place_threshold
from ..target import NodeSamples
from .branch_figures import class_split, figures_of, regression_split

MAX_BRANCHES = 1000
"""An attribute with more values than this lists only its heaviest; its figures still cover them all."""
_BYTES_PER_SHOWN_FIGURE = 56
"""In an array, then as a Python object, then as JSON."""
_COLUMNS_FOR_SMOOTHING = 16
"""Smoothing holds every column as doubles, and about so many more."""


class TextbookSplit(NamedTuple):
    """`tests` and `split` have only the branches that are listed."""

    column: Column
    tests: np.ndarray | float  # the code of each branch, or the threshold
    split: Split | RegressionSplit
    scores: dict[str, float]
    weights: np.ndarray  # of all branches


class AttributeScorer:
    """Scores the attributes of a table on its `training` samples, or on the part of them at some node."""

    def __init__(
        self,
        table: Table,
        options: Options,
        criterion: Criterion | None = None,
        rows: np.ndarray | None = None,
    ) -> None:
        self.table, self.options = table, options
        self.columns = columns_in_use(table, options)
        memory.charge(_encoded_bytes(table, self.columns))
        self.matrix, self.training = encode(table, self.columns), training_samples(table, options, rows)
        criterion = criterion or next(iter(criteria(table.task).values()))
        self.params = make_params(table, self.matrix, self.training, criterion, options)

    def figures(self, samples: Samples) -> Any:
        return figures_of(self.table, samples, self.params.classes)

    def builders_candidates(self, samples: Samples) -> np.ndarray:
        """As the builder sees them, under the criterion and options."""
        table, params = self.table, self.params._replace(exhaustive=True)
        if self.options.smoothing:
            smoother = Smoother(table, self.matrix, [column.attribute for column in self.columns])
            with memory.charged(8 * table.rows * (len(self.columns) + _COLUMNS_FOR_SMOOTHING)):
                table = smoother.smooth(self.training, self.options, lambda _: None)
            params = params._replace(quantities=table.quantities)
        totals = figures_of(table, samples, params.classes).totals
        with memory.charged(self._histogram_bytes(samples)):
            candidates = self._candidates(samples, totals, params)
        choose_attribute(self.params, candidates)
        return candidates

    def textbook_splits(self, samples: Samples) -> list[TextbookSplit]:
        params = self.params._replace(min_cases=0.0, min_side_cap=0.0, threshold_penalty=False, grouped=False)
        params = params._replace(
            best_side=False, cuts_by_gain=True, weighted=False, class_weights=np.ones(samples.classes)
        )
        figures, rows = self.figures(samples), samples.rows
        shown = sum(min(self._most_branches(column, samples), MAX_BRANCHES) for column in self.columns)
        memory.charge(_BYTES_PER_SHOWN_FIGURE * shown * (params.width + 16))

        def split_of(attribute: int, candidate: np.void) -> TextbookSplit:
            column = self.columns[attribute]
            codes, size = column.codes[rows], len(column.values)
            if column.type == "categorical":
                held = np.bincount(codes, minlength=size + 1)[:size] > 0
                keys = np.append(np.cumsum(held) - 1, held.sum())[codes]
                return self._scored(column, np.flatnonzero(held), figures.split(keys, held.sum()), figures)
            cut = int(codes.min())
            threshold = float(column.values[cut]) if cut < size else 0.0
            if candidate["outcome"] == Outcome.VALID:
                below, above = candidate[["below", "above"]].item()
                cut, threshold = place_threshold(self.matrix, params, attribute, below, above)
            keys = np.where(codes == size, 2, codes > cut)
            return self._scored(column, threshold, figures.split(keys, 2), figures)

        with memory.charged(self._histogram_bytes(samples)):
            candidates = self._candidates(samples, figures.totals, params)
            return [split_of(attribute, candidate) for attribute, candidate in enumerate(candidates)]

    def _scored(self, column: Column, tests: np.ndarray | float, split: Any, figures: Any) -> TextbookSplit:
        """Only one attribute at a time has all its counts in memory."""
        weights = figures.branch_weights(split)
        shown = np.sort(np.argsort(-weights, kind="stable")[:MAX_BRANCHES])
        tests = tests[shown] if isinstance(tests, np.ndarray) else tests
        scores = _scores(split, self.table.task)
        return TextbookSplit(column, tests, figures.keeping(split, shown), scores, weights)

    def _most_branches(self, column: Column, samples: Samples) -> int:
        return min(len(column.values), len(samples.packed)) if column.type == "categorical" else 2

    def _histogram_bytes(self, samples: Samples) -> int:
        """A criterion is given every branch's totals, so this grows with categories times classes."""
        branches = max((self._most_branches(column, samples) for column in self.columns), default=0)
        return 8 * branches * (self.params.width + 8)

    def best(self, criterion: str, splits: Sequence[TextbookSplit]) -> list[str]:
        """The attributes that tie for first, among those that the criterion admits."""
        candidates = np.zeros(len(splits), CANDIDATE)
        candidates["outcome"][[len(each.weights) < 2 for each in splits]] = Outcome.ONE_VALUE
        candidates["gain"] = [each.split.gain for each in splits]
        candidates["score"] = scores = np.array([each.scores[criterion] for each in splits])
        choose_attribute(self.params._replace(admits=int(criteria()[criterion].admits)), candidates)
        admitted = (candidates["outcome"] == Outcome.VALID) & (scores > self.params.tolerance)
        best = scores.max(where=admitted, initial=0)
        first = admitted & (scores > best - score_tolerance(self.params.tolerance, best))
        return [self.columns[index].name for index in np.flatnonzero(first)]

    def _candidates(self, samples: Samples, totals: np.ndarray, params: BuildParams) -> np.ndarray:
        splitter = Splitter.of(self.matrix, len(samples.packed), params.width)
        entries = SampleStack.presorted(self.matrix, samples, threads=2).entries
        node = NodeSamples(samples.packed, samples.weights, (samples.weights == 1).all(), entries, start=0)
        find_candidates(self.matrix, params, node, totals, splitter)
        return splitter.candidates[:-1]


def _encoded_bytes(table: Table, columns: Sequence[Column]) -> int:
    """Of the training matrix, the sorted entries and the samples."""
    per_row = 100 + sum(4 if len(column.values) <= MIN_BINS else 13 for column in columns)
    return table.rows * per_row + 9 * sum(len(column.values) for column in columns)


def score_attributes(table: Table, rows: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """For each criterion, the score of each attribute."""
    scorer = AttributeScorer(table, Options(), rows=rows)
    splits = scorer.textbook_splits(scorer.training)
    return {name: np.array([each.scores[name] for each in splits]) for name in criteria(table.task)}


def score_split(counts: np.ndarray) -> dict[str, float]:
    """Each criterion's score for a (branches, classes) table."""
    counts = np.asarray(counts, np.float64)
    return _scores(class_split(counts, counts.sum(axis=0), counts.shape[1]), "classification")


def score_moments(moments: np.ndarray) -> dict[str, float]:
    """Each regression criterion's score for the (branches, 3) moments of a `RegressionSplit`."""
    return _scores(regression_split(moments, moments.sum(axis=0)), "regression")


def _scores(split: Split | RegressionSplit, task: Task) -> dict[str, float]:
    if split.branches < 2:
        return dict.fromkeys(criteria(task), 0.0)
    scores = {name: _score(compiled(each).address, split) for name, each in criteria(task).items()}
    return {name: score if RAISED < score < inf else 0.0 for name, score in scores.items()}


@kernel
def _score(address: int, split: Split | RegressionSplit) -> float:
    return call_criterion(address, split)
