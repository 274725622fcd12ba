"""What reading a file takes in memory. Each step charges the request before it spends (see `memory`).

The figures are measured peaks, rounded up. They cover the whole way from the file to the stored table.
"""

from collections.abc import Sequence
from typing import cast

import polars as pl

from .. import memory
from ..threads import in_parallel, threads_for
from .raw import RawColumn

NUMBER_BYTES = 24
"""For a cell that is parsed straight into an array: itself, its code, its value and their stored form."""
TEXT_BYTES = 40
"""For a cell that is held as text first, apart from the text itself."""
OBJECT_BYTES = 100
"""For a cell that is a Python object first."""

_SCRATCH_BYTES = 32
"""For each row, in each thread that encodes a column."""
_COLUMN_BYTES = 5_000
_CATEGORY_BYTES = 400
_COPIES_OF_CATEGORY = 5
_FEW_CELLS = 10_000


def charge_cells(rows: int, columns: int, cell_bytes: int) -> None:
    scratch = min(columns, threads_for(rows)) * _SCRATCH_BYTES
    memory.charge(rows * (columns * cell_bytes + scratch) + columns * _COLUMN_BYTES)


def charge_distinct_texts(raws: Sequence[RawColumn], rows: int) -> None:
    """For columns to be read as categories or dates, in which each different text becomes a Python object."""
    if rows * len(raws) < _FEW_CELLS:
        return

    def measure(raw: RawColumn) -> tuple[int, float]:
        text = raw.as_text()
        return cast(int, text.approx_n_unique()), float(text.str.len_bytes().cast(pl.Int64).sum()) / rows

    for count, length in in_parallel(measure, raws, rows):
        charge_categories(count, length)


def charge_categories(count: int, length: float = 10) -> None:
    memory.charge(int(count * (_CATEGORY_BYTES + _COPIES_OF_CATEGORY * length)))
