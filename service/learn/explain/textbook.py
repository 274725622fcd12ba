"""Each attribute's textbook split, with no minimum of cases and no threshold penalty, and its scores."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...kernels import kernel
from ...table import Column, Table, Task
from ..data.matrix import encode
from ..data.samples import Samples, training_samples
from ..options import Options, columns_in_use
from ..params import BuildParams, make_params
from ..partitioner.sample_stack import SampleStack
from ..scoring.criterion import Criterion, RegressionSplit, Split
from ..scoring.registry import RAISED, call_criterion, compiled, criteria
from ..splitter.candidates import CANDIDATE, Outcome
from ..splitter.splitter import Splitter, choose_attribute, find_candidates, score_tolerance
from ..splitter.thresholds import place_threshold
from ..target import NodeSamples
from .branch_figures import class_split, figures_of, regression_split


class TextbookSplit(NamedTuple):
    column: Column
    tests: np.ndarray | float  # the code of each branch, or the threshold
    split: Split | RegressionSplit
    scores: dict[str, float]


class AttributeScorer:
    """Scores the attributes of a table on its `training` samples, or on the part of them at some node."""

    def __init__(
        self,
        table: Table,
        options: Options,
        criterion: Criterion | None = None,
        rows: np.ndarray | None = None,
    ) -> None:
        self.table, self.columns = table, columns_in_use(table, options)
        self.matrix, self.training = encode(table, self.columns), training_samples(table, options, rows)
        criterion = criterion or next(iter(criteria(table.task).values()))
        self.params = make_params(table, self.matrix, self.training, criterion, options)

    def figures(self, samples: Samples) -> Any:
        return figures_of(self.table, samples, self.params.classes)

    def builders_candidates(self, samples: Samples) -> np.ndarray:
        """As the builder sees them, under the criterion and options."""
        candidates = self._candidates(
            samples, self.figures(samples).totals, self.params._replace(exhaustive=True)
        )
        choose_attribute(self.params, candidates)
        return candidates

    def textbook_splits(self, samples: Samples) -> list[TextbookSplit]:
        params = self.params._replace(min_cases=0.0, min_side_cap=0.0, threshold_penalty=False, grouped=False)
        params = params._replace(
            best_side=False, cuts_by_gain=True, weighted=False, class_weights=np.ones(samples.classes)
        )
        figures, rows, splits = self.figures(samples), samples.rows, []
        for attribute, candidate in enumerate(self._candidates(samples, figures.totals, params)):
            column = self.columns[attribute]
            codes, size = column.codes[rows], len(column.values)
            tests: np.ndarray | float
            if column.type == "categorical":
                held = np.bincount(codes, minlength=size + 1)[:size] > 0
                tests, keys = np.flatnonzero(held), np.append(np.cumsum(held) - 1, held.sum())[codes]
                branches = len(tests)
            else:
                cut = lowest = int(codes.min())
                tests = float(column.values[lowest]) if lowest < size else 0.0
                if candidate["outcome"] == Outcome.VALID:
                    below, above = candidate[["below", "above"]].item()
                    cut, tests = place_threshold(self.matrix, params, attribute, below, above)
                branches, keys = 2, np.where(codes == size, 2, codes > cut)
            split = figures.split(keys, branches)
            splits.append(TextbookSplit(column, tests, split, _scores(split, self.table.task)))
        return splits

    def best(self, criterion: str, splits: Sequence[TextbookSplit]) -> list[str]:
        """The attributes that tie for first, among those that the criterion admits."""
        candidates = np.zeros(len(splits), CANDIDATE)
        candidates["outcome"][[each.split.branches < 2 for each in splits]] = Outcome.ONE_VALUE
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
