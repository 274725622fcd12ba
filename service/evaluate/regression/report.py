"""The part of a run's `metrics` that is about a quantity."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...table import Table
from ...tree import Tree, predict_values
from ..held_out import HeldOut
from ..jackknife import leave_out_parts, pool
from ..report import MetricsReport, TaskScores
from .curves import SAMPLE_ROWS, sample_rows
from .metrics import QUANTITY_METRICS, QuantityTotals


class QuantityReport(MetricsReport):
    """For test rows that are all in `table`."""

    metrics = QUANTITY_METRICS

    def __init__(self, table: Table, fold_count: int, adjustments: Mapping[str, str]) -> None:
        super().__init__(fold_count, adjustments)
        values = table.by_name[table.target].values
        self.centre, self.span = values[len(values) // 2], np.ptp(values) or 1.0

    def _score(self, tree: Tree, test: HeldOut, groups: np.ndarray | None) -> TaskScores:
        assert tree.estimates
        actual, predicted = test.table.quantities[test.rows], predict_values(tree, test.cells)
        answers = np.array([tree.estimates.value, tree.estimates.lower, tree.estimates.upper])
        weights = np.ones(len(actual)) if test.weights is None else test.weights
        part = np.zeros(len(actual), np.intp) if groups is None else groups
        offset = actual - self.centre
        by_row = (1, offset, offset**2, *_errors(actual, predicted), *_errors(actual, answers[:, 0]))
        by_part = QuantityTotals(np.bincount(part), *(np.bincount(part, weights * each) for each in by_row))
        return TaskScores(
            totals=pool(by_part),
            without_groups=None if groups is None else leave_out_parts(by_part),
            # In single precision, sums that were taken in another order agree.
            answers=((answers - self.centre) / self.span).clip(-1e30, 1e30).astype(np.float32),
            for_curves=sample_rows(actual, predicted, weights, SAMPLE_ROWS // self.fold_count),
        )

    def _baseline(self, by_part: QuantityTotals) -> QuantityTotals:
        return by_part._replace(
            squared_error=by_part.baseline_squared_error,
            absolute_error=by_part.baseline_absolute_error,
            covered=by_part.baseline_covered,
        )


def _errors(actual: np.ndarray, answers: np.ndarray) -> Iterator[np.ndarray]:
    """Each row's squared error, its absolute error, and whether its interval holds it."""
    value, lower, upper = answers
    error = np.abs(actual - value)
    yield from (error**2, error, (lower <= actual) & (actual <= upper))
