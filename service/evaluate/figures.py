"""What a metric is, and arithmetic on figures that may not be defined."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Metric(NamedTuple):
    title: str
    formula: Callable[[Any], np.ndarray]
    """Of its task's totals."""
    is_share: bool = False
    sign: int = 1
    """-1 where lower is better."""
    lowest: float = 0
    highest: float = 1
    by_class: bool = False
    """Whether a rare class counts about as much as a common one."""
    of_probabilities: bool = False
    """Whether it judges the probabilities, and not the answers."""
    has_unit: bool = False
    """Whether it is in the target's unit."""
    is_relative: bool = False
    """Whether a difference is large or small only beside the baseline's figure."""


def divide(top: Any, bottom: Any) -> np.ndarray:
    """NaN marks a figure that is not defined."""
    return top / np.where(bottom > 0, bottom, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    return divide(np.nansum(values, axis=-1), np.count_nonzero(~np.isnan(values), axis=-1))


def weighted_quantiles(values: np.ndarray, weights: np.ndarray, shares: Any) -> np.ndarray:
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")


def json_figures(values: Any) -> Any:
    """Figures as JSON holds them, with None for NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()
