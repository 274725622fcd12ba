"""A regression tree's intervals, by conformal prediction: held-out rows say how wide they must be.

Each node has a spread. Trees of the same configuration show by how many of their node's spreads new rows
miss its value, and the 5th and 95th percentiles of those misses make every node's interval.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...table import Table
from ...tree import INTERVAL_DEVIATIONS, Tree, predict_values
from ..data.samples import Samples, training_samples
from ..options import Configuration
from ..selection.inner_cv import Fit, inner_cv
from .estimates import with_true_figures

PERCENTILES = (5, 95)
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
    bounds = 0.0 if targets.min() >= 0 else -np.inf, 0.0 if targets.max() <= 0 else np.inf
    if len(targets) < 2:
        return tree

    def finished(tree: Tree, rows: np.ndarray | None) -> Tree:
        if not config.options.smoothing:
            return tree
        return with_true_figures(tree, table, training_samples(table, config.options, rows))

    def find_misses(train: np.ndarray, test: Samples, threads: int) -> np.ndarray:
        fold_tree = _widened(finished(fit(config, train, threads), train), -1, 1, (-np.inf, np.inf))
        value, lower, upper = predict_values(fold_tree, table.cells(fold_tree.inputs, test.rows))
        # A fold whose rows are all equal has no spread of its own.
        spread = np.where(upper > lower, np.maximum(upper - value, value - lower), targets.std() or 1)
        return np.array([(table.quantities[test.rows] - value) / spread, test.weights])

    sample = samples.subsample(max(MIN_SAMPLE, int(SAMPLE_SHARE * len(targets))))
    enough = min(ENOUGH_TESTS, len(targets))
    misses, weights = np.hstack(inner_cv(table, sample, find_misses, threads, enough))
    low, high = np.percentile(misses, PERCENTILES, weights=weights, method="inverted_cdf")
    return _widened(finished(tree, rows), min(low, 0), max(high, 0), bounds)


def _widened(tree: Tree, low: float, high: float, bounds: tuple[float, float]) -> Tree:
    """The tree with intervals from `low` to `high` times each node's spread around its value."""
    assert tree.estimates
    value, variances = tree.estimates.value, tree.impurities.copy()
    for start, end in pairwise(tree.levels[1:]):
        trust = tree.weights[start:end] / (tree.weights[start:end] + BORROWED_ROWS)
        variances[start:end] = trust * variances[start:end] + (1 - trust) * variances[tree.parents[start:end]]
    # Where shrinkage or smoothing has moved a value away from its rows, that distance is part of their miss.
    spread = INTERVAL_DEVIATIONS * np.sqrt(variances + (value - tree.estimates.mean) ** 2)
    lower, upper = (np.clip(value + factor * spread, *bounds) for factor in (low, high))
    return replace(tree, estimates=tree.estimates._replace(lower=lower, upper=upper))
