"""Parquet. Its dates, and its enums and dictionaries, keep their declared types."""

from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow
import pyarrow.parquet

from ...errors import Refusal
from ..cells import EARLIEST, LATEST, MAX_EXACT, clean, quote
from ..raw import RawColumn, RawTable, Source
from ..write import TARGET_KEY

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(source: Source) -> RawTable:
    try:
        return _read_file(source)
    except (pyarrow.ArrowException, OSError, ValueError, pl.exceptions.PolarsError):
        message = (
            "The file is not Parquet, or is damaged. If it is in another format, name that with format=."
        )
        raise Refusal("bad_parquet", message, option="format") from None


def _read_file(source: Source) -> RawTable:
    """With Arrow, which tells the unpacked size beforehand and does not panic over a damaged page."""
    content = pyarrow.BufferReader(source.data)
    footer = pyarrow.parquet.read_metadata(content)
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    rows = sum(group.num_rows for group in groups)
    source.limits.check_shape(rows, footer.num_columns)
    source.limits.check_bytes(sum(group.total_byte_size for group in groups))
    schema = footer.schema.to_arrow_schema()
    # A long string that is stored once may stand in every row, so text stays in its dictionary at first.
    flat = [field.name for field in schema if not pyarrow.types.is_nested(field.type)]
    file = pyarrow.parquet.ParquetFile(content, metadata=footer, read_dictionary=flat)
    needed = source.needed([clean(name) for name in schema.names])
    columns, text_bytes = [], 0
    for field in schema:
        name = clean(field.name)
        if name not in needed:
            columns.append(RawColumn.skipped(name))
            continue
        if field.name not in flat:
            message = f"Column {quote(name)} holds lists or structures. Leave it out."
            raise Refusal("nested_value", message, column=name)
        stored = file.read([field.name]).column(0)
        stored.validate(full=True)
        cells = pl.concat(list(map(_convert, stored.chunks or [pyarrow.nulls(0)]))).alias(name)
        if len(cells) != rows:
            raise ValueError("the footer is wrong")
        if cells.dtype in (pl.String, pl.Binary):
            text_bytes += int(cells.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
            source.limits.check_bytes(text_bytes)
        if pyarrow.types.is_dictionary(field.type):
            columns.append(RawColumn.of_text(name, cells.cast(pl.String), "categorical"))
        else:
            columns.append(_read_column(cells))
    if schema.names[-1:] == [_PANDAS_INDEX]:
        columns.insert(0, replace(columns.pop(), name=""))
    target = (footer.metadata or {}).get(TARGET_KEY.encode(), b"").decode()
    return RawTable(columns, rows, target=target if target and target in needed else None)


def _convert(chunk: pyarrow.Array) -> pl.Series:
    if pyarrow.types.is_dictionary(chunk.type):
        return pl.Series(chunk.dictionary).gather(pl.Series(chunk.indices))
    return pl.Series(chunk)


def _read_column(cells: pl.Series) -> RawColumn:
    name, kind = cells.name, cells.dtype
    if kind in (pl.Date, pl.Datetime):
        moments = cells.dt.epoch("ms").cast(pl.Float64).to_numpy()
        if np.any((moments < EARLIEST) | (moments > LATEST)):
            message = f"Column {quote(name)} has a date outside the years 1 to 9999. Make it null."
            raise Refusal("not_a_date", message, column=name)
        return RawColumn(name, moments, None, lambda: cells.dt.to_string("iso"), "date")
    if kind == pl.Duration:
        cells = cells.dt.total_milliseconds() / 1000
    if kind == pl.Float32 or kind.is_decimal():
        cells = cells.cast(pl.String).cast(pl.Float64)  # 5.1, as it was meant, and not 5.099999904632568
    if not cells.dtype.is_numeric():
        return RawColumn.of_text(name, cells.cast(pl.String))
    typed = cells.fill_nan(None) if cells.dtype.is_float() else cells
    numbers = cells.cast(pl.Float64).to_numpy()
    if np.any(np.abs(numbers) >= (np.inf if cells.dtype.is_float() else MAX_EXACT)):
        return RawColumn.of_values(name, cells.to_list())
    return RawColumn(name, numbers, None, lambda: typed.cast(pl.String), as_sent=lambda: typed)
