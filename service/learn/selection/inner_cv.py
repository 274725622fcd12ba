"""Cross-validation inside the training rows, to choose among candidate ways of building a tree."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ...table import Table
from ...tree import Tree, predict
from ..data.samples import Samples
from .folds import map_folds, stratified_folds

FOLDS, REPEATS = 5, 2
ENOUGH_TESTS = 8_000
"""No further fold is built once so many rows have been tested, so a large table needs just one."""
SIZE_COST = 0.0005
"""The merit that a tree must gain to be worth twice the leaves."""

FitCandidates = Callable[[np.ndarray, int], Iterable[Tree]]
"""Given rows and a number of threads, a tree for each candidate."""


@dataclass(frozen=True)
class CandidateScores:
    """One figure for each candidate. Merit is (accuracy − Brier score) / 2."""

    accuracy: np.ndarray
    brier: np.ndarray
    leaves: np.ndarray
    lead: np.ndarray  # in merit, over the first candidate
    standard_error: np.ndarray  # of that lead
    folds: int
    rows: int

    @property
    def most_accurate(self) -> int:
        """The most accurate for its size."""
        return int(np.argmax(self.accuracy - SIZE_COST * np.log2(self.leaves)))

    @property
    def winner(self) -> int:
        """The best of many noisy figures flatters, so a lead counts only beyond its standard error."""
        return int(np.argmax(self.lead - self.standard_error - SIZE_COST * np.log2(self.leaves)))


def inner_cv(table: Table, samples: Samples, fit: FitCandidates, threads: int) -> CandidateScores | None:
    """None if there is no row to spare."""
    rows = samples.rows
    if len(rows) < 2:
        return None

    def score_fold(train: np.ndarray, test: np.ndarray, threads: int) -> list[tuple[np.ndarray, int]]:
        return [(_score_rows(tree, table, rows[test]), tree.leaves) for tree in fit(rows[train], threads)]

    masks = _test_masks(samples.labels)
    by_fold = list(map_folds(score_fold, masks, threads))
    sums = np.zeros((len(by_fold[0]), 2, len(rows)))
    for mask, candidates in zip(masks, by_fold, strict=True):
        sums[:, :, mask] += [scores for scores, _ in candidates]
    times_tested = np.sum(masks, axis=0)
    tested = times_tested > 0
    hits, briers = (sums[:, :, tested] / times_tested[tested]).swapaxes(0, 1)
    shares = samples.weights[tested] / samples.weights[tested].sum()
    leads = (hits - briers - (hits - briers)[0]) / 2
    return CandidateScores(
        accuracy=hits @ shares,
        brier=briers @ shares,
        leaves=np.mean([[leaves for _, leaves in candidates] for candidates in by_fold], axis=0),
        lead=leads @ shares,
        standard_error=np.sqrt((leads - (leads @ shares)[:, None]) ** 2 @ shares**2),
        folds=len(masks),
        rows=len(rows),
    )


def _test_masks(labels: np.ndarray) -> list[np.ndarray]:
    random, folds = np.random.default_rng(0), min(FOLDS, len(labels))
    wanted = min(folds * REPEATS, math.ceil(ENOUGH_TESTS * folds / len(labels)))
    repeats = [stratified_folds(labels, folds, random) for _ in range(math.ceil(wanted / folds))]
    return [fold_of_row == fold for fold_of_row in repeats for fold in range(folds)][:wanted]


def _score_rows(tree: Tree, table: Table, rows: np.ndarray) -> np.ndarray:
    """(2, rows): whether each row gets its class, and its Brier score."""
    labels, probabilities = predict(tree, table.cells(tree.inputs, rows), smooth=True)
    probabilities[np.arange(len(rows)), table.labels[rows]] -= 1
    return np.array([labels == table.labels[rows], np.einsum("ij,ij->i", probabilities, probabilities)])
