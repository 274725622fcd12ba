"""The tests behind a comparison.

They rest on scipy.special alone, because importing scipy.stats would add a second to every start.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr, stdtrit

LEVEL = 0.05
DECIMALS = 12
"""Figures that agree to this many decimals differ only by rounding."""


class MeanEstimate(NamedTuple):
    """Figures, each with a Student distribution. With a single part there is no spread, and `df` is 0."""

    mean: np.ndarray
    standard_error: np.ndarray
    df: int  # degrees of freedom

    @classmethod
    def of(cls, scores: np.ndarray, overlap: float) -> "MeanEstimate":
        """`scores` is (..., folds), and `overlap` is test rows over training rows.

        Folds share training rows, so their scores are correlated. Nadeau and Bengio (2003) allow for that
        by adding `overlap` to the usual 1/n.
        """
        folds = scores.shape[-1]
        mean = scores.mean(axis=-1)
        variance = scores.var(axis=-1, ddof=1) if folds > 1 else np.full_like(mean, np.nan)
        return cls(mean, np.sqrt(variance * (1 / folds + overlap)), folds - 1)

    @classmethod
    def of_rows(
        cls, figures: np.ndarray, parts: np.ndarray, row_effect: float, overlap: float = 0
    ) -> "MeanEstimate":
        """For figures from one set of test rows. `parts` is (..., groups) of the jackknife's pseudo-values.

        The test rows show only their own noise, which is all that matters between two given trees. Between
        two settings, other training rows would have given other trees, and `overlap` allows for that:
        a training row is taken to bring as much variance as a test row.
        A handful of rows can all agree by luck, so the variance of one more row is added.
        """
        _, error, df = cls.of(parts, overlap=0)
        return cls(figures, np.sqrt(error**2 * (1 + overlap) + row_effect**2), df)

    def interval(self) -> np.ndarray:
        half_width = self.standard_error * stdtrit(self.df, 1 - LEVEL / 2)
        return np.stack([self.mean - half_width, self.mean + half_width], axis=-1)

    def p_value(self) -> np.ndarray:
        """Two-sided, against a mean of zero."""
        tied = (self.mean.round(DECIMALS) == 0) & (self.standard_error.round(DECIMALS) == 0)
        return np.where(tied, 1.0, 2 * self._cdf(-abs(self.mean)))

    def rope_probabilities(self, rope: float) -> np.ndarray:
        """The posterior probabilities of a mean above `rope`, within it, and below minus `rope`."""
        above, below = self._cdf(self.mean - rope), self._cdf(-self.mean - rope)
        return np.stack([above, np.maximum(1 - above - below, 0), below], axis=-1)

    def _cdf(self, margin: np.ndarray) -> np.ndarray:
        """Student's distribution function at `margin`. Where the folds all agree, it is a step at zero."""
        certain = self.standard_error.round(DECIMALS) == 0
        spread = stdtr(self.df, margin / np.where(certain, 1, self.standard_error))
        return np.where(certain, margin.round(DECIMALS) > 0, spread)


def pseudo_values(left_out: np.ndarray) -> np.ndarray:
    """From a figure with each part left out, values that vary as the parts' own scores would.

    These are the jackknife's pseudo-values, but for a constant. NaN marks a part that does not count.
    """
    return (1 - np.count_nonzero(~np.isnan(left_out))) * left_out


def holm(p_values: np.ndarray, family: int) -> np.ndarray:
    """Holm's adjustment within a family of that many tests. Those not given count as p = 1."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * (family - np.arange(len(order))))
    return np.minimum(adjusted, 1)


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """Adjusts so that the expected share of false findings stays within the level."""
    order = np.argsort(-p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted


def rank(scores: np.ndarray) -> np.ndarray:
    """1 for the highest score. Ties share their mean rank."""
    _, place, sizes = np.unique(-scores.round(DECIMALS), return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[place]


def friedman(ranks: np.ndarray) -> tuple[float, float]:
    """The statistic, corrected for ties, and its p-value, for (datasets, methods) ranks."""
    methods = ranks.shape[1]
    centred = ranks - (methods + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(statistic), float(chdtrc(methods - 1, statistic))


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's: two mean ranks further apart than this differ at LEVEL."""
    return float(_normal_range(methods) * np.sqrt(methods * (methods + 1) / (12 * datasets)))


def _normal_range(draws: int) -> float:
    """The range that so many standard normal draws exceed with probability LEVEL, by bisection."""
    highest, step = np.linspace(-9, 9, 721, retstep=True)
    density = draws * np.exp(-(highest**2) / 2) / np.sqrt(2 * np.pi) * step
    low, high = 0.0, 16.0
    while high - low > 1e-10:
        middle = (low + high) / 2
        within = (density * (ndtr(highest) - ndtr(highest - middle)) ** (draws - 1)).sum()
        low, high = (middle, high) if within < 1 - LEVEL else (low, middle)
    return low
