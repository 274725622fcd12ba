"""Tables on their way out: as JSON rows, Parquet, and CSV that is safe to open in a spreadsheet."""

import io
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from .. import memory
from .cells import MAX_EXACT, format_date
from .table import Column, Table

TARGET_KEY = "gaintree.target"
"""Where a Parquet file's metadata names its target."""

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_HARMLESS = r"^[+-]([0-9]+[.,]?[0-9]*([eE][+-]?[0-9]+)?|[.,][0-9]+)?$"
_PART_BYTES = 8 << 20
_WIDE_PART_ROWS, _WIDE_PART_BYTES = 200, 48 << 20
"""Each column of a part has a fixed cost, so the parts of a wide table are larger."""
_NUMBER_BYTES = 24
_OBJECT_BYTES = 120
"""About what a cell takes as a Python object, with its place in a list or dict and its JSON."""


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
    """In parts. Their memory is charged at once, so that nothing is refused after the first."""
    row_bytes = sum(map(_widest_cell, table.columns))
    step = max(_PART_BYTES // row_bytes, min(_WIDE_PART_ROWS, _WIDE_PART_BYTES // row_bytes), 1)
    memory.charge(3 * min(step, table.rows) * row_bytes + _text_bytes(table))
    readers = {column.name: _cell_reader(column) for column in table.columns}

    def part(start: int) -> bytes:
        rows = slice(start, start + step)
        return write_csv({name: read(rows) for name, read in readers.items()}, header=start == 0)

    return map(part, range(0, table.rows, step))


def _widest_cell(column: Column) -> int:
    return _NUMBER_BYTES + max(map(len, column.attribute.categories), default=0)


def _text_bytes(table: Table) -> int:
    """What it takes to spell out each different category and date once."""
    spelled = [column for column in table.columns if column.type != "numeric"]
    return sum(
        _OBJECT_BYTES * len(each.values) + sum(map(len, each.attribute.categories)) for each in spelled
    )


def _cell_reader(column: Column) -> Callable[[slice], pl.Series]:
    """Gives some rows for display. Numbers are looked up in place, since nearly all may differ."""
    if column.type != "numeric" or not len(column.values):
        shown = _for_display(column, column.values).extend_constant(None, 1)
        return lambda rows: shown.gather(column.codes[rows])
    dtype = pl.Int64 if _are_whole(column.values) else pl.Float64

    def read(rows: slice) -> pl.Series:
        numbers = column.values.take(codes := column.codes[rows], mode="clip")
        numbers[codes == len(column.values)] = np.nan
        return pl.Series(numbers, nan_to_null=True).cast(dtype)

    return read


def table_as_records(table: Table, start: int, stop: int) -> list[dict[str, Any]]:
    def size(column: Column) -> int:
        codes = column.codes[start:stop]
        texts = column.values[codes[codes < len(column.values)]] if column.type == "categorical" else ()
        return len(codes) * (_OBJECT_BYTES + 2 * len(column.name)) + 4 * sum(map(len, texts))

    def cells(column: Column) -> list[Any]:
        codes = column.codes[start:stop]
        known = codes < len(column.values)
        shown = iter(_for_display(column, column.values[codes[known]]).to_list())
        return [next(shown) if is_known else None for is_known in known.tolist()]

    memory.charge(sum(map(size, table.columns)))
    rows = zip(*map(cells, table.columns), strict=True)
    return [dict(zip(table.by_name, row, strict=True)) for row in rows]


def _for_display(column: Column, values: np.ndarray) -> pl.Series:
    """Some of a column's values as people write them: dates in ISO 8601, whole numbers with no point."""
    if column.type == "categorical":
        return pl.Series(values.tolist(), dtype=pl.String)
    if column.type == "date":
        return pl.Series([format_date(value) for value in values.tolist()], dtype=pl.String)
    return pl.Series(values.astype(np.int64) if _are_whole(values) else values)


def _are_whole(values: np.ndarray) -> bool:
    return bool(np.all((values == np.trunc(values)) & (np.abs(values) < MAX_EXACT)))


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

    memory.charge(_NUMBER_BYTES * table.rows * len(table.columns) + 2 * _text_bytes(table))
    out = io.BytesIO()
    frame = pl.DataFrame({column.name: cells(column) for column in table.columns})
    frame.write_parquet(out, metadata={TARGET_KEY: table.target})
    return out.getvalue()
