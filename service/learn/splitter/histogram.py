"""Adding up a node's samples by the value of an attribute."""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined, prefetch
from .. import target
from ..data.entries import SortedEntries, code_of, position_of, weight_of
from ..data.matrix import BLOCK, TrainingMatrix
from ..target import NodeSamples, NodeStats

_PREFETCH_DISTANCE = 12


class Histogram(NamedTuple):
    """Scratch space. The last three hold one attribute at a time, and only its bins that are not empty."""

    block: np.ndarray  # the totals of each bin of a block of columns, end to end; zero between calls
    totals: np.ndarray  # of each bin, end to end
    codes: np.ndarray  # of each bin
    entries: np.ndarray  # the same bins as entries, for the threshold scan

    @classmethod
    def of(cls, matrix: TrainingMatrix, rows: int, width: int) -> "Histogram":
        sizes = matrix.columns["size"][matrix.attributes[len(matrix.wide_codes) :]] + 1
        largest = sizes.max(initial=1)
        bins = max(largest, min(rows, matrix.max_categories + 1)) + 2
        return cls(
            block=np.zeros(min(sizes.sum(), BLOCK * largest) * width),
            totals=np.empty(bins * width),
            codes=np.empty(bins, np.int64),
            entries=np.empty(min(bins * width, rows) + 1, np.int64),
        )


@inlined
def fill_block(
    node: NodeStats, bins: np.ndarray, first: int, samples: NodeSamples, block: np.ndarray
) -> None:
    """Add the samples to the columns of the matrix's `bins` from `first` to the end of its block."""
    packed, weights, end = samples.packed, samples.weights, (first | BLOCK - 1) + 1
    for index in range(len(packed)):
        prefetch(bins[position_of(packed[min(index + _PREFETCH_DISTANCE, len(packed) - 1)]), first:])
        its_bins = bins[position_of(packed[index]), first:end]
        target.add_to_bins(node, packed[index], index, weights[index], its_bins, block)


@inlined
def bins_from_block(node: NodeStats, first_bin: int, codes: int, histogram: Histogram) -> int:
    """Move a column's bins out of the block, and return how many are not empty."""
    width, bins = len(node.totals), 0
    block = histogram.block[first_bin * width :]
    for code in range(codes):
        magnitude = 0.0
        for index in range(width):
            source = np.uint64(code * width + index)
            histogram.totals[np.uint64(bins * width + index)] = value = block[source]
            block[source] = 0
            magnitude += abs(value)
        histogram.codes[np.uint64(bins)] = code
        bins += magnitude > 0
    return bins


@inlined
def bins_from_entries(node: NodeStats, column: SortedEntries, histogram: Histogram) -> int:
    """Add up a sorted column of categories, and return the number of bins."""
    width, bins, code, totals = len(node.totals), 0, -1, histogram.totals
    for entry in column.entries:
        if code_of(entry) != code:
            histogram.codes[bins] = code = code_of(entry)
            totals = histogram.totals[bins * width : (bins + 1) * width]
            totals[:] = 0
            bins += 1
        target.add_entry(node, column, entry, weight_of(column, entry), totals)
    return bins


@inlined
def entries_by_value(node: NodeStats, bins: int, histogram: Histogram) -> int:
    """Fill `histogram.entries` with the bins of a number or a date, and return the count of entries."""
    count, codes = 0, histogram.codes
    for bin in range(bins):
        count = target.bin_to_entries(node, histogram.totals, bin, codes[bin], histogram.entries, count)
    return count
