"""Each attribute's textbook split, with no minimum of cases and no threshold penalty, and its scores."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ...kernels import kernel
from ...table import Column, Table
from ...tree import TOLERANCE, entropy
from ..data.matrix import encode
from ..data.samples import Samples, training_samples
from ..options import Options, columns_in_use
from ..params import BuildParams, make_params
from ..partitioner.sample_stack import SampleStack
from ..scoring.built_in import information_gain
from ..scoring.criterion import Criterion, Split
from ..scoring.registry import RAISED, call_criterion, compiled, criteria
from ..splitter.candidates import CANDIDATE, Outcome
from ..splitter.splitter import NodeSamples, Splitter, choose_attribute, find_candidates
from ..splitter.thresholds import place_threshold


class TextbookSplit(NamedTuple):
    column: Column
    tests: np.ndarray | float  # the code of each branch, or the threshold
    split: Split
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
        self.columns = columns_in_use(table, options)
        self.matrix, self.training = encode(table, self.columns), training_samples(table, options, rows)
        self.params = make_params(self.matrix, self.training, criterion or information_gain, options)

    def builders_candidates(self, samples: Samples) -> np.ndarray:
        """As the builder sees them, under the criterion and options."""
        candidates = self._candidates(samples, self.params._replace(exhaustive=True))
        choose_attribute(self.params, candidates)
        return candidates

    def textbook_splits(self, samples: Samples) -> list[TextbookSplit]:
        params = self.params._replace(min_cases=0.0, min_side_cap=0.0, threshold_penalty=False, grouped=False)
        params = params._replace(
            best_side=False, cuts_by_gain=True, weighted=False, class_weights=np.ones(samples.classes)
        )
        totals, labels, rows, classes = samples.totals(), samples.labels, samples.rows, samples.classes
        splits = []
        for attribute, candidate in enumerate(self._candidates(samples, params)):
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
            counts = np.bincount(keys * classes + labels, samples.weights, (branches + 1) * classes)
            split = _split(counts.reshape(-1, classes)[:-1], totals, params.classes)
            splits.append(TextbookSplit(column, tests, split, _scores(split)))
        return splits

    def best(self, criterion: str, splits: Sequence[TextbookSplit]) -> list[str]:
        """The attributes that tie for first, among those that the criterion admits."""
        candidates = np.zeros(len(splits), CANDIDATE)
        candidates["outcome"][[len(each.split.counts) < 2 for each in splits]] = Outcome.ONE_VALUE
        candidates["gain"] = [each.split.gain for each in splits]
        candidates["score"] = scores = np.array([each.scores[criterion] for each in splits])
        choose_attribute(self.params._replace(admits=int(criteria()[criterion].admits)), candidates)
        admitted = (candidates["outcome"] == Outcome.VALID) & (scores > TOLERANCE)
        first = admitted & (scores > scores.max(where=admitted, initial=0) - TOLERANCE)
        return [self.columns[index].name for index in np.flatnonzero(first)]

    def _candidates(self, samples: Samples, params: BuildParams) -> np.ndarray:
        splitter = Splitter.of(self.matrix, len(samples.packed), samples.classes)
        entries = SampleStack.presorted(self.matrix, samples, threads=2).entries
        node = NodeSamples(samples.packed, samples.weights, (samples.weights == 1).all(), entries, start=0)
        find_candidates(self.matrix, params, node, samples.totals(), splitter)
        return splitter.candidates[:-1]


def score_attributes(table: Table, rows: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """For each criterion, the score of each attribute."""
    scorer = AttributeScorer(table, Options(), rows=rows)
    splits = scorer.textbook_splits(scorer.training)
    return {name: np.array([each.scores[name] for each in splits]) for name in criteria()}


def score_split(counts: np.ndarray) -> dict[str, float]:
    """Each criterion's score for a (branches, classes) table."""
    counts = np.asarray(counts, np.float64)
    return _scores(_split(counts, counts.sum(axis=0), counts.shape[1]))


def _split(counts: np.ndarray, totals: np.ndarray, classes: int) -> Split:
    counts = counts[counts.any(axis=1)]
    weight, branches = float(totals.sum()), counts.sum(axis=1)
    gain = float(branches.sum() * entropy(counts.sum(axis=0)) - branches @ entropy(counts)) / weight
    spread = float(entropy(np.append(branches, weight - branches.sum())))
    return Split(counts, weight, float(entropy(totals)), gain if gain > 1e-12 else 0.0, 0.0, spread, classes)


def _scores(split: Split) -> dict[str, float]:
    if len(split.counts) < 2:
        return dict.fromkeys(criteria(), 0.0)
    scores = {name: _score(compiled(each).address, split) for name, each in criteria().items()}
    return {name: score if RAISED < score < inf else 0.0 for name, score in scores.items()}


@kernel
def _score(address: int, split: Split) -> float:
    return call_criterion(address, split)
