"""The totals of a target of classes: the weight of each class.

Totals always count real rows. Class weights come in only where impurity or errors are worked out from them.
"""

from typing import Any

import numpy as np

from ...kernels import inlined
from ...tree import TOLERANCE
from ..data.entries import SortedEntries, label_of, pack, weight_of
from ..params import BuildParams
from ..scoring.criterion import Split
from ..scoring.registry import call_criterion
from .node_stats import NodeSamples, NodeStats, StatsBuffers, split_information, weight_xlogx

MAX_ORDERINGS = 8


@inlined
def add_samples(
    params: BuildParams, samples: np.ndarray, weights: np.ndarray, share: float, totals: np.ndarray
) -> None:
    """Add a share of each sample to totals that have a place for every class of the table."""
    if len(totals) != 2:
        for index in range(len(samples)):
            totals[label_of(samples[index])] += weights[index] * share
        return
    first = second = 0.0  # in registers, a sample need not wait for the store of the one before
    for index in range(len(samples)):
        of_second = weights[index] * label_of(samples[index])
        first, second = first + (weights[index] - of_second), second + of_second
    totals[0] += first * share
    totals[1] += second * share


@inlined
def as_leaf(params: BuildParams, totals: np.ndarray) -> tuple[float, float, float]:
    """The weight of some samples, how much of it a leaf would get wrong, and their mean class weight."""
    weight = weighted = most = 0.0
    for label in range(len(totals)):
        weight += totals[label]
        weighted += totals[label] * params.class_weights[label]
        most = max(most, totals[label] * params.class_weights[label])
    scale = weighted / weight if weight else 1.0
    return weight, (weighted - most) / scale, scale


@inlined
def node_stats(
    params: BuildParams, samples: NodeSamples, totals: np.ndarray, buffers: StatsBuffers
) -> NodeStats:
    """The stats of a node with these samples and totals, in the arrays of `buffers`."""
    width, (weight, _, scale) = 0, as_leaf(params, totals)
    for label in range(len(totals)):
        if totals[label] > 0:
            buffers.labels[width], buffers.index_of[label], buffers.totals[width] = (
                label,
                width,
                totals[label],
            )
            buffers.factors[width] = params.class_weights[label] / scale
            width += 1
    whole = samples.unit_weights and not params.weighted
    rest = (TOLERANCE, whole, params.weighted, buffers.totals[:width], *buffers[1:])
    bits = impurity(NodeStats(False, weight, 0.0, *rest), buffers.totals)
    return NodeStats(False, weight, bits, *rest)


@inlined
def total_weight(node: NodeStats, totals: np.ndarray) -> Any:
    """An integer if the totals are integers."""
    weight = totals[0]
    for index in range(1, len(node.totals)):
        weight += totals[index]
    return weight


@inlined
def impurity(node: NodeStats, totals: np.ndarray) -> float:
    weight = terms = 0.0
    for index in range(len(node.totals)):
        of_class = totals[index] if node.whole else totals[index] * node.factors[index]
        weight += of_class
        terms += weight_xlogx(node, of_class)
    return weight_xlogx(node, weight) - terms


@inlined
def penalty(node: NodeStats, params: BuildParams, bits: float) -> float:
    """The impurity that a cut must remove to pay for the bits that name it."""
    return bits


@inlined
def most_removed(node: NodeStats, before: float) -> float:
    """By a split in two, which gains at most 1 bit for each sample."""
    return min(before, node.weight)


@inlined
def apply_class_weights(node: NodeStats, totals: np.ndarray) -> None:
    """To one set of totals, or to several that lie end to end."""
    if node.weighted:
        for index in range(len(totals)):
            totals[index] *= node.factors[index % len(node.totals)]


@inlined
def class_weight_of(node: NodeStats, entry: int) -> float:
    return node.factors[node.index_of[label_of(entry)]] if node.weighted else 1.0


@inlined
def add_entry(node: NodeStats, column: SortedEntries, entry: int, weight: Any, totals: np.ndarray) -> None:
    totals[node.index_of[label_of(entry)]] += weight


@inlined
def add_entries(node: NodeStats, column: SortedEntries, start: int, end: int, totals: np.ndarray) -> None:
    entries = column.entries[start:end]
    if len(node.totals) > 2:
        for entry in entries:
            add_entry(node, column, entry, weight_of(column, entry), totals)
        return
    first = second = 0.0  # as in `add_samples`
    for entry in entries:
        weight = weight_of(column, entry)
        of_second = weight * node.index_of[label_of(entry)]
        first, second = first + (weight - of_second), second + of_second
    totals[0] += first
    totals[len(node.totals) - 1] += second


@inlined
def add_to_bins(
    node: NodeStats, sample: int, position: int, weight: float, bins: np.ndarray, histogram: np.ndarray
) -> None:
    """Add one sample to each of these bins of a histogram, which holds the bins' totals end to end."""
    width, of_class = np.uint64(len(node.totals)), histogram[node.index_of[label_of(sample)] :]
    for index in range(len(bins)):
        of_class[bins[index] * width] += weight


@inlined
def bin_to_entries(
    node: NodeStats, totals: np.ndarray, bin: int, code: int, entries: np.ndarray, count: int
) -> int:
    """Append entries that stand for a bin's samples, and return the new count. Their weights are `totals`."""
    for index in range(len(node.totals)):
        position = bin * len(node.totals) + index
        entries[np.uint64(count)] = pack(code, node.labels[index], position)
        count += totals[np.uint64(position)] > 0
    return count


@inlined
def fill_above(node: NodeStats, known: np.ndarray, branches: np.ndarray) -> None:
    """`branches` begins with the totals below a cut. Put those above it after them."""
    width = len(node.totals)
    for index in range(width):
        rest = known[index] - branches[index]
        branches[width + index] = rest if abs(rest) > 1e-12 * node.weight else 0.0  # not what rounding left


@inlined
def count_orderings(node: NodeStats) -> int:
    """Categories are ordered by their share of a class. With two classes, one order finds the best grouping
    (Breiman and others, 1984). With more, the orders of the heaviest classes compete."""
    return min(len(node.totals), MAX_ORDERINGS) if len(node.totals) > 2 else 1


@inlined
def ordering_key(node: NodeStats, ordering: int, totals: np.ndarray) -> float:
    """Where a category with these totals comes in an ordering, from 0 to 1."""
    return totals[ordering] / total_weight(node, totals)


@inlined
def nth_ordering(node: NodeStats, rank: int) -> int:
    """The index of the class of this rank by weight. Where every class is tried, any order will do."""
    totals = node.totals
    if len(totals) > MAX_ORDERINGS:
        for index in range(len(totals)):
            ahead = 0
            for other in range(len(totals)):
                ahead += totals[other] > totals[index] or (totals[other] == totals[index] and other < index)
            if ahead == rank:
                return index
    return rank


@inlined
def score(node: NodeStats, params: BuildParams, branches: np.ndarray, gain: float, penalty: float) -> float:
    """The criterion's score of a candidate. `branches` holds their totals end to end, with class weights."""
    width, known, terms = len(node.totals), 0.0, 0.0
    for start in range(0, len(branches), width):
        weight = total_weight(node, branches[start:])
        known, terms = known + weight, terms + weight_xlogx(node, weight)
    counts, entropy = branches.reshape((len(branches) // width, width)), node.impurity / node.weight
    information = split_information(node, known, terms)
    split = Split(counts, node.weight, entropy, gain, penalty, information, params.classes)
    return call_criterion(params.criterion, split)
