"""What a node knows of its target. No other kernel reads a label.

The splitter, the partitioner and the builder see a set of samples only as its *totals*: a vector of doubles
that can be added and subtracted. For classes it holds the weight of each. They ask everything else of the
functions below, so another kind of target needs only its own versions of these.
"""

from .class_counts import (
    NodeStats,
    add_entries,
    add_entry,
    add_samples,
    add_to_bins,
    apply_class_weights,
    as_leaf,
    as_split,
    bin_to_entries,
    class_weight_of,
    count_orderings,
    impurity,
    node_stats,
    nth_ordering,
    ordering_key,
    total_weight,
)
from .entropy_scan import Scan, impurity_after_cut, may_beat, move_below, start_scan
