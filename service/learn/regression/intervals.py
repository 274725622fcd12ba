"""A regression tree's intervals, by conformal prediction: held-out rows say how wide they must be.

Each node has a spread. Trees of the same configuration show by how many of their node's spreads new rows
miss its value, and the 5th and 95th percentiles of those misses make every node's interval.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...table import Table
from ...tree import INTERVAL_DEVIATIONS, Tree, count_ends, predict_values
from ..data.samples import Samples, training_samples
from ..options import Configuration
from ..selection.inner_cv import Fit, inner_cv
from .estimates import with_real_targets

TAIL = 0.05
"""The share of rows that may lie on each side of their interval."""
ENOUGH_TESTS = 2_000
"""So many rows set the share that an interval holds to within about a point."""
MIN_SAMPLE, SAMPLE_SHARE = 20_000, 0.1
"""A larger table is calibrated on a sample, of at least so many rows and this share of them."""
BORROWED_ROWS = 12
"""A few rows say little of their own spread, so a node's variance is blended with so many of its parent's."""


def with_intervals(
    tree: Tree, table: Table, config: Configuration, rows: np.ndarray | None, fit: Fit, threads: int
) -> Tree:
    samples = training_samples(table, config.options, rows)
    targets = table.quantities[samples.rows]
    if len(targets) < 2:
        return tree

    def find_misses(train: np.ndarray, test: Samples, threads: int) -> np.ndarray:
        trained_on = training_samples(table, config.options, train)
        fold_tree = with_real_targets(fit(config, train, threads), table, trained_on)
        fold_tree = _widened(fold_tree, trained_on, -1, 1)
        value, lower, upper = predict_values(fold_tree, table.cells(fold_tree.inputs, test.rows))
        # A fold whose rows are all equal has no spread of its own.
        spread = np.where(upper > lower, np.maximum(upper - value, value - lower), targets.std() or 1)
        return np.array([(table.quantities[test.rows] - value) / spread, test.weights])

    sample = samples.subsample(max(MIN_SAMPLE, int(SAMPLE_SHARE * len(targets))))
    enough = min(ENOUGH_TESTS, len(targets))
    misses, weights = np.hstack(inner_cv(table, sample, find_misses, threads, enough))
    low, high = np.quantile(misses, [TAIL, 1 - TAIL], weights=weights, method="inverted_cdf")
    tree = _widened(with_real_targets(tree, table, samples), samples, min(low, 0), max(high, 0))
    return _with_limits(tree, table, samples)


def _widened(tree: Tree, samples: Samples, low: float, high: float) -> Tree:
    """The tree with intervals from `low` to `high` times each node's spread around its value."""
    assert tree.estimates
    value, variances = tree.estimates.value, tree.impurities.copy()
    borrowed = BORROWED_ROWS * samples.weights.mean()
    for start, end in pairwise(tree.levels[1:]):
        trust = tree.weights[start:end] / (tree.weights[start:end] + borrowed)
        variances[start:end] = trust * variances[start:end] + (1 - trust) * variances[tree.parents[start:end]]
    # Where shrinkage or smoothing has moved a value away from its rows, that distance is part of their miss.
    spread = INTERVAL_DEVIATIONS * np.sqrt(variances + (value - tree.estimates.mean) ** 2)
    lower, upper = value + low * spread, value + high * spread
    return replace(tree, estimates=tree.estimates._replace(lower=lower, upper=upper))


def _with_limits(tree: Tree, table: Table, samples: Samples) -> Tree:
    """Intervals keep to the targets' side of 0, and reach the least or greatest target where rows pile up.

    A spread cannot tell of such a pile, and a leaf's interval could stop just short of all its zeros.
    """
    assert tree.estimates
    targets = table.quantities[samples.rows]
    least, greatest = targets.min(), targets.max()

    def piles_up_at(target: float) -> np.ndarray:
        pile = samples.where(targets == target)
        reaching = count_ends(tree, table.cells(tree.inputs, pile.rows), pile.labels, pile.weights)[1]
        return reaching[:, 0] > TAIL * tree.weights

    lower = np.minimum(tree.estimates.lower, np.where(piles_up_at(least), least, np.inf))
    upper = np.maximum(tree.estimates.upper, np.where(piles_up_at(greatest), greatest, -np.inf))
    side = 0.0 if least >= 0 else -np.inf, 0.0 if greatest <= 0 else np.inf
    return replace(tree, estimates=tree.estimates._replace(lower=lower.clip(*side), upper=upper.clip(*side)))
