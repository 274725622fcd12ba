"""From Arrow's types to numbers, dates and text."""

from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow

from ....errors import Refusal
from ...cells import EARLIEST, LATEST, MAX_EXACT, quote
from ...raw import RawColumn

_UUID_GROUPS = "^(.{8})(.{4})(.{4})(.{4})"


def to_series(chunk: pyarrow.Array) -> pl.Series:
    """Arrow first converts the types that Polars does not take."""
    kind = chunk.type
    if pyarrow.types.is_dictionary(kind):
        return to_series(chunk.dictionary).gather(pl.Series(chunk.indices))
    if isinstance(kind, pyarrow.UuidType):
        return pl.Series(chunk.storage).bin.encode("hex").str.replace(_UUID_GROUPS, "$1-$2-$3-$4-")
    if isinstance(kind, pyarrow.BaseExtensionType):  # such as JSON, which is text
        return to_series(chunk.storage)
    if pyarrow.types.is_decimal(kind):
        return pl.Series(chunk.cast(pyarrow.string())).cast(pl.Float64)
    if pyarrow.types.is_timestamp(kind) and (kind.tz or "").startswith(("+", "-")):
        return pl.Series(chunk.cast(pyarrow.timestamp(kind.unit, "UTC")))
    return pl.Series(chunk)


def to_column(name: str, cells: pl.Series, is_categorical: bool = False) -> RawColumn:
    """The series never gets the column's name, which Polars would take for a pattern if it were `^a$`."""
    column = _dates(name, cells) if cells.dtype in (pl.Date, pl.Datetime) else _numbers_or_text(name, cells)
    if is_categorical and column.declared == "date":
        return RawColumn.of_text(name, column.as_text(), "categorical")
    return replace(column, declared="categorical") if is_categorical else column


def _dates(name: str, cells: pl.Series) -> RawColumn:
    moments = cells.dt.epoch("ms").cast(pl.Float64).to_numpy()
    if np.any((moments < EARLIEST) | (moments > LATEST)):
        message = f"Column {quote(name)} has a date outside the years 1 to 9999. Make it null."
        raise Refusal("not_a_date", message, column=name)
    return RawColumn(name, moments, None, lambda: cells.dt.to_string("iso"), "date")


def _numbers_or_text(name: str, cells: pl.Series) -> RawColumn:
    if cells.dtype == pl.Duration:
        cells = cells.dt.total_milliseconds() / 1000
    if is_float32 := cells.dtype == pl.Float32:
        cells = cells.cast(pl.String).cast(pl.Float64)  # 5.1, as it was meant, and not 5.099999904632568
    if not cells.dtype.is_numeric():
        return RawColumn.of_text(name, cells.cast(pl.String))
    typed = cells.fill_nan(None) if cells.dtype.is_float() else cells
    numbers = cells.cast(pl.Float64).to_numpy()
    if np.any(np.abs(numbers) >= (np.inf if cells.dtype.is_float() else MAX_EXACT)):
        return RawColumn.of_values(name, cells.to_list())
    return RawColumn(
        name, numbers, None, lambda: typed.cast(pl.String), as_sent=lambda: typed, is_float32=is_float32
    )
