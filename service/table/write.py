"""Tables on their way out: as JSON rows, Parquet, and CSV that is safe to open in a spreadsheet."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from .cells import MAX_EXACT, format_date
from .table import Column, Table

TARGET_KEY = "gaintree.target"
"""Where a Parquet file's metadata names its target."""

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_HARMLESS = r"^[+-]([0-9]+[.,]?[0-9]*([eE][+-]?[0-9]+)?|[.,][0-9]+)?$"
_CELLS_AT_ONCE = 2_000_000


def write_csv(columns: pl.DataFrame | Mapping[str, Any], header: bool = True) -> bytes:
    """UTF-8 CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    frame = pl.DataFrame(columns, strict=False)
    out = io.BytesIO()
    if header:
        names = _escape_formulas(pl.Series(frame.columns, dtype=pl.String))
        names.to_frame().transpose().write_csv(out, include_header=False)
    # Polars would take a name like `^a.*$` for a pattern, so the columns are numbered instead.
    safe = {str(index): _escape_formulas(cells.alias("")) for index, cells in enumerate(frame)}
    pl.DataFrame(safe).write_csv(out, include_header=False)
    return out.getvalue()


def _escape_formulas(cells: pl.Series) -> pl.Series:
    if isinstance(cells.dtype, pl.Enum):
        return _escape_formulas(cells.dtype.categories).gather(cells.to_physical())
    if cells.dtype not in (pl.String, pl.Categorical):
        return cells
    text = cells.cast(pl.String)
    risky = text.str.contains(_FORMULA)
    return ("'" + text).zip_with(risky & ~text.str.contains(_HARMLESS), text) if risky.any() else text


def table_as_csv(table: Table) -> Iterator[bytes]:
    shown = {column.name: _for_display(column, column.values) for column in table.columns}
    values = {name: known.extend_constant(None, 1) for name, known in shown.items()}
    step = max(_CELLS_AT_ONCE // len(values), 1)
    for start in range(0, table.rows, step):
        rows = slice(start, start + step)
        part = {column.name: values[column.name].gather(column.codes[rows]) for column in table.columns}
        yield write_csv(part, header=start == 0)


def table_as_records(table: Table, start: int, stop: int) -> list[dict[str, Any]]:
    def cells(column: Column) -> list[Any]:
        codes = column.codes[start:stop]
        known = codes < len(column.values)
        shown = iter(_for_display(column, column.values[codes[known]]).to_list())
        return [next(shown) if is_known else None for is_known in known.tolist()]

    rows = zip(*map(cells, table.columns), strict=True)
    return [dict(zip(table.by_name, row, strict=True)) for row in rows]


def _for_display(column: Column, values: np.ndarray) -> pl.Series:
    """Some of a column's values as people write them: dates in ISO 8601, whole numbers with no point."""
    if column.type == "categorical":
        return pl.Series(values.tolist(), dtype=pl.String)
    if column.type == "date":
        return pl.Series([format_date(value) for value in values.tolist()], dtype=pl.String)
    whole = np.all((values == np.trunc(values)) & (np.abs(values) < MAX_EXACT))
    return pl.Series(values.astype(np.int64) if whole else values)


def table_as_parquet(table: Table) -> bytes:
    """Parquet that declares each column's type and the target, so that it reads back as the same table."""

    def cells(column: Column) -> pl.Series:
        if column.type == "categorical":
            categories = column.attribute.categories
            values = pl.Series([*categories, None], dtype=pl.Enum(categories))
        else:
            values = pl.Series(np.append(column.values, np.nan), nan_to_null=True)
        if column.type == "date":
            values = values.cast(pl.Int64).cast(pl.Datetime("ms"))
        return values.gather(column.codes)

    out = io.BytesIO()
    frame = pl.DataFrame({column.name: cells(column) for column in table.columns})
    frame.write_parquet(out, metadata={TARGET_KEY: table.target})
    return out.getvalue()
