"""The totals of a target of classes: the weight of each class.

Impurity is entropy in bits times weight, so that the impurities of a split's branches add up. Totals always
count real rows. Class weights come in only where impurity or errors are worked out from them.
"""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import inlined
from ..data.entries import SortedEntries, label_of, pack, weight_of
from ..params import BuildParams
from ..scoring.criterion import Split
from .xlogx import xlogx

MAX_ORDERINGS = 8


@inlined
def add_samples(samples: np.ndarray, weights: np.ndarray, share: float, totals: np.ndarray) -> None:
    """Add a share of each sample to totals that have a place for every class of the table."""
    for index in range(len(samples)):
        totals[label_of(samples[index])] += weights[index] * share


@inlined
def as_leaf(totals: np.ndarray, class_weights: np.ndarray) -> tuple[float, float, float]:
    """The weight of some samples, how much of it a leaf would get wrong, and their mean class weight."""
    weight = weighted = most = 0.0
    for label in range(len(totals)):
        weight += totals[label]
        weighted += totals[label] * class_weights[label]
        most = max(most, totals[label] * class_weights[label])
    scale = weighted / weight if weight else 1.0
    return weight, (weighted - most) / scale, scale


class NodeStats(NamedTuple):
    """The node that is being split. All totals from here on leave out the classes that it lacks."""

    totals: np.ndarray
    labels: np.ndarray  # the class at each index of the totals
    index_of: np.ndarray  # the index of each class
    factors: np.ndarray  # by index: class weights, scaled so that they leave the node's weight as it is
    weight: float
    impurity: float
    whole: bool  # whether all totals are whole numbers, even once they are weighted
    weighted: bool  # whether there are class weights
    xlogx_table: np.ndarray

    @classmethod
    def empty(cls, classes: int, xlogx_table: np.ndarray) -> "NodeStats":
        labels, index_of = np.zeros((2, classes), np.uint32)
        return cls(
            np.empty(classes), labels, index_of, np.empty(classes), 0.0, 0.0, False, False, xlogx_table
        )


@inlined
def node_stats(totals: np.ndarray, unit_weights: bool, params: BuildParams, empty: NodeStats) -> NodeStats:
    """The stats of a node with these totals, in the arrays of `empty`."""
    held, labels, index_of, factors, _, _, _, _, table = empty
    width, (weight, _, scale) = 0, as_leaf(totals, params.class_weights)
    for label in range(len(totals)):
        if totals[label] > 0:
            labels[width], index_of[label], held[width] = label, width, totals[label]
            factors[width] = params.class_weights[label] / scale
            width += 1
    whole = unit_weights and not params.weighted
    node = NodeStats(held[:width], labels, index_of, factors, weight, 0.0, whole, params.weighted, table)
    bits = impurity(node, node.totals)
    return NodeStats(node.totals, labels, index_of, factors, weight, bits, whole, params.weighted, table)


@inlined
def weight_xlogx(node: NodeStats, weight: float) -> float:
    return xlogx(int(weight), node.xlogx_table) if node.whole else xlogx(weight, node.xlogx_table)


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
def apply_class_weights(node: NodeStats, totals: np.ndarray) -> None:
    """To one set of totals, or to several that lie end to end."""
    if node.weighted:
        for index in range(len(totals)):
            totals[index] *= node.factors[index % len(node.totals)]


@inlined
def class_weight_of(node: NodeStats, entry: int) -> float:
    return node.factors[node.index_of[label_of(entry)]]


@inlined
def add_entry(node: NodeStats, entry: int, weight: Any, totals: np.ndarray) -> None:
    totals[node.index_of[label_of(entry)]] += weight


@inlined
def add_entries(node: NodeStats, column: SortedEntries, start: int, end: int, totals: np.ndarray) -> None:
    entries = column.entries[start:end]
    if len(node.totals) > 2:
        for entry in entries:
            add_entry(node, entry, weight_of(column, entry), totals)
        return
    first = second = 0.0  # in registers, an entry need not wait for the store of the one before
    for entry in entries:
        weight = weight_of(column, entry)
        of_second = weight * node.index_of[label_of(entry)]
        first, second = first + (weight - of_second), second + of_second
    totals[0] += first
    totals[len(node.totals) - 1] += second


@inlined
def add_to_bins(node: NodeStats, sample: int, weight: float, bins: np.ndarray, histogram: np.ndarray) -> None:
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
def as_split(node: NodeStats, branches: np.ndarray, gain: float, penalty: float, classes: int) -> Split:
    """A candidate as a criterion sees it. `branches` holds their totals end to end, with class weights."""
    width, missing, terms = len(node.totals), node.weight, 0.0
    for start in range(0, len(branches), width):
        weight = total_weight(node, branches[start:])
        missing, terms = missing - weight, terms + weight_xlogx(node, weight)
    information = (weight_xlogx(node, node.weight) - terms - weight_xlogx(node, missing)) / node.weight
    counts = branches.reshape((len(branches) // width, width))
    return Split(counts, node.weight, node.impurity / node.weight, gain, penalty, information, classes)
