"""Parquet. Its dates, and its enums and dictionaries, keep their declared types."""

from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow
import pyarrow.parquet

from ...errors import Refusal
from ..dates import EARLIEST, LATEST
from ..sheet import RawColumn, Sheet, Source
from ..words import clean, match, show
from ..write import TARGET_KEY

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(source: Source) -> Sheet:
    try:
        # Polars does not tell how large the pages are once unpacked.
        footer = pyarrow.parquet.read_metadata(pyarrow.BufferReader(source.data))
        groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
        rows = sum(group.num_rows for group in groups)
        source.limits.check_shape(rows, footer.num_columns)
        source.limits.check_bytes(sum(group.total_byte_size for group in groups))
        scan = pl.scan_parquet(source.data)
        names = scan.collect_schema().names()
        needed = source.needed([clean(name) for name in names])
        frame = scan.select(
            pl.nth([index for index, name in enumerate(names) if clean(name) in needed])
        ).collect()
        source.limits.check_bytes(sum(_text_bytes(cells) for cells in frame))
        read = {cells.name: _read_column(cells) for cells in frame}
    except (
        pyarrow.ArrowException,
        OSError,
        ValueError,
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
    ):
        message = (
            "The file is not Parquet, or is damaged. If it is in another format, name that with format=."
        )
        raise Refusal("bad_parquet", message, option="format") from None
    columns = [read.get(name) or RawColumn.of_values(clean(name), []) for name in names]
    if names[-1:] == [_PANDAS_INDEX]:
        columns.insert(0, replace(columns.pop(), name=""))
    target = (footer.metadata or {}).get(TARGET_KEY.encode(), b"").decode(errors="replace")
    return Sheet(
        columns, rows, target=match([target], [column.name for column in columns]).get(target) or None
    )


def _text_bytes(cells: pl.Series) -> int:
    """A long string that is stored once may stand in every row."""
    if cells.dtype not in (pl.String, pl.Binary):
        return 0
    return int(cells.cast(pl.Binary).bin.size().cast(pl.Int64).sum())


def _read_column(cells: pl.Series) -> RawColumn:
    name, kind = clean(cells.name), cells.dtype
    if kind.is_nested() or kind == pl.Object:
        message = f"Column {show(name)} holds lists or structures. Flatten it, or leave it out."
        raise Refusal("nested_value", message, column=name)
    if kind in (pl.Date, pl.Datetime):
        moments = cells.dt.epoch("ms").cast(pl.Float64).to_numpy()
        if np.any((moments < EARLIEST) | (moments > LATEST)):
            message = f"Column {show(name)} has a date outside the years 1 to 9999. Make it null."
            raise Refusal("not_a_date", message, column=name)
        return RawColumn(name, moments, None, lambda: cells.dt.to_string("iso"), "date")
    if kind == pl.Duration:
        cells = cells.dt.total_milliseconds() / 1000
    if kind == pl.Float32 or kind.is_decimal():
        cells = cells.cast(pl.String).cast(pl.Float64)  # 5.1, as it was meant, and not 5.099999904632568
    if not cells.dtype.is_numeric():
        declared = "categorical" if kind in (pl.Enum, pl.Categorical) else None
        return RawColumn.of_text(name, cells.cast(pl.String), declared)  # type: ignore[arg-type]
    typed = cells.fill_nan(None) if cells.dtype.is_float() else cells
    numbers = cells.cast(pl.Float64).to_numpy()
    if np.any(np.abs(numbers) >= (np.inf if cells.dtype.is_float() else 2**53)):
        return RawColumn.of_values(name, cells.to_list())
    return RawColumn(name, numbers, None, lambda: typed.cast(pl.String), as_sent=lambda: typed)
