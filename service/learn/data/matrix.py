"""A table encoded for the kernels. It is made once, and shared by every fold and criterion.

A node searches a column in one of two ways. While it has many more samples than the column has values, it
adds them up in a *histogram*, with a bin for each value. Once it has fewer, it *sorts* them by that column,
and the splits below it keep that order. A column with very many values has no bins, and is sorted at once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import Refusal
from ...kernels import inlined, kernel
from ...table import Column, Table
from ...threads import in_parallel
from ...tree import HIGHEST, offsets
from .entries import LABEL_MASK, POSITION_MASK, position_of

BLOCK = 32
"""The columns whose bins are filled in one pass: one cache line of each row."""
MIN_BINS = 32
"""A column with no more values than this has bins, however many classes there are."""
MAX_BINS = 2**16 // BLOCK - 1
"""So that the bins of a whole block can be numbered in 16 bits."""
MAX_HISTOGRAM_CELLS = 8192
"""Of one column: its bins times the classes."""
MAX_QUANTITY = 1e100

COLUMN = np.dtype(
    [
        ("size", np.int64),  # the number of values, which is also the code of a missing one
        ("slot", np.int64),  # its index in `attributes`
        ("first_bin", np.int64),  # where its bins begin in its block's histogram
        ("first_value", np.int64),  # where its values and its missing code begin in `values`
        ("numeric", np.bool_),
        ("date", np.bool_),
        ("has_missing", np.bool_),
    ],
    align=True,
)


class TrainingMatrix(NamedTuple):
    """Columns have *slots* in the order in which they get sorted, so those without bins come first."""

    columns: np.ndarray  # (attributes,) COLUMN
    attributes: np.ndarray  # by slot
    sort_below: np.ndarray  # by slot, of those that ever get sorted: the fewest samples for a histogram
    wide_codes: np.ndarray  # (slots without bins, rows) uint32
    narrow_codes: np.ndarray  # (slots with bins, rows) uint16
    bins: np.ndarray  # (rows, slots with bins) uint16: each cell's code plus its column's first bin
    values: np.ndarray  # of every attribute, end to end; only those of numbers and dates are filled in
    max_categories: int
    xlogx_table: np.ndarray  # n · log2(n) for each possible number of rows

    def of_rows(self, rows: np.ndarray) -> "TrainingMatrix":
        wide, narrow = self.wide_codes.take(rows, axis=1), self.narrow_codes.take(rows, axis=1)
        return self._replace(wide_codes=wide, narrow_codes=narrow, bins=self.bins.take(rows, axis=0))


def encode(table: Table, columns: Sequence[Column]) -> TrainingMatrix:
    _check_size(table, columns)
    rows, width, layout = table.rows, totals_width(table), np.zeros(len(columns), COLUMN)
    layout["size"] = sizes = np.array([len(column.values) for column in columns], np.int64)
    layout["numeric"] = [column.type != "categorical" for column in columns]
    layout["date"] = [column.type == "date" for column in columns]
    layout["first_value"] = offsets(sizes + 1)[:-1]

    is_wide = sizes > max(MIN_BINS, min(MAX_BINS, MAX_HISTOGRAM_CELLS // width))
    # A sorted entry costs about two cells of a histogram. Sorted categories are added up into bins all the
    # same, so they gain only at a node that lacks most of them. A column of very few is never sorted.
    sort_below = np.where(layout["numeric"], sizes * width // 2, sizes // 2 - 4)
    sort_below[is_wide] = np.iinfo(np.int64).max
    attributes, wide = np.argsort(-sort_below, kind="stable"), np.count_nonzero(is_wide)
    layout["slot"][attributes] = np.arange(len(columns))
    starts = offsets(sizes[attributes[wide:]] + 1)[:-1]
    layout["first_bin"][attributes[wide:]] = first_bins = starts - starts[np.arange(len(starts)) & -BLOCK]

    wide_codes, narrow_codes = np.empty((wide, rows), np.uint32), np.empty((len(starts), rows), np.uint16)
    codes, values = [*wide_codes, *narrow_codes], np.empty((sizes + 1).sum())

    def fill(attribute: int) -> bool:
        column, start = columns[attribute], layout["first_value"][attribute]
        codes[layout["slot"][attribute]][:] = column.codes
        if column.type != "categorical":
            values[start : start + len(column.values)] = column.values
            values[start + len(column.values)] = HIGHEST[column.type]
        return bool(column.codes.max() == len(column.values))

    layout["has_missing"] = in_parallel(fill, range(len(columns)), rows // 10)
    xlogx_table = np.arange(rows + 1.0)
    xlogx_table[1:] *= np.log2(xlogx_table[1:])
    return TrainingMatrix(
        columns=layout,
        attributes=attributes,
        sort_below=sort_below[attributes[: np.count_nonzero(sort_below > 0)]],
        wide_codes=wide_codes,
        narrow_codes=narrow_codes,
        bins=np.add(narrow_codes.T, first_bins.astype(np.uint16), order="C"),
        values=values,
        max_categories=int(sizes[~layout["numeric"]].max(initial=0)),
        xlogx_table=xlogx_table,
    )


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
def code_at(matrix: TrainingMatrix, slot: int, sample: int) -> Any:
    if slot < len(matrix.wide_codes):
        return np.int64(matrix.wide_codes[np.uint64(slot), position_of(sample)])
    narrow_slot = np.uint64(slot - len(matrix.wide_codes))
    return np.int64(matrix.narrow_codes[narrow_slot, position_of(sample)])


@kernel
def mark_present(matrix: TrainingMatrix, samples: np.ndarray, present: np.ndarray) -> None:
    """Mark the codes that these samples hold. `present` is indexed like `matrix.values`."""
    for attribute in range(len(matrix.columns)):
        column = matrix.columns[attribute]
        marks, unmarked = present[column.first_value :], column.size + column.has_missing
        for sample in samples:
            code = code_at(matrix, column.slot, sample)
            unmarked -= not marks[code]
            marks[code] = True
            if not unmarked:
                break
