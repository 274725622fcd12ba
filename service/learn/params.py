"""One build's options, in the form that kernels take."""

import sys
from enum import IntEnum
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..table import Table
from ..tree import TOLERANCE
from .data.matrix import TrainingMatrix, mark_present, totals_width
from .data.samples import Samples
from .options import Options
from .scoring.built_in import gini
from .scoring.criterion import Criterion
from .scoring.registry import compiled

UNLIMITED = 2**62


class Thresholds(IntEnum):
    DATA_VALUE = 0
    MIDPOINT = 1
    ROUND = 2


class BuildParams(NamedTuple):
    regression: bool
    width: int  # of a node's totals
    quantities: np.ndarray  # in regression, the target of each row of the table
    tolerance: float  # scores closer than this tie, whatever their size
    gain_slack: float  # by which a gain may be below the average and still count as reaching it
    criterion: int  # the address of its compiled score
    admits: int
    cuts_by_gain: bool  # whether the gain chooses an attribute's cut, or the criterion itself
    is_gini: bool
    min_cases: float
    min_side_cap: float  # C4.5 asks more than min_cases of each side of a threshold, but no more than this
    max_depth: int
    threshold_penalty: bool
    exhaustive: bool  # whether to find even a cut that cannot pay its penalty, to show its gain
    thresholds: int
    grouped: bool
    best_side: bool
    error_pruning: bool  # C4.5's, which sends the samples down the tree again
    confidence: float
    z: float  # the normal quantile of `confidence`
    subtree_raising: bool
    # Test rows must not shape a tree, so the rest come from the training samples alone.
    classes: int
    weighted: bool
    class_weights: np.ndarray  # by class, and all 1 unless `weighted`
    present: np.ndarray  # indexed like TrainingMatrix.values: whether some sample has the value
    many_valued: np.ndarray  # by attribute: whether it is left out of the average gain


def make_params(
    table: Table, matrix: TrainingMatrix, samples: Samples, criterion: Criterion, options: Options
) -> BuildParams:
    every_row = len(samples.packed) == len(matrix.bins)
    present, columns = np.full(len(matrix.values), every_row), matrix.columns
    if every_row:
        present[columns["first_value"] + columns["size"]] = columns["has_missing"]
    else:
        mark_present(matrix, samples.packed, present)
    many_valued, limit = np.zeros(len(columns), np.bool_), 0.3 * samples.weights.sum() - TOLERANCE
    for index in np.flatnonzero(~columns["numeric"] & (columns["size"] > limit)):
        many_valued[index] = present[columns["first_value"][index] :][: columns["size"][index]].sum() > limit
    # Variances have the scale of the target, so only relative tolerances make sense for them.
    regression = table.task == "regression"
    return BuildParams(
        regression=regression,
        width=totals_width(table),
        quantities=table.quantities if regression else np.empty(0),
        tolerance=sys.float_info.min if regression else TOLERANCE,
        gain_slack=0.0 if regression else 0.001,
        criterion=compiled(criterion).address,
        admits=int(criterion.admits),
        cuts_by_gain=criterion.cuts_by_gain,
        is_gini=criterion is gini,
        min_cases=float(options.min_cases),
        min_side_cap=0.0 if regression else 25.0,
        max_depth=UNLIMITED if options.max_depth is None else min(options.max_depth, UNLIMITED),
        threshold_penalty=options.threshold_penalty,
        exhaustive=False,
        thresholds=int(Thresholds[options.thresholds.upper()]),
        grouped=options.categorical_splits == "grouped",
        best_side=options.missing_values == "best_side",
        error_pruning=options.pruning == "error_based" and not regression,
        confidence=float(options.confidence),
        z=-NormalDist().inv_cdf(options.confidence),
        subtree_raising=options.subtree_raising,
        classes=int(np.count_nonzero(np.bincount(samples.labels))),
        weighted=samples.class_weights is not None,
        class_weights=np.ones(samples.classes) if samples.class_weights is None else samples.class_weights,
        present=present,
        many_valued=many_valued,
    )
