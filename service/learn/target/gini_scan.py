"""The cut that removes the most Gini impurity. Asking the criterion at each cut takes five times as long."""

from ...kernels import inlined
from ..data.entries import NO_CUT, CutRange, SortedEntries, code_of, weight_of
from .class_counts import add_entry, class_weight_of, total_weight
from .entropy_scan import copy_for_scan
from .node_stats import SCORE_TOLERANCE, NodeStats, ScanBuffers


@inlined
def best_cut_by_gini(
    node: NodeStats, column: SortedEntries, cuts: CutRange, buffers: ScanBuffers, best: float
) -> tuple[int, float]:
    """A cut removes Σ excess² · total / (lower · upper), where the excess of a class is its weight below the
    cut less its even share."""
    scan = copy_for_scan(node, buffers, buffers.doubles)
    below, known, shares, entries, cut = scan.below, scan.known, scan.terms, column.entries, NO_CUT
    lower, total = total_weight(node, below), total_weight(node, known)
    for label in range(len(known)):
        shares[label] = known[label] / total
    scale = total / node.weight
    for index in range(cuts.end):
        weight = weight_of(column, entries[index]) * class_weight_of(node, entries[index])
        add_entry(node, column, entries[index], weight, below)
        lower += weight
        squares = 0.0
        for label in range(len(known)):
            squares += (below[label] - lower * shares[label]) ** 2
        score = scale * squares / (lower * (total - lower))
        if score - best <= SCORE_TOLERANCE * score:
            continue
        if index >= cuts.start and code_of(entries[index]) != code_of(entries[index + 1]):
            cut, best = index, score
    return cut, best
