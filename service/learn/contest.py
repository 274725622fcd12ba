"""Cross-validation inside the training rows, to choose among ways of building a tree."""

import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..table import Table
from ..tree import Tree, predict
from .folds import deal_folds
from .rules import Rows

FOLDS, REPEATS = 5, 2
ENOUGH_TESTS = 8_000
"""No further fold is built once so many rows have been tested, so a large table needs just one."""
SIZE_COST = 0.0005
"""The merit that a tree must gain to be worth twice the leaves."""

Builder = Callable[[np.ndarray], Iterable[Tree]]


@dataclass(frozen=True)
class Results:
    """One figure for each entrant. The first entrant is the favourite."""

    accuracy: np.ndarray
    brier: np.ndarray
    leaves: np.ndarray
    lead: np.ndarray  # in merit over the favourite; merit is the mean of accuracy and minus the Brier score
    doubt: np.ndarray  # the standard error of that lead
    folds: int
    rows: int

    @property
    def best(self) -> int:
        """The most accurate for its size, where none is the favourite."""
        return int(np.argmax(self.accuracy - SIZE_COST * np.log2(self.leaves)))

    @property
    def winner(self) -> int:
        """The best of many noisy figures flatters, so a lead counts only beyond its standard error."""
        return int(np.argmax(self.lead - self.doubt - SIZE_COST * np.log2(self.leaves)))


def hold_contest(table: Table, training: Rows, builders: Sequence[Builder], threads: int) -> Results | None:
    """Each tree that each builder gives is an entrant. None if there is no row to spare."""
    rows, labels, weights = training.rows, training.labels, training.weights
    if len(rows) < 2:
        return None
    random, folds = np.random.default_rng(0), min(FOLDS, len(rows))
    wanted = min(folds * REPEATS, math.ceil(ENOUGH_TESTS * folds / len(rows)))
    deals = [deal_folds(labels, folds, random) for _ in range(math.ceil(wanted / folds))]
    tests = [deal == fold for deal in deals for fold in range(folds)][:wanted]

    def play(game: tuple[np.ndarray, Builder]) -> list[tuple[np.ndarray, np.ndarray, int]]:
        test, build = game
        return [(*_judge(tree, table, rows[test]), tree.leaves) for tree in build(rows[~test])]

    with ThreadPoolExecutor(threads) as pool:
        games = (pool.map if threads > 1 else map)(play, product(tests, builders))
        played = [[outcome for _ in builders for outcome in next(games)] for _ in tests]
    times_tested = np.sum(tests, axis=0)
    totals = np.zeros((len(played[0]), 2, len(rows)))
    for test, outcomes in zip(tests, played, strict=True):
        totals[:, :, test] += [outcome[:2] for outcome in outcomes]
    tested = times_tested > 0
    hits, briers = (totals[:, :, tested] / times_tested[tested]).swapaxes(0, 1)
    shares = weights[tested] / weights[tested].sum()
    leads = (hits - briers - (hits - briers)[0]) / 2
    return Results(
        accuracy=hits @ shares,
        brier=briers @ shares,
        leaves=np.mean([[leaves for *_, leaves in outcomes] for outcomes in played], axis=0),
        lead=leads @ shares,
        doubt=np.sqrt((leads - (leads @ shares)[:, None]) ** 2 @ shares**2),
        folds=len(tests),
        rows=len(rows),
    )


def _judge(tree: Tree, table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each row gets its class, and its Brier score."""
    labels, probabilities = predict(tree, table.cells(tree.inputs, rows), smooth=True)
    probabilities[np.arange(len(rows)), table.labels[rows]] -= 1
    return labels == table.labels[rows], np.einsum("ij,ij->i", probabilities, probabilities)
