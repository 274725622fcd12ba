"""Smoothing a noisy target before a tree is grown on it.

With few rows, much of what a deep split removes is noise. A sum of many small trees, each fitted to what the
others left over, overlooks less of the pattern and follows less of the noise. A single tree that is grown on
a blend of that fit and the real targets predicts new rows better, and is as easy to read.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from ...table import Attribute, Column, Table
from ...tree import Tree, predict_values
from ..builder.builder import Progress, TreeBuilder
from ..data.matrix import TrainingMatrix
from ..data.samples import Samples
from ..options import Options
from ..params import make_params
from ..scoring.built_in import variance
from .estimates import with_estimates

ROUNDS, LEARNING_RATE = 40, 0.15
ROW_SHARE, MAX_ROWS = 0.5, 20_000
"""Each small tree is fitted to this share of the rows, and to so many at most."""
_MAX_ROWS_TO_REMEMBER = 20_000
_SMALL_TREE = Options(
    min_cases=5,
    max_depth=3,
    pruning="none",
    thresholds="midpoint",
    categorical_splits="grouped",
    missing_values="best_side",
)


class Smoother:
    """Remembers its results for a small table, whose intervals are calibrated on folds that `auto` tried."""

    def __init__(self, table: Table, matrix: TrainingMatrix, attributes: Sequence[Attribute]) -> None:
        self._table, self._matrix, self._attributes = table, matrix, attributes
        self._results: dict[Hashable, Table] = {}

    def smooth(self, samples: Samples, options: Options, on_progress: Progress) -> Table:
        """The table in which these samples' targets have moved toward the fit, by `options.smoothing`."""
        if not options.smoothing:
            return self._table
        if self._table.rows > _MAX_ROWS_TO_REMEMBER:
            return self._smoothed(samples, options, on_progress)
        key = samples.packed.tobytes(), options.weight_unit, options.smoothing, options.threshold_penalty
        if key not in self._results:
            self._results[key] = self._smoothed(samples, options, on_progress)
        return self._results[key]

    def _smoothed(self, samples: Samples, options: Options, on_progress: Progress) -> Table:
        table, residuals = self._table, self._boost(samples, options.threshold_penalty, on_progress)
        values, codes = np.unique(table.quantities - options.smoothing * residuals, return_inverse=True)
        target = Column(table.target, "numeric", values, codes)
        columns = [target if each.name == table.target else each for each in table.columns]
        return replace(table, columns=columns)

    def _boost(self, samples: Samples, threshold_penalty: bool, on_progress: Progress) -> np.ndarray:
        """By row of the table: what the fit leaves of each sample's target."""
        table, matrix, rows = self._table, self._matrix, samples.rows
        residuals, cells = np.zeros(table.rows), table.cells(self._attributes, rows)
        residuals[rows] = table.quantities[rows] - table.quantities[rows[0]]
        residuals[rows] -= np.average(residuals[rows], weights=samples.weights)
        small_tree = replace(_SMALL_TREE, threshold_penalty=threshold_penalty)
        params = make_params(table, matrix, samples, variance, small_tree)._replace(quantities=residuals)
        random, count = np.random.default_rng(0), min(int(ROW_SHARE * len(rows)) + 1, MAX_ROWS)
        for _ in range(ROUNDS):
            some = samples.where(np.sort(random.choice(len(rows), count, replace=False)))
            nodes = TreeBuilder(matrix, params, some, lambda _: on_progress(0)).build(threads=1)
            tree = with_estimates(Tree(nodes, self._attributes, table.target, ()))
            residuals[rows] -= LEARNING_RATE * predict_values(tree, cells[tree.tested])[0]
        return residuals
