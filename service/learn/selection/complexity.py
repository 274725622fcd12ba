"""Choosing the strength of cost-complexity pruning, where the request leaves it open."""

from dataclasses import replace

import numpy as np

from ...table import Table
from ..data.samples import Samples, training_samples
from ..options import Configuration
from ..pruning.losses import loss_of
from ..pruning.post_pruning import post_prune
from .inner_cv import Fit, inner_cv

ERRORS_PER_DOUBLING = 0.0005
"""The error rate, or share of the variance, that twice the leaves must save."""


def choose_complexity(
    table: Table, config: Configuration, rows: np.ndarray | None, fit: Fit, threads: int
) -> float:
    criterion, options = config.criterion, replace(config.options, costs=None, shrinkage=0)
    samples = training_samples(table, options, rows)
    # From a quarter of the rows a leaf, down to half a row.
    complexities = np.geomspace(0.25, min(0.5 / len(samples.packed), 0.25), 16).tolist()
    if len(samples.packed) < 2:
        return complexities[0]

    def score_fold(train: np.ndarray, test: Samples, threads: int) -> list[tuple[float, float, int]]:
        grown = fit(
            Configuration(criterion, replace(options, pruning="none", max_leaves=None)), train, threads
        )
        scores = []
        for complexity in complexities:
            tree = post_prune(grown, replace(options, complexity=complexity), test.class_weights)
            wrong = loss_of(tree, None).row_errors(table, test.rows)
            scores.append((test.weighted() @ wrong, test.weighted().sum(), tree.leaves))
        return scores

    errors, tested, leaves = np.mean(inner_cv(table, samples, score_fold, threads), axis=0).T
    return complexities[np.argmin(errors / tested + ERRORS_PER_DOUBLING * np.log2(leaves))]
