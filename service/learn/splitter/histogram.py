"""Adding up a node's samples by the value of an attribute."""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined, prefetch, trailing_zeros
from .. import target
from ..data.entries import SortedEntries, code_of, position_of, weight_of
from ..data.matrix import BLOCK, TrainingMatrix
from ..target import NodeStats

_PREFETCH_DISTANCE = 12


class Histogram(NamedTuple):
    """Scratch space. The last three hold one attribute at a time, and only its bins that are not empty."""

    block: np.ndarray  # the totals of each bin of a block of columns, end to end; zero between calls
    seen: np.ndarray  # one bit for each value of a column; zero between calls
    totals: np.ndarray  # of each bin, end to end
    codes: np.ndarray  # of each bin
    entries: np.ndarray  # the same bins as entries, for the threshold scan

    @classmethod
    def of(cls, matrix: TrainingMatrix, rows: int, width: int) -> "Histogram":
        sizes = matrix.columns["size"][matrix.histogram_columns] + 1
        largest = sizes.max(initial=1)
        bins = max(largest, min(rows, matrix.max_categories + 1)) + 2
        return cls(
            block=np.zeros(min(sizes.sum(), BLOCK * largest) * width),
            seen=np.zeros(largest // 64 + 1, np.uint64),
            totals=np.empty(bins * width),
            codes=np.empty(bins, np.int64),
            entries=np.empty(min(bins * width, rows) + 1, np.int64),
        )


@inlined
def fill_block(
    node: NodeStats, bins: np.ndarray, slot: int, samples: np.ndarray, weights: np.ndarray, block: np.ndarray
) -> None:
    """Add the samples to the block of columns that begins at `slot` of the matrix's `bins`."""
    for index in range(len(samples)):
        coming = samples[min(index + _PREFETCH_DISTANCE, len(samples) - 1)]
        prefetch(bins[position_of(coming), slot:])
        its_bins = bins[position_of(samples[index]), slot : slot + BLOCK]
        target.add_to_bins(node, samples[index], index, weights[index], its_bins, block)


@inlined
def bins_from_block(
    node: NodeStats, matrix: TrainingMatrix, slot: int, samples: np.ndarray, histogram: Histogram
) -> int:
    """Move a histogram column's bins out of the block, and return how many are not empty."""
    column, width, bins = matrix.columns[matrix.histogram_columns[slot]], len(node.totals), 0
    values, block = column.size + 1, histogram.block[column.first_bin * width :]
    if values <= 2 * len(samples) + 8:
        for code in range(values):
            bins += _move_bin(block, code, width, histogram, bins)
        return bins
    # A small node holds few of a column's values, and asking its samples is quicker than trying them all.
    for index in range(len(samples)):
        code = matrix.bins[position_of(samples[index]), np.uint64(slot)] - column.first_bin
        histogram.seen[np.uint64(code >> 6)] |= np.uint64(1) << np.uint64(code & 63)
    for word in range((values + 63) // 64):
        bits, histogram.seen[word] = histogram.seen[word], 0
        while bits:
            bins += _move_bin(block, 64 * word + np.int64(trailing_zeros(bits)), width, histogram, bins)
            bits &= bits - np.uint64(1)
    return bins


@inlined
def _move_bin(block: np.ndarray, code: int, width: int, histogram: Histogram, bin: int) -> bool:
    """Returns whether the bin holds anything."""
    magnitude = 0.0
    for index in range(width):
        source = np.uint64(code * width + index)
        histogram.totals[np.uint64(bin * width + index)] = value = block[source]
        block[source] = 0
        magnitude += abs(value)
    histogram.codes[np.uint64(bin)] = code
    return magnitude > 0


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
