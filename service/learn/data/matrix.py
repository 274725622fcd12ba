"""A table encoded for the kernels. It is made once, and shared by every fold and criterion.

A column with few values is a *histogram column*: it has a bin for each value, which each node fills in one
pass over its samples. A column with many is a *sorted column*: it is sorted once, and splits keep its order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import Refusal
from ...kernels import inlined, kernel
from ...table import Column, Table
from ...tree import HIGHEST, offsets
from .entries import CODE_SHIFT, LABEL_MASK, POSITION_MASK, position_of, with_position

BLOCK = 32
"""The histogram columns that are counted in one pass: one cache line of each row."""
MIN_BINS = 32
"""A column with no more values than this is always a histogram column."""
MAX_BINS = 2**16 // BLOCK - 1
"""So that the bins of a whole block can be numbered in 16 bits."""
MAX_HISTOGRAM_CELLS = 8192
"""Of one column: its bins times the classes."""
MAX_QUANTITY = 1e100

COLUMN = np.dtype(
    [
        ("size", np.int64),  # the number of values, which is also the code of a missing one
        ("slot", np.int64),  # its index in `bins` or `sorted_codes`
        ("first_bin", np.int64),  # where a histogram column begins in its block's histogram
        ("first_value", np.int64),  # where its values and its missing code begin in `values`
        ("numeric", np.bool_),
        ("date", np.bool_),
        ("sorted", np.bool_),
        ("has_missing", np.bool_),
    ],
    align=True,
)


class TrainingMatrix(NamedTuple):
    columns: np.ndarray  # (attributes,) COLUMN
    histogram_columns: np.ndarray  # the attribute in each slot of `bins`
    sorted_columns: np.ndarray  # the attribute in each slot of `sorted_codes`
    bins: np.ndarray  # (rows, slots) uint16: each cell's code plus its column's first bin
    sorted_codes: np.ndarray  # (slots, rows) uint32
    values: np.ndarray  # of every attribute, end to end; only those of numbers and dates are filled in
    max_categories: int
    xlogx_table: np.ndarray  # n · log2(n) for each possible number of rows


def encode(table: Table, columns: Sequence[Column]) -> TrainingMatrix:
    _check_size(table, columns)
    rows, layout = table.rows, np.zeros(len(columns), COLUMN)
    layout["size"] = sizes = np.array([len(column.values) for column in columns], np.int64)
    layout["numeric"] = [column.type != "categorical" for column in columns]
    layout["date"] = [column.type == "date" for column in columns]
    layout["has_missing"] = [column.codes.max() == len(column.values) for column in columns]
    most_bins = min(MAX_BINS, MAX_HISTOGRAM_CELLS // totals_width(table), rows // 8)
    layout["sorted"] = sizes > max(MIN_BINS, most_bins)
    layout["first_value"] = offsets(sizes + 1)[:-1]

    binned, presorted = np.flatnonzero(~layout["sorted"]), np.flatnonzero(layout["sorted"])
    layout["slot"][binned] = slots = np.arange(len(binned))
    layout["slot"][presorted] = np.arange(len(presorted))
    starts = offsets(sizes[binned] + 1)[:-1]
    layout["first_bin"][binned] = first_bins = starts - starts[slots // BLOCK * BLOCK]

    def codes(attributes: np.ndarray, dtype: type) -> np.ndarray:
        return np.array([columns[index].codes for index in attributes], dtype).reshape(-1, rows)

    bins = np.add(codes(binned, np.uint16).T, first_bins.astype(np.uint16), order="C")
    values = np.empty((sizes + 1).sum())
    for column, start in zip(columns, layout["first_value"], strict=True):
        if column.type != "categorical":
            values[start : start + len(column.values)] = column.values
            values[start + len(column.values)] = HIGHEST[column.type]
    xlogx_table = np.arange(rows + 1.0)
    xlogx_table[1:] *= np.log2(xlogx_table[1:])
    max_categories = int(sizes[~layout["numeric"]].max(initial=0))
    sorted_codes = codes(presorted, np.uint32)
    return TrainingMatrix(layout, binned, presorted, bins, sorted_codes, values, max_categories, xlogx_table)


def totals_width(table: Table) -> int:
    """How many numbers the totals of a set of samples have. `target/` says what they are."""
    return len(table.classes) if table.task == "classification" else 4


def _check_size(table: Table, columns: Sequence[Column]) -> None:
    classes, targets = totals_width(table), table.by_name[table.target].values
    if table.task == "regression" and np.abs(targets).max() > MAX_QUANTITY:
        message = (
            f"{table.target!r} has values past ±{MAX_QUANTITY:g}, too large to square. Use a larger unit."
        )
        raise Refusal("target_too_large", message, column=table.target)
    if table.rows > POSITION_MASK or classes > LABEL_MASK:
        message = f"A tree is built from {POSITION_MASK:,} rows and {LABEL_MASK:,} classes at most."
        raise Refusal("table_too_large", message)
    for column in columns:
        if column.type == "categorical" and (len(column.values) + 1) * classes > POSITION_MASK:
            message = (
                f"{column.name!r} has {len(column.values):,} categories, which is too many to count by "
                f"{classes:,} classes. Leave the column out, or list it under the option ignore."
            )
            raise Refusal("table_too_large", message, column=column.name)


@inlined
def look_up_codes(matrix: TrainingMatrix, attribute: int, samples: np.ndarray, codes: np.ndarray) -> None:
    slot, first_bin = np.uint64(matrix.columns[attribute].slot), matrix.columns[attribute].first_bin
    if matrix.columns[attribute].sorted:
        for index in range(len(samples)):
            codes[index] = matrix.sorted_codes[slot, position_of(samples[index])]
    else:
        for index in range(len(samples)):
            codes[index] = matrix.bins[position_of(samples[index]), slot] - first_bin


@kernel
def mark_present(matrix: TrainingMatrix, samples: np.ndarray, present: np.ndarray) -> None:
    """Mark the codes that these samples hold. `present` is indexed like `matrix.values`."""
    for attribute in range(len(matrix.columns)):
        column = matrix.columns[attribute]
        marks, unmarked = present[column.first_value :], column.size + column.has_missing
        for sample in samples:
            row = position_of(sample)
            if column.sorted:
                code = np.int64(matrix.sorted_codes[column.slot, row])
            else:
                code = matrix.bins[row, column.slot] - column.first_bin
            unmarked -= not marks[code]
            marks[code] = True
            if not unmarked:
                break


@kernel
def fill_entries(codes: np.ndarray, samples: np.ndarray, entries: np.ndarray) -> None:
    """The entries of one sorted column, not yet in order."""
    for position in range(len(samples)):
        code = np.int64(codes[position_of(samples[position])])
        entries[position] = code << CODE_SHIFT | with_position(samples[position], position)
