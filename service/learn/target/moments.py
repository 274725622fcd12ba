"""The totals of a target that is a quantity: its weight, and the weighted sums of its first two powers.

The powers are of the distance from a value near the samples' own, so that a target such as 10⁹ ± 1 loses no
digits. While a node is searched, that is the node's mean.
"""

import math
from typing import Any

import numpy as np

from ...kernels import inlined
from ..data.entries import SortedEntries, label_of, pack, position_of, weight_of
from ..params import BuildParams
from ..scoring.criterion import RegressionSplit
from ..scoring.registry import call_criterion
from .node_stats import NodeSamples, NodeStats, StatsBuffers, split_information, weight_xlogx

WEIGHT, SUM, SQUARES, ORIGIN = range(4)
"""Only the totals of a node in the tree have an ORIGIN, from which their distances are measured."""
_WIDTH = 3
_OF_BIN = 1
"""The label of an entry that stands for a bin. Its position is that of the bin's totals among the weights."""
_RELATIVE_TOLERANCE, _ROUNDING = 1e-10, 1e-13


def mean_and_deviation(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each row of the tree's totals."""
    return totals[:, ORIGIN] + totals[:, SUM] / totals[:, WEIGHT], np.sqrt(variance_of(totals))


def variance_of(totals: np.ndarray) -> np.ndarray:
    """Along the last axis. What is left of a difference of nearly equal sums counts as 0."""
    shift, squares = totals[..., SUM] / totals[..., WEIGHT], totals[..., SQUARES] / totals[..., WEIGHT]
    variance = squares - shift**2
    return np.where(variance > _ROUNDING * squares, variance, 0.0)


@inlined
def add_samples(
    params: BuildParams, samples: np.ndarray, weights: np.ndarray, share: float, totals: np.ndarray
) -> None:
    if len(samples) and not totals[WEIGHT]:
        totals[ORIGIN] = params.quantities[position_of(samples[0])]
    origin, weight, first, second = totals[ORIGIN], 0.0, 0.0, 0.0
    for index in range(len(samples)):
        distance = params.quantities[position_of(samples[index])] - origin
        weight += weights[index]
        first += weights[index] * distance
        second += weights[index] * distance * distance
    _add(totals, share * weight, share * first, share * second)


@inlined
def as_leaf(params: BuildParams, totals: np.ndarray) -> tuple[float, float, float]:
    """A leaf's mean is wrong for all its samples, unless they are equal."""
    return totals[WEIGHT], totals[WEIGHT] if totals[SQUARES] else 0.0, 1.0


@inlined
def node_stats(
    params: BuildParams, samples: NodeSamples, totals: np.ndarray, buffers: StatsBuffers
) -> NodeStats:
    weight, first, second = totals[WEIGHT], 0.0, 0.0
    mean = totals[ORIGIN] + totals[SUM] / weight
    for index in range(len(samples.packed)):
        buffers.distances[index] = distance = params.quantities[position_of(samples.packed[index])] - mean
        first += samples.weights[index] * distance
        second += samples.weights[index] * distance * distance
    held, squared_error = buffers.totals[:_WIDTH], second - first * first / weight
    held[WEIGHT], held[SUM], held[SQUARES] = weight, first, second
    tolerance = _RELATIVE_TOLERANCE * squared_error / weight
    return NodeStats(True, weight, squared_error, tolerance, False, False, held, *buffers[1:])


@inlined
def total_weight(node: NodeStats, totals: np.ndarray) -> Any:
    return totals[WEIGHT]


@inlined
def impurity(node: NodeStats, totals: np.ndarray) -> float:
    return totals[SQUARES] - totals[SUM] * totals[SUM] / totals[WEIGHT] if totals[WEIGHT] > 0 else 0.0


@inlined
def penalty(node: NodeStats, params: BuildParams, bits: float) -> float:
    """Under a normal distribution, each row's description gets a bit shorter when the variance falls to a
    quarter. Two rows go to the sides' means, and the attribute must be named as well as the cut."""
    bits += math.log2(len(params.many_valued))
    return node.impurity * (1 - 0.25 ** (bits / max(node.weight - 2, 1.0)))


@inlined
def most_removed(node: NodeStats, before: float) -> float:
    return before


@inlined
def _add(totals: np.ndarray, weight: Any, first: float, second: float) -> None:
    totals[WEIGHT] += weight
    totals[SUM] += first
    totals[SQUARES] += second


@inlined
def sums_of(node: NodeStats, column: SortedEntries, entry: int, weight: Any) -> tuple[float, float]:
    """What an entry of this weight adds to SUM and SQUARES."""
    position = np.uint64(position_of(entry))
    if label_of(entry) == _OF_BIN:
        return column.weights[position + np.uint64(SUM)], column.weights[position + np.uint64(SQUARES)]
    distance = node.distances[position]
    return weight * distance, weight * distance * distance


@inlined
def add_entry(node: NodeStats, column: SortedEntries, entry: int, weight: Any, totals: np.ndarray) -> None:
    _add(totals, weight, *sums_of(node, column, entry, weight))


@inlined
def add_entries(node: NodeStats, column: SortedEntries, start: int, end: int, totals: np.ndarray) -> None:
    weight = first = second = 0.0
    for entry in column.entries[start:end]:
        of_entry = weight_of(column, entry)
        sums = sums_of(node, column, entry, of_entry)
        weight, first, second = weight + of_entry, first + sums[0], second + sums[1]
    _add(totals, weight, first, second)


@inlined
def add_to_bins(
    node: NodeStats, sample: int, position: int, weight: float, bins: np.ndarray, histogram: np.ndarray
) -> None:
    distance = node.distances[position]
    first, second = weight * distance, weight * distance * distance
    for index in range(len(bins)):
        start = bins[index] * np.uint64(_WIDTH)
        histogram[start] += weight
        histogram[start + np.uint64(SUM)] += first
        histogram[start + np.uint64(SQUARES)] += second


@inlined
def bin_to_entries(
    node: NodeStats, totals: np.ndarray, bin: int, code: int, entries: np.ndarray, count: int
) -> int:
    entries[np.uint64(count)] = pack(code, _OF_BIN, bin * _WIDTH)
    return count + 1


@inlined
def fill_above(node: NodeStats, known: np.ndarray, branches: np.ndarray) -> None:
    for index in range(_WIDTH):
        branches[_WIDTH + index] = known[index] - branches[index]


@inlined
def count_orderings(node: NodeStats) -> int:
    """Categories are ordered by their mean, which finds the best grouping (Fisher, 1958)."""
    return 1


@inlined
def ordering_key(node: NodeStats, ordering: int, totals: np.ndarray) -> float:
    distance = totals[SUM] / totals[WEIGHT]
    return 0.5 + 0.5 * distance / (abs(distance) + math.sqrt(node.impurity / node.weight) + 1e-300)


@inlined
def score(node: NodeStats, params: BuildParams, branches: np.ndarray, gain: float, penalty: float) -> float:
    moments, known, terms = branches.reshape((len(branches) // _WIDTH, _WIDTH)), 0.0, 0.0
    for weight in moments[:, WEIGHT]:
        known, terms = known + weight, terms + weight_xlogx(node, weight)
    variance, information = node.impurity / node.weight, split_information(node, known, terms)
    return call_criterion(
        params.criterion, RegressionSplit(moments, node.weight, variance, gain, penalty, information)
    )
