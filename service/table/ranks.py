"""Turning a column's cells into dense ranks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from .steps import find_steps
from .table import Column, ColumnType, Table

_BLOCK = 2**16
_FEW_ROWS, _FEW_WORDS = 2000, 5000
"""Below these, the plain way is quicker than one that has to be set up."""


def narrow(codes: np.ndarray, distinct: int) -> np.ndarray:
    return codes.astype(np.min_scalar_type(distinct), copy=False)


def rank_numbers(name: str, cells: np.ndarray, type: ColumnType = "numeric") -> Column:
    """`cells` are finite doubles, or NaN for missing."""
    absent = np.isnan(cells)
    known = cells[~absent] if absent.any() else cells
    if len(known) > _FEW_ROWS and (found := find_steps(known)):
        grid, steps = found
        distinct, ranks = _count(steps) if steps.max() < 4 * len(steps) else _sort(steps)
        values = grid.numbers(distinct)
    else:
        values, ranks = np.unique(known + 0.0, return_inverse=True)  # adding zero turns -0.0 into 0.0
    codes = narrow(ranks, len(values))
    if known is not cells:
        codes, ranks = np.full(len(cells), len(values), codes.dtype), codes
        codes[~absent] = ranks
    return Column(name, type, values, codes)


def _count(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different steps and each one's rank, with no sort. The ranks overwrite `steps`."""
    taken = np.zeros(int(steps.max()) + 1, bool)
    blocks = np.array_split(steps, len(steps) // _BLOCK + 1)  # fresh memory costs more than the work itself
    for block in blocks:
        taken[block.astype(np.intp)] = True
    distinct = np.flatnonzero(taken)
    rank_of = np.empty(len(taken), np.uint32)
    rank_of[distinct] = np.arange(len(distinct), dtype=np.uint32)
    for block in blocks:
        block[:] = rank_of.take(block)
    return distinct, steps


def _sort(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same for a sparse grid. Sorting each step and its row as one word is far quicker than argsort."""
    pairs = np.empty((len(steps), 2), "<u4")
    rows, in_order = pairs.T
    rows[:], in_order[:] = np.arange(len(steps), dtype=np.uint32), steps
    pairs.view("<u8").ravel().sort()
    is_new = np.append(True, in_order[1:] != in_order[:-1])
    ranks = np.cumsum(is_new, dtype=np.uint32)
    ranks -= 1
    steps[rows.astype(np.intp)] = ranks
    return in_order[is_new], steps


def index_text(cells: pl.Series) -> tuple[list[str], np.ndarray]:
    """The different strings in code-point order, and each cell's index. Null is one past the last."""
    if len(cells) < _FEW_WORDS or cells.null_count() == len(cells):
        words = cells.to_list()
        values = sorted(set(words) - {None})
        ranks = {word: rank for rank, word in enumerate([*values, None])}
        return values, np.array([ranks[word] for word in words], np.min_scalar_type(len(values)))
    # The first rows usually hold every category, which saves a pass.
    for some in (cells.head(_FEW_WORDS), cells):
        distinct = some.unique().drop_nulls().sort()
        indexed = cells.cast(pl.Enum(distinct), strict=False)
        if indexed.null_count() == cells.null_count():
            break
    codes = indexed.to_physical()
    if codes.has_nulls():
        codes = codes.cast(pl.UInt32).fill_null(len(distinct))
    return distinct.to_list(), codes.to_numpy().astype(np.min_scalar_type(len(distinct)))


def rank_text(name: str, cells: pl.Series) -> Column:
    values, codes = index_text(cells)
    return Column(name, "categorical", np.array(values, object), codes)


def make_table(columns: pl.DataFrame | Mapping[str, Any], target: str | None = None) -> Table:
    """A table from cells that are typed already, with none of the reader's rules.

    Numbers are numeric, dates are dates, and all else is categorical, as is the target (by default the
    last column). None and NaN are missing.
    """
    frame = pl.DataFrame(columns, strict=False)
    target = target or frame.columns[-1]

    def rank(cells: pl.Series) -> Column:
        if cells.name != target and cells.dtype in (pl.Date, pl.Datetime):
            return rank_numbers(cells.name, cells.dt.epoch("ms").cast(pl.Float64).to_numpy(), "date")
        if cells.name != target and (cells.dtype.is_numeric() or cells.dtype == pl.Null):
            return rank_numbers(cells.name, cells.cast(pl.Float64).to_numpy())
        return rank_text(cells.name, cells.cast(pl.String))

    return Table([rank(cells) for cells in frame], target)
