"""Encoding a column's cells as dense ranks."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from .cells import clean_categories, is_one_word, number_variants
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
    values, codes = index_texts(cells)
    return Column(name, "categorical", np.array(values, object), codes)


def index_texts(cells: pl.Series) -> tuple[list[str], np.ndarray]:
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
    """The cells cleaned, and without the `missing` markers, which under `fold_case` match in any case."""
    column = encode_text(name, cells)
    return recode(column, clean_categories(column.values.tolist(), missing, fold_case))


def same_values(column: Column, fold_case: bool | None, are_classes: bool) -> list[list[str]]:
    """Each set of spellings that are one value: Yes and yes, and among classes also 1 and 1.0."""
    groups = column.case_variants if fold_case else []
    if fold_case is None:
        groups = list(filter(is_one_word, column.case_variants))
    return groups + (number_variants(column.attribute.categories) if are_classes else [])


def merge_values(column: Column, groups: Sequence[Sequence[str]]) -> Column:
    """The column with each group of its values as one, under the commonest spelling."""
    if not groups:
        return column
    values = column.values.tolist()
    counts = dict(zip(values, np.bincount(column.codes).tolist(), strict=False))
    kept: dict[str, str] = {}
    for group in groups:
        kept |= dict.fromkeys(group, max(group, key=counts.__getitem__))
    return recode(column, [kept.get(value, value) for value in values])


def recode(column: Column, replacements: list[str]) -> Column:
    """The column with each of its values replaced by the text at the same index. An empty one is missing."""
    values = sorted(set(replacements) - {""})
    if column.type == "categorical" and values == replacements == column.values.tolist():
        return column
    ranks = {value: rank for rank, value in enumerate(values)}
    new_codes = [*(ranks.get(text, len(values)) for text in replacements), len(values)]
    codes = np.array(new_codes, np.min_scalar_type(len(values)))[column.codes]
    return Column(column.name, "categorical", np.array(values, object), codes)
