"""Turning a column's cells into dense ranks."""

import numpy as np
import polars as pl

from ..kernels import kernel
from .steps import find_steps
from .table import Column, ColumnType

_FEW_ROWS, _FEW_WORDS = 2000, 5000
"""Below these, the plain way is quicker than one that has to be set up."""


def narrow(codes: np.ndarray, distinct: int) -> np.ndarray:
    return codes.astype(np.min_scalar_type(distinct), copy=False)


def rank_numbers(
    name: str, cells: np.ndarray, type: ColumnType = "numeric", room: np.ndarray | None = None
) -> Column:
    """`cells` are finite doubles, or NaN for missing. `room` is as many 32-bit words, to work in."""
    absent = np.isnan(cells)
    known = cells[~absent] if absent.any() else cells
    if len(known) > _FEW_ROWS and (found := find_steps(known, None if room is None else room[: len(known)])):
        grid, steps = found
        values, ranks = grid.numbers(_rank_in_place(steps)), steps
    else:
        values, ranks = np.unique(known + 0.0, return_inverse=True)  # adding zero turns -0.0 into 0.0
    codes = narrow(ranks, len(values))
    if known is not cells:
        codes, ranks = np.full(len(cells), len(values), codes.dtype), codes
        codes[~absent] = ranks
    return Column(name, type, values, codes)


def _rank_in_place(steps: np.ndarray) -> np.ndarray:
    """Replaces each step by its rank, and returns the different steps."""
    distinct = np.empty(len(steps), np.uint32)
    if (span := int(steps.max()) + 1) < 4 * len(steps):
        return distinct[: _rank_by_table(steps, np.zeros(span, np.uint32), distinct)]
    # On a sparse grid, sorting each step and its row as one word is far quicker than argsort.
    _pair_with_rows(steps, pairs := np.empty(len(steps), np.uint64))
    pairs.sort()
    return distinct[: _rank_in_order(pairs, steps, distinct)]


@kernel
def _rank_by_table(steps: np.ndarray, rank_of: np.ndarray, distinct: np.ndarray) -> int:
    for step in steps:
        rank_of[step] = 1
    count = np.uint32(0)
    for step, is_taken in enumerate(rank_of):  # the last is taken, so `count` stays within `distinct`
        rank_of[step], distinct[count] = count, step
        count = np.uint32(count + is_taken)
    for row, step in enumerate(steps):
        steps[row] = rank_of[step]
    return int(count)


@kernel
def _pair_with_rows(steps: np.ndarray, pairs: np.ndarray) -> None:
    for row in range(len(steps)):
        pairs[row] = np.uint64(steps[row]) << np.uint64(32) | np.uint64(row)


@kernel
def _rank_in_order(pairs: np.ndarray, ranks: np.ndarray, distinct: np.ndarray) -> int:
    rank, last = 0, pairs[0] >> 32
    for pair in pairs:
        rank += pair >> 32 != last
        distinct[rank] = last = pair >> 32
        ranks[np.uint32(pair)] = rank
    return rank + 1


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
