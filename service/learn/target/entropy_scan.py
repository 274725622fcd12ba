"""The cut that leaves the least entropy: the innermost loop of a build with classes.

As the cut moves past one entry at a time, the impurity on its two sides is kept up to date.
It is xlogx(weight below) + xlogx(weight above) − Σ terms, where the term of a class is
xlogx(its weight below) + xlogx(its weight above). An entry changes only the term of its own class.
"""

import math
from typing import Any

import numpy as np
from numba import types

from ...kernels import by_type, inlined
from ..arrays import copy
from ..data.entries import NO_CUT, CutRange, SortedEntries, code_of, label_of, weight_of
from .class_counts import add_entry, apply_class_weights, class_weight_of, total_weight
from .node_stats import NodeStats, Scan, ScanBuffers, weight_xlogx
from .xlogx import xlogx


@inlined
def best_cut(
    node: NodeStats, column: SortedEntries, cuts: CutRange, buffers: ScanBuffers, limit: float, best: float
) -> tuple[int, float]:
    """The entry that the best cut follows and the impurity that it leaves, or NO_CUT if none beats `best`.

    `buffers.below` holds the totals below all the entries. A cut that leaves over `limit` is of no use.
    """
    width = len(node.totals)
    scan = Scan(buffers.below[:width], buffers.known[:width], buffers.terms)
    if not cuts.cuts or not _may_beat(node, column, cuts, scan, limit):
        return NO_CUT, best
    if node.whole:  # Numba compiles the scan again for integers, whose logarithms come from a table
        return _scan(node, column, cuts, copy_for_scan(node, buffers, buffers.integers), best)
    return _scan(node, column, cuts, copy_for_scan(node, buffers, buffers.doubles), best)


@inlined
def copy_for_scan(node: NodeStats, buffers: ScanBuffers, space: np.ndarray) -> Scan:
    width = len(node.totals)
    scan = Scan(space[0, :width], space[1, :width], buffers.terms)
    copy(buffers.below[:width], scan.below)
    copy(buffers.known[:width], scan.known)
    apply_class_weights(node, scan.below)
    apply_class_weights(node, scan.known)
    return scan


@inlined
def _scan(
    node: NodeStats, column: SortedEntries, cuts: CutRange, scan: Scan, best: float
) -> tuple[int, float]:
    """Going upward, a cut must beat the best so far by the tolerance."""
    total = total_weight(node, scan.known)
    for entry in column.entries[: cuts.start]:
        add_entry(node, column, entry, _scan_weight(node, column, entry, total), scan.below)
    lower, running = total_weight(node, scan.below), start_scan(node, scan)

    these, following = column.entries[cuts.start : cuts.end], column.entries[cuts.start + 1 :]
    margin = node.tolerance * node.weight
    cut, to_beat = NO_CUT, best - margin
    for index in range(len(these)):
        weight = _scan_weight(node, column, these[index], total)
        running += move_below(node, scan, column, these[index], weight)
        lower += weight
        impurity = impurity_after_cut(node, scan, lower, total - lower, running)
        if impurity < to_beat and code_of(these[index]) != code_of(following[index]):
            cut, to_beat = cuts.start + index, impurity - margin
    return cut, to_beat + margin


@inlined
def start_scan(node: NodeStats, scan: Scan) -> float:
    """Fill the terms, and return their sum."""
    (below, known, terms), table, running = scan, node.xlogx_table, 0.0
    for index in range(len(known)):
        terms[index] = xlogx(below[index], table) + xlogx(known[index] - below[index], table)
        running += terms[index]
    return running


@inlined
def move_below(node: NodeStats, scan: Scan, column: SortedEntries, entry: int, weight: Any) -> float:
    """Move the cut past one entry, and return the change in the sum of `terms`."""
    below, known, terms = scan
    index = node.index_of[label_of(entry)]
    below[index] = moved = below[index] + weight
    term = xlogx(moved, node.xlogx_table) + xlogx(known[index] - moved, node.xlogx_table)
    change, terms[index] = term - terms[index], term
    return change


@inlined
def impurity_after_cut(node: NodeStats, scan: Scan, lower: Any, upper: Any, running: float) -> float:
    """For the weights on the two sides, and the `running` sum of the terms."""
    return xlogx(lower, node.xlogx_table) + xlogx(upper, node.xlogx_table) - running


@inlined
def _may_beat(node: NodeStats, column: SortedEntries, cuts: CutRange, scan: Scan, limit: float) -> bool:
    """False only if every cut leaves an impurity of `limit` or more.

    Most columns of most nodes have no cut worth its penalty. With two classes a cut removes at most χ² nats,
    and χ² takes no logarithm, so this finds that out several times faster than the scan itself.
    """
    below, known, residuals = scan
    if len(known) != 2 or node.weighted:
        return True
    entries, total, lower = column.entries, known[0] + known[1], below[0] + below[1]
    share = known[0] / total
    # The residual of a label is whether it is the first class, less the share of that class.
    residuals[node.labels[0]], residuals[node.labels[1]] = 1 - share, -share
    excess = below[0] - share * lower  # of the first class below the cut, over its even share
    needed_nats = (_impurity(node, total, known[0]) - limit) * math.log(2)
    bound = needed_nats * share * (1 - share) / total
    for index in range(cuts.end):
        entry = entries[np.uint64(index)]
        weight = weight_of(column, entry)
        lower, excess = lower + weight, excess + weight * residuals[label_of(entry)]
        upper = total - lower
        if excess * excess <= bound * lower * upper:
            continue
        if index >= cuts.start and code_of(entry) != code_of(entries[index + 1]):
            first_below = excess + share * lower
            first_below = np.rint(first_below) if node.whole else first_below
            if _impurity(node, lower, first_below) + _impurity(node, upper, known[0] - first_below) < limit:
                return True
    return False


@inlined
def _impurity(node: NodeStats, weight: float, first_class: float) -> float:
    parts = weight_xlogx(node, first_class) + weight_xlogx(node, weight - first_class)
    return weight_xlogx(node, weight) - parts


@by_type
def _scan_weight(node: Any, column: Any, entry: Any, example: Any) -> Any:
    """An entry's weight, as an integer if the example is one, and otherwise with its class weight."""
    if isinstance(example, types.Integer):
        return lambda node, column, entry, example: int(weight_of(column, entry))
    return lambda node, column, entry, example: weight_of(column, entry) * class_weight_of(node, entry)
