"""The metrics for quantities. A new one is a function of `QuantityTotals` and a row in QUANTITY_METRICS."""

from typing import NamedTuple

import numpy as np

from ..figures import Metric, divide

_ROUNDING = 1e-12
"""So small a share of a sum of squares is what rounding leaves of 0."""


class QuantityTotals(NamedTuple):
    """Weighted sums over some tested rows. With a leading axis of folds, one call serves every fold."""

    rows: np.ndarray  # not weighted
    weight: np.ndarray
    offset: np.ndarray  # of the actual values from a centre among them, which keeps the squares accurate
    squared_offset: np.ndarray
    squared_error: np.ndarray
    absolute_error: np.ndarray
    covered: np.ndarray  # the rows that lie in their interval
    baseline_squared_error: np.ndarray  # the same three, if every row got the root's answer
    baseline_absolute_error: np.ndarray
    baseline_covered: np.ndarray


def r2(totals: QuantityTotals) -> np.ndarray:
    """As in scikit-learn, a constant target scores 1 if it is met and 0 if not, and one row has no score."""
    spread = totals.squared_offset - totals.offset * divide(totals.offset, totals.weight)
    varies = spread > _ROUNDING * totals.squared_offset
    score = np.where(varies, 1 - divide(totals.squared_error, spread), totals.squared_error == 0)
    return np.where((totals.rows > 1) & (totals.weight > 0), score, np.nan)


def rmse(totals: QuantityTotals) -> np.ndarray:
    return np.sqrt(divide(totals.squared_error, totals.weight))


def mae(totals: QuantityTotals) -> np.ndarray:
    return divide(totals.absolute_error, totals.weight)


def coverage(totals: QuantityTotals) -> np.ndarray:
    return divide(totals.covered, totals.weight)


QUANTITY_METRICS = {
    "r2": Metric("R²", r2, lowest=-np.inf),
    "rmse": Metric("RMSE", rmse, sign=-1, highest=np.inf, has_unit=True, is_relative=True),
    "mae": Metric("MAE", mae, sign=-1, highest=np.inf, has_unit=True, is_relative=True),
    "coverage": Metric("coverage", coverage, is_share=True),
}
