"""Encoding a column's cells as dense ranks."""

from collections.abc import Collection

import numpy as np
import polars as pl

from .cells import clean, group_by
from .fixed_point import to_fixed_point
from .table import Column, ColumnType

# Below these lengths, the plain way is quicker than one that has to be set up.
_FEW_NUMBERS = 2000
_FEW_TEXTS = 5000


def encode_numbers(name: str, cells: np.ndarray, type: ColumnType = "numeric") -> Column:
    """`cells` are finite doubles, or NaN for missing."""
    is_missing = np.isnan(cells)
    known = cells[~is_missing] if is_missing.any() else cells
    if len(known) > _FEW_NUMBERS and (found := to_fixed_point(known)):
        fixed_point, integers = found
        distinct, ranks = _rank_integers(integers)
        values = fixed_point.to_numbers(distinct)
    else:
        values, ranks = np.unique(known + 0.0, return_inverse=True)  # adding zero turns -0.0 into 0.0
    code_type = np.min_scalar_type(len(values))
    if len(known) == len(cells):
        return Column(name, type, values, ranks.astype(code_type, copy=False))
    codes = np.full(len(cells), len(values), code_type)
    codes[~is_missing] = ranks
    return Column(name, type, values, codes)


def _rank_integers(integers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What `np.unique` gives with `return_inverse`. Its argsort would add a third to a large upload."""
    span = int(integers.max()) + 1
    if span < 4 * len(integers):
        is_present = np.zeros(span, bool)
        is_present[integers] = True
        distinct = np.flatnonzero(is_present)
        rank_of = np.empty(span, np.uint32)
        rank_of[distinct] = np.arange(len(distinct), dtype=np.uint32)
        return distinct, rank_of.take(integers)
    # The range is too wide for a lookup table, so each integer is sorted with its row as one 64-bit key.
    keys = integers.view(np.uint64) << 32
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()
    rows = keys.astype(np.uint32)
    keys >>= 32
    is_first = np.append(True, keys[1:] != keys[:-1])
    ranks = np.empty(len(integers), np.uint32)
    ranks[rows] = np.cumsum(is_first, dtype=np.uint32) - 1
    return keys[is_first], ranks


def encode_text(name: str, cells: pl.Series) -> Column:
    """The cells exactly as they are. Only null is missing."""
    values, codes = _rank_text(cells)
    return Column(name, "categorical", np.array(values, object), codes)


def _rank_text(cells: pl.Series) -> tuple[list[str], np.ndarray]:
    """The different strings in code-point order, and each cell's index. Null is one past the last."""
    if len(cells) < _FEW_TEXTS or cells.null_count() == len(cells):
        texts = cells.to_list()
        values = sorted(set(texts) - {None})
        ranks = {text: rank for rank, text in enumerate([*values, None])}
        return values, np.array([ranks[text] for text in texts], np.min_scalar_type(len(values)))
    # The first rows usually hold every category, which saves a pass.
    for some in (cells.head(_FEW_TEXTS), cells):
        distinct = some.unique().drop_nulls().sort()
        indexed = cells.cast(pl.Enum(distinct), strict=False)
        if indexed.null_count() == cells.null_count():
            break
    codes = indexed.to_physical()
    if codes.has_nulls():
        codes = codes.cast(pl.UInt32).fill_null(len(distinct))
    return distinct.to_list(), codes.to_numpy().astype(np.min_scalar_type(len(distinct)))


def encode_categories(
    name: str, cells: pl.Series, missing: Collection[str], fold_case: bool = False
) -> Column:
    """The cells cleaned, and without the `missing` markers. Folding case keeps each commonest spelling."""
    column = encode_text(name, cells)
    column = recode(column, [clean(value) for value in column.values.tolist()], missing)
    if not fold_case:
        return column
    values = column.values.tolist()
    counts = dict(zip(values, np.bincount(column.codes).tolist(), strict=False))
    spellings = group_by(values, str.casefold)
    kept = {folded: max(alike, key=lambda value: counts[value]) for folded, alike in spellings.items()}
    kept |= {marker.casefold(): "" for marker in missing}
    return recode(column, [kept[value.casefold()] for value in values], missing)


def recode(column: Column, replacements: list[str], missing: Collection[str]) -> Column:
    """The column with each of its values replaced by the text at the same index."""
    values = sorted(set(replacements).difference(missing))
    if values == replacements == column.values.tolist():
        return column
    ranks = {value: rank for rank, value in enumerate(values)}
    new_codes = [*(ranks.get(text, len(values)) for text in replacements), len(values)]
    codes = np.array(new_codes, np.min_scalar_type(len(values)))[column.codes]
    return Column(column.name, "categorical", np.array(values, object), codes)
