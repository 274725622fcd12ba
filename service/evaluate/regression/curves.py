"""Actual against predicted values, and the residuals, in a size that does not depend on the rows."""

from itertools import pairwise
from typing import Any

import numpy as np

from ..figures import weighted_quantiles

Document = dict[str, Any]

SAMPLE_ROWS = 100_000
"""Of more held-out rows than this, the folds give a sample."""
GROUPS, RESIDUAL_BINS = 20, 30
_TAIL = 0.005
"""On each side, this share of the residuals may lie beyond the even bins, in a wider one."""


def sample_rows(actual: np.ndarray, answers: np.ndarray, weights: np.ndarray, most: int) -> np.ndarray:
    """(5, rows): actual, predicted, lower, upper and weight. The weights stand for all the rows."""
    kept = np.flatnonzero(weights)
    if len(kept) > most:
        kept = np.random.default_rng(0).choice(kept, most, replace=False, shuffle=False)
    scale = weights.sum() / (weights[kept].sum() or 1)
    return np.vstack([actual[kept], answers[:, kept], weights[kept] * scale])


class QuantityCurves:
    """Gathers the folds' `sample_rows`, and writes what a run stores of them."""

    def __init__(self) -> None:
        self.samples: list[np.ndarray] = []

    def add(self, sample: np.ndarray) -> None:
        self.samples.append(sample)

    def write(self) -> Document | None:
        if not any(sample.size for sample in self.samples):
            return None
        rows = np.hstack(self.samples)
        actual, predicted, _, _, weights = rows
        # Rows with one prediction stay in one group.
        edges = np.unique(weighted_quantiles(predicted, weights, np.arange(1, GROUPS) / GROUPS))
        group = edges.searchsorted(predicted)
        return {
            "rows": float(weights.sum().round(6)),
            "actual_against_predicted": [
                _describe_group(rows[:, group == each]) for each in np.unique(group)
            ],
            "residuals": _histogram(actual - predicted, weights),
        }


def _describe_group(rows: np.ndarray) -> Document:
    actual, predicted, lower, upper, weights = rows

    def mean(figures: np.ndarray) -> float:
        return float(figures[0] + np.average(figures - figures[0], weights=weights))

    return {
        "rows": float(weights.sum()),
        "predicted": mean(predicted),
        "interval": [mean(lower), mean(upper)],
        "actual": mean(actual),
        "actual_range": weighted_quantiles(actual, weights, [0.05, 0.95]).tolist(),
        "rmse": mean((actual - predicted) ** 2) ** 0.5,
        "coverage": float(np.average((lower <= actual) & (actual <= upper), weights=weights)),
    }


def _histogram(residuals: np.ndarray, weights: np.ndarray) -> list[Document]:
    lowest, low, high, highest = weighted_quantiles(residuals, weights, [0, _TAIL, 1 - _TAIL, 1])
    edges = np.unique([lowest, *np.linspace(low, high, RESIDUAL_BINS + 1), highest])
    edges = edges if len(edges) > 1 else edges.repeat(2)
    counts = np.bincount(edges[1:-1].searchsorted(residuals, "right"), weights, len(edges) - 1)
    return [
        {"low": start, "high": end, "rows": count}
        for (start, end), count in zip(pairwise(edges.tolist()), counts.tolist(), strict=True)
    ]
