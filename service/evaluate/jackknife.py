"""The totals of the test rows with one part after another left out, from which a comparison estimates noise.

The parts are the folds or, where there is only one, groups of its rows. They are the same for every run that
is tested on those rows, so runs can be paired long after the rows and the trees have gone.

Totals are a task's named tuple of arrays. Here each array has a leading axis of parts.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .figures import divide, mean_of_defined

Totals = Any

GROUPS = 30
NOT_POOLED = ("roc_auc", "average_precision")
"""Different trees' probabilities do not rank against each other, so these totals are means over the folds."""


def stack(parts: Sequence[Totals]) -> Totals:
    return parts[0]._make(map(np.array, zip(*parts, strict=True)))


def pool(by_part: Totals) -> Totals:
    return by_part._make(
        mean_of_defined(figures) if name in NOT_POOLED else figures.sum(axis=0)
        for name, figures in by_part._asdict().items()
    )


def leave_out_parts(by_part: Totals) -> Totals:
    return by_part._make(
        _mean_of_others(figures) if name in NOT_POOLED else figures.sum(axis=0) - figures
        for name, figures in by_part._asdict().items()
    )


def _mean_of_others(figures: np.ndarray) -> np.ndarray:
    """Over the folds that have the figure. The rest stay NaN, and so do not count as parts."""
    return divide(np.nansum(figures) - figures, np.count_nonzero(~np.isnan(figures)) - 1)


def assign_groups(units: np.ndarray) -> np.ndarray:
    """Each row's group, given its unit. Rows of one unit are left out together."""
    is_present = np.bincount(units) > 0
    distinct = np.count_nonzero(is_present)
    # Unlike default_rng, RandomState promises the same order in every version of NumPy.
    group_of_unit = np.random.RandomState(0).permutation(distinct) % GROUPS
    return group_of_unit[is_present.cumsum()[units] - 1]
