"""The totals of the test rows with one part after another left out, from which a comparison estimates noise.

The parts are the folds or, where there is only one, groups of its rows. They are the same for every run that
is tested on those rows, so runs can be paired long after the rows and the trees have gone.
"""

import numpy as np

from ...tree import Tree
from ..metrics import NOT_POOLED, Totals, divide
from ..scoring import find_alike, score_tree

GROUPS = 30


def leave_out_folds(by_fold: Totals) -> Totals:
    others = Totals(*(figures.sum(axis=0) - figures for figures in by_fold))
    return others._replace(**{name: _mean_of_others(getattr(by_fold, name)) for name in NOT_POOLED})


def _mean_of_others(figures: np.ndarray) -> np.ndarray:
    """Over the folds that have the figure. The rest stay NaN, and so do not count as parts."""
    return divide(np.nansum(figures) - figures, np.count_nonzero(~np.isnan(figures)) - 1)


def leave_out_groups(
    tree: Tree,
    cells: np.ndarray,
    truth: np.ndarray,
    weights: np.ndarray | None,
    classes: int,
    units: np.ndarray,
    positive: int | None = None,
) -> Totals:
    """Takes the arguments of `score_tree`, and each row's unit. Rows of one unit are left out together."""
    distinct, unit_of_row = np.unique(units, return_inverse=True)
    count = min(len(distinct), GROUPS)
    # Unlike default_rng, RandomState promises the same order in every version of NumPy.
    group_of_row = (np.random.RandomState(0).permutation(len(distinct)) % count)[unit_of_row]
    # Rows that are alike are scored as one heavier row, so a pass costs little more than the tree's leaves.
    first, alike = find_alike(tree, cells, truth)
    cells, truth = cells[:, first], truth[first]
    by_group = np.bincount(group_of_row * len(first) + alike, weights, count * len(first)).reshape(count, -1)
    without_group = by_group.sum(axis=0) - by_group
    return Totals.stack(score_tree(tree, cells, truth, kept, classes, positive)[1] for kept in without_group)
