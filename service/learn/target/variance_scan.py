"""The cut that leaves the least squared error: the innermost loop of a regression build."""

import numpy as np

from ...kernels import inlined
from ..data.entries import NO_CUT, CutRange, SortedEntries, code_of, weight_of
from .moments import SQUARES, SUM, WEIGHT, add_entry, impurity, sums_of
from .node_stats import NodeStats, Scan, ScanBuffers


@inlined
def best_cut(
    node: NodeStats, column: SortedEntries, cuts: CutRange, buffers: ScanBuffers, limit: float, best: float
) -> tuple[int, float]:
    """A cut removes excess² · total / (lower · upper), where the excess is the sum below the cut less its
    even share. Only a cut that beats the best so far needs that division."""
    if not cuts.cuts:
        return NO_CUT, best
    entries, total, lower = column.entries, buffers.known[WEIGHT], buffers.below[WEIGHT]
    mean, before = buffers.known[SUM] / total, impurity(node, buffers.known)
    excess, margin = buffers.below[SUM] - mean * lower, node.tolerance * node.weight / total
    # In a register, the compiler would work out the next `to_beat` at every entry, at thrice the time.
    cut, to_beat = NO_CUT, buffers.terms
    to_beat[0] = (before - min(limit, best)) / total + margin
    for index in range(cuts.end):
        entry = entries[np.uint64(index)]
        weight = weight_of(column, entry)
        lower, excess = lower + weight, excess + (sums_of(node, column, entry, weight)[0] - mean * weight)
        sides = lower * (total - lower)
        if excess * excess <= to_beat[0] * sides:
            continue
        if index >= cuts.start and code_of(entry) != code_of(entries[np.uint64(index + 1)]):
            cut, to_beat[0] = index, excess * excess / sides + margin
    return cut, best if cut == NO_CUT else before - (to_beat[0] - margin) * total


@inlined
def start_scan(node: NodeStats, scan: Scan) -> float:
    """The scan's running figure is the sum below the cut."""
    return float(scan.below[SUM])


@inlined
def move_below(node: NodeStats, scan: Scan, column: SortedEntries, entry: int, weight: float) -> float:
    add_entry(node, column, entry, weight, scan.below)
    return sums_of(node, column, entry, weight)[0]


@inlined
def impurity_after_cut(node: NodeStats, scan: Scan, lower: float, upper: float, running: float) -> float:
    above = scan.known[SUM] - running
    return scan.known[SQUARES] - (running * running * upper + above * above * lower) / (lower * upper)
