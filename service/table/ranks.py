"""Turning a column's cells into dense ranks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from .table import Column, ColumnType, Table

_MOST_DECIMALS = 9
_FEW_ROWS = 2000
"""Below this, the plain way is quicker than one that has to be set up."""


def narrow(codes: np.ndarray, distinct: int) -> np.ndarray:
    return codes.astype(np.min_scalar_type(distinct), copy=False)


def rank_numbers(name: str, cells: np.ndarray, type: ColumnType = "numeric") -> Column:
    """`cells` are finite doubles, or NaN for missing."""
    absent = np.isnan(cells)
    known = cells[~absent] if absent.any() else cells
    values, ranks = _rank_by_counting(known) or np.unique(known, return_inverse=True)
    codes = narrow(ranks, len(values))
    if known is not cells:
        codes = np.full(len(cells), len(values), codes.dtype)
        codes[~absent] = ranks
    return Column(name, type, values + 0.0, codes)  # adding zero turns -0.0 into 0.0


def _rank_by_counting(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Ranks with no sort, for numbers that lie on a short decimal grid, as most measurements do."""
    if len(cells) < _FEW_ROWS:
        return None
    low, high = float(cells.min()), float(cells.max())
    if max(-low, high) > 2**52 / 10**_MOST_DECIMALS and high - low > 4 * len(cells):
        return None
    sample = cells[:: len(cells) // 200]
    for scale in 10.0 ** np.arange(_MOST_DECIMALS + 1):
        if (high - low) * scale > 4 * len(cells) or max(-low, high) * scale > 2**52:
            return None
        if np.array_equal(np.rint(sample * scale) / scale, sample):
            break
    steps = np.rint(cells * scale)
    if not np.array_equal(steps / scale, cells):
        return None
    first = np.rint(low * scale)
    slots = (steps - first).astype(np.intp)
    taken = np.zeros(int(np.rint(high * scale) - first) + 1, bool)
    taken[slots] = True
    grid = np.flatnonzero(taken)
    rank_of_slot = np.empty(len(taken), np.min_scalar_type(len(grid)))
    rank_of_slot[grid] = np.arange(len(grid))
    return (grid + first) / scale, rank_of_slot.take(slots)


def index_text(cells: pl.Series) -> tuple[list[str], np.ndarray]:
    """The different strings in code-point order, and each cell's index. Null is one past the last."""
    if len(cells) < _FEW_ROWS or cells.null_count() == len(cells):
        words = cells.to_list()
        values = sorted(set(words) - {None})
        ranks = {word: rank for rank, word in enumerate([*values, None])}
        return values, np.array([ranks[word] for word in words], np.min_scalar_type(len(values)))
    distinct = cells.unique().drop_nulls().sort()
    codes = cells.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32).fill_null(len(distinct))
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
