"""Finding each attribute's candidate at a node, and choosing among them."""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined, kernel
from ...tree import LEAF, offsets
from .. import target
from ..arrays import copy
from ..data.entries import POSITION_MASK, SortedEntries
from ..data.matrix import BLOCK, TrainingMatrix
from ..params import BuildParams
from ..scoring.criterion import Admits
from ..target import SCORE_TOLERANCE, NodeSamples, NodeStats, ScanBuffers, StatsBuffers
from .candidates import CANDIDATE, EVERY_BRANCH, Outcome, binary_candidate, multiway_candidate
from .grouping import entries_by_ordering
from .histogram import Histogram, bins_from_block, bins_from_entries, entries_by_value, fill_block


class Splitter(NamedTuple):
    """The candidates of the latest node, and the scratch space for finding them."""

    candidates: np.ndarray  # CANDIDATE by attribute, and a spare one for trying another ordering
    orders: np.ndarray  # the order of the categories of each grouped candidate, end to end
    order_starts: np.ndarray
    stats: StatsBuffers
    histogram: Histogram
    scan: ScanBuffers

    @classmethod
    def of(cls, matrix: TrainingMatrix, rows: int, width: int) -> "Splitter":
        """For nodes of up to so many rows, whose totals have this width."""
        categories = np.where(matrix.columns["numeric"], 0, matrix.columns["size"])
        order_starts = offsets(np.minimum(np.append(categories, matrix.max_categories), rows) + 2)
        return cls(
            candidates=np.zeros(len(categories) + 1, CANDIDATE),
            orders=np.empty(order_starts[-1], np.int64),
            order_starts=order_starts,
            stats=StatsBuffers.of(width, rows, matrix.xlogx_table),
            histogram=Histogram.of(matrix, rows, width),
            scan=ScanBuffers.of(width),
        )


@kernel
def find_candidates(
    matrix: TrainingMatrix, params: BuildParams, samples: NodeSamples, totals: np.ndarray, splitter: Splitter
) -> None:
    """Fill `splitter.candidates` for the node that has these samples and totals."""
    node = target.node_stats(params, samples, totals, splitter.stats)
    histogram = splitter.histogram
    # One loop serves both kinds of column, so that `_find_candidate` is inlined and compiled only once.
    for slot, attribute in enumerate(matrix.attributes):
        column, bins, entries = matrix.columns[attribute], 0, histogram.entries
        if slot < len(samples.entries):
            entries = samples.entries[slot, samples.start : samples.start + len(samples.packed)]
            if not column.numeric:
                in_order = SortedEntries(entries, samples.weights, POSITION_MASK, 0, 0)
                bins = bins_from_entries(node, in_order, histogram)
        else:
            narrow_slot = slot - len(matrix.wide_codes)
            if slot == len(samples.entries) or narrow_slot % BLOCK == 0:
                fill_block(node, matrix.bins, narrow_slot, samples, histogram.block)
            bins = bins_from_block(node, column.first_bin, column.size + 1, histogram)
        _find_candidate(node, matrix, params, attribute, bins, entries, samples, splitter)


@inlined
def _find_candidate(
    node: NodeStats,
    matrix: TrainingMatrix,
    params: BuildParams,
    attribute: int,
    bins: int,
    entries: np.ndarray,
    samples: NodeSamples,
    splitter: Splitter,
) -> None:
    """From so many bins of the splitter's histogram or, if there are none, from the sorted entries."""
    column, candidate = matrix.columns[attribute], splitter.candidates[attribute]
    histogram, weights = splitter.histogram, samples.weights
    if bins == 1:
        candidate.outcome = Outcome.ONE_VALUE.value
        return
    categories = 0
    if not column.numeric:  # with `best_side`, being missing counts as a category
        categories = bins - (histogram.codes[bins - 1] == column.size and not params.best_side)
    if categories and not params.grouped:
        branches = histogram.totals[: categories * len(node.totals)]
        multiway_candidate(node, params, branches, splitter.scan, candidate)
        candidate.missing_key = column.size if params.best_side else EVERY_BRANCH
        return

    for ordering in range(target.count_orderings(node) if categories and bins > 2 else 1):
        trial = len(matrix.columns) if ordering else attribute
        order = splitter.orders[splitter.order_starts[trial] :]
        if bins:
            if categories:
                count = entries_by_ordering(node, ordering, bins, column.size, histogram, order)
            else:
                count = entries_by_value(node, bins, histogram)
            entries, weights = histogram.entries[:count], histogram.totals
        # Where every weight is 1, all entries read the first one, which stays in the cache.
        position_mask = 0 if samples.unit_weights and not bins else POSITION_MASK
        in_order = SortedEntries(entries, weights, position_mask, column.size, categories)
        binary_candidate(node, params, in_order, splitter.scan, splitter.candidates[trial])
        if ordering and splitter.candidates[trial].merit - candidate.merit > node.tolerance:
            splitter.candidates[attribute] = splitter.candidates[trial]
            copy(order[: bins + 1], splitter.orders[splitter.order_starts[attribute] :])


@kernel
def choose_attribute(params: BuildParams, candidates: np.ndarray) -> int:
    """The first attribute with the best score, or LEAF. Candidates that are not admitted are marked so."""
    min_gain, winner, best = _min_gain(params, candidates), LEAF, 0.0
    for attribute in range(len(params.many_valued)):
        candidate = candidates[attribute]
        if candidate.outcome != Outcome.VALID.value:
            continue
        if candidate.gain < min_gain:
            by_average = params.admits == Admits.AVERAGE_GAIN.value
            candidate.outcome = Outcome.BELOW_AVERAGE.value if by_average else Outcome.NO_GAIN.value
        elif (
            candidate.score - best > score_tolerance(params.tolerance, candidate.score)
            and candidate.score < np.inf
        ):
            winner, best = attribute, candidate.score
    return winner


@inlined
def _min_gain(params: BuildParams, candidates: np.ndarray) -> float:
    """The gain that a candidate needs for the criterion to consider it."""
    if params.admits != Admits.AVERAGE_GAIN.value:
        return params.tolerance if params.admits == Admits.POSITIVE_GAIN.value else -np.inf
    total = count = ordinary_total = ordinary_count = 0.0
    for attribute in range(len(params.many_valued)):
        if candidates[attribute].outcome == Outcome.VALID.value:
            total += candidates[attribute].gain
            count += 1
            if not params.many_valued[attribute]:
                ordinary_total += candidates[attribute].gain
                ordinary_count += 1
    average = ordinary_total / ordinary_count if ordinary_count else total / count
    return average - score_tolerance(params.gain_slack, average)


@kernel
def score_tolerance(absolute: float, score: float) -> float:
    """Scores closer than this to `score` tie with it."""
    return max(absolute, SCORE_TOLERANCE * score)
