"""Splitting categories into two groups: put them in an order, and then cut that order like a number."""

import numpy as np

from ...kernels import inlined
from .. import target
from ..arrays import sort_in_place
from ..data.entries import POSITION_BITS, position_of
from ..target import NodeStats
from .histogram import Histogram

END_OF_ORDER = -1
_AFTER_ALL_KEYS = 2.0


@inlined
def entries_by_ordering(
    node: NodeStats, ordering: int, bins: int, missing_code: int, histogram: Histogram, order: np.ndarray
) -> int:
    """Fill `histogram.entries` with the bins, each coded by its rank, and return the count of entries.

    `order` gets the category of each rank, and then END_OF_ORDER.
    """
    by, count = target.nth_ordering(node, ordering), 0
    for bin in range(bins):
        key = target.ordering_key(node, by, histogram.totals[bin * len(node.totals) :])
        key = _AFTER_ALL_KEYS if histogram.codes[bin] == missing_code else key
        order[bin] = int(key * 2**32 + 0.5) << POSITION_BITS | bin
    sort_in_place(order[:bins])
    for rank in range(bins):
        bin = position_of(order[rank])
        missing = histogram.codes[bin] == missing_code
        order[rank] = END_OF_ORDER if missing else histogram.codes[bin]
        code = missing_code if missing else rank
        count = target.bin_to_entries(node, histogram.totals, bin, code, histogram.entries, count)
    order[bins] = END_OF_ORDER
    return count
