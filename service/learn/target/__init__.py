"""What a node knows of its target. Among the kernels, classification and regression part only here.

The splitter, the partitioner and the builder see a set of samples only as its *totals*: a vector of doubles
that can be added and subtracted. For classes it holds the weight of each (`class_counts.py`), and for a
quantity its first moments (`moments.py`). They ask everything else of the functions below, each of which
calls its namesake for the task at hand.
"""

from collections.abc import Callable
from typing import Any

from ...kernels import inlined
from . import class_counts, entropy_scan, moments, variance_scan
from .class_counts import apply_class_weights, class_weight_of, nth_ordering
from .entropy_scan import copy_for_scan
from .gini_scan import best_cut_by_gini
from .node_stats import SCORE_TOLERANCE, NodeSamples, NodeStats, ScanBuffers, StatsBuffers


def _by_task(for_classes: Callable[..., Any], for_quantities: Callable[..., Any]) -> Any:
    def either(context: Any, *arguments: Any) -> Any:
        if context.regression:
            return for_quantities(context, *arguments)
        return for_classes(context, *arguments)

    return inlined(either)


# These take the BuildParams first.
add_samples = _by_task(class_counts.add_samples, moments.add_samples)
as_leaf = _by_task(class_counts.as_leaf, moments.as_leaf)
node_stats = _by_task(class_counts.node_stats, moments.node_stats)

# These take the NodeStats first.
total_weight = _by_task(class_counts.total_weight, moments.total_weight)
impurity = _by_task(class_counts.impurity, moments.impurity)
penalty = _by_task(class_counts.penalty, moments.penalty)
most_removed = _by_task(class_counts.most_removed, moments.most_removed)
add_entry = _by_task(class_counts.add_entry, moments.add_entry)
add_entries = _by_task(class_counts.add_entries, moments.add_entries)
add_to_bins = _by_task(class_counts.add_to_bins, moments.add_to_bins)
bin_to_entries = _by_task(class_counts.bin_to_entries, moments.bin_to_entries)
fill_above = _by_task(class_counts.fill_above, moments.fill_above)
ordering_key = _by_task(class_counts.ordering_key, moments.ordering_key)
count_orderings = _by_task(class_counts.count_orderings, moments.count_orderings)
score = _by_task(class_counts.score, moments.score)

best_cut = _by_task(entropy_scan.best_cut, variance_scan.best_cut)
start_scan = _by_task(entropy_scan.start_scan, variance_scan.start_scan)
move_below = _by_task(entropy_scan.move_below, variance_scan.move_below)
impurity_after_cut = _by_task(entropy_scan.impurity_after_cut, variance_scan.impurity_after_cut)
