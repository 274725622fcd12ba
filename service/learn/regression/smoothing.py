"""Smoothing a noisy target before a tree is grown on it.

With few rows, much of what a deep split removes is noise. A sum of many small trees, each fitted to what the
others left over, overlooks less of the pattern and follows less of the noise. A single tree that is grown on
a blend of that fit and the real targets predicts new rows better, and is as easy to read.
"""

from collections.abc import Sequence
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
_SMALL_TREE = Options(
    min_cases=5,
    max_depth=3,
    pruning="none",
    thresholds="midpoint",
    categorical_splits="grouped",
    missing_values="best_side",
)


def smooth(
    table: Table,
    matrix: TrainingMatrix,
    attributes: Sequence[Attribute],
    samples: Samples,
    options: Options,
    on_progress: Progress,
) -> Table:
    """The table in which the targets of these samples have moved toward the fit, by `options.smoothing`."""
    if not options.smoothing:
        return table
    small_tree = replace(_SMALL_TREE, threshold_penalty=options.threshold_penalty)
    params, rows = make_params(table, matrix, samples, variance, small_tree), samples.rows
    residuals, cells = np.zeros(table.rows), table.cells(attributes, rows)
    residuals[rows] = table.quantities[rows] - table.quantities[rows[0]]
    residuals[rows] -= np.average(residuals[rows], weights=samples.weights)
    random, count = np.random.default_rng(0), min(int(ROW_SHARE * len(rows)) + 1, MAX_ROWS)
    for _ in range(ROUNDS):
        some = samples.where(np.sort(random.choice(len(rows), count, replace=False)))
        builder = TreeBuilder(matrix, params._replace(quantities=residuals), some, lambda _: on_progress(0))
        tree = with_estimates(Tree(builder.build(threads=1), attributes, table.target, ()))
        residuals[rows] -= LEARNING_RATE * predict_values(tree, cells[tree.tested])[0]
    values, codes = np.unique(table.quantities - options.smoothing * residuals, return_inverse=True)
    target = Column(table.target, "numeric", values, codes)
    return replace(table, columns=[target if each.name == table.target else each for each in table.columns])
