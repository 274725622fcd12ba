"""Reading a file with Arrow, which tells the unpacked size beforehand."""

from collections.abc import Iterable
from contextlib import suppress

import polars as pl
import pyarrow
import pyarrow.parquet

from .... import memory
from ....errors import Refusal
from ...cells import clean, quote
from ...footprint import NUMBER_BYTES, charge_cells
from ...raw import RawColumn, RawTable, Source, make_warning
from ...write import TARGET_KEY
from ..failures import failing_as
from .pandas_metadata import PandasMetadata, is_unnamed_index
from .types import to_column, to_series

_BATCH_ROWS = 2**16


def read_parquet(source: Source) -> RawTable:
    message = "The file is not Parquet, or is damaged. If it is in another format, name that with format=."
    with failing_as(Refusal("bad_parquet", message, option="format")):
        return _read_file(source)


def _read_file(source: Source) -> RawTable:
    file = _File(source)
    pandas = PandasMetadata.of(file.schema)
    asked_for = source.wanted or ()
    named = [field for field in file.schema if field.name in asked_for or not is_unnamed_index(field.name)]
    # pandas stores an index last, where it would be taken for the target.
    fields = sorted(named, key=lambda field: field.name not in pandas.index_levels)
    names = [clean(field.name) for field in fields]
    needed = source.needed(names)
    charge_cells(file.rows, max(len(needed), 1), NUMBER_BYTES)
    columns = pandas.range_index(file.rows, taken=names)
    for name, field in zip(names, fields, strict=True):
        if name not in needed:
            columns.append(RawColumn.skipped(name))
            continue
        is_categorical = pyarrow.types.is_dictionary(field.type) or field.name in pandas.categorical
        with failing_as(_unreadable(name)):
            columns.append(to_column(name, file.read(field), is_categorical))
    target = (file.footer.metadata or {}).get(TARGET_KEY.encode(), b"").decode()
    table = RawTable(columns, file.rows, target=target if target and target in needed else None)
    if len(named) < len(file.schema):
        table.warnings.append(make_warning("index_left_out", "The index has no name, so it was left out."))
    return table


def _unreadable(name: str) -> Refusal:
    message = (
        f"Column {quote(name)} is damaged, or holds something other than text, numbers, booleans and times. "
        "Save the file again, or leave the column out."
    )
    return Refusal("bad_parquet", message, column=name)


class _File:
    """Gives one column at a time, and holds them all to the limits."""

    def __init__(self, source: Source) -> None:
        self.limits = source.limits
        content = pyarrow.BufferReader(source.data)
        self.plain = pyarrow.parquet.ParquetFile(content)
        self.footer, self.schema = self.plain.metadata, self.plain.schema_arrow
        self.groups = [self.footer.row_group(index) for index in range(self.footer.num_row_groups)]
        self.rows = sum(group.num_rows for group in self.groups)
        self.limits.check_shape(self.rows, self.footer.num_columns)
        unpacked = sum(group.total_byte_size for group in self.groups)
        self.limits.check_bytes(unpacked)
        memory.charge(unpacked)
        self.positions = {column.path: index for index, column in enumerate(self.footer.schema)}
        flat = [field.name for field in self.schema if field.name in self.positions]
        self.as_dictionaries = pyarrow.parquet.ParquetFile(
            content, metadata=self.footer, read_dictionary=flat
        )
        self.text_bytes = 0

    def read(self, field: pyarrow.Field) -> pl.Series:
        if field.name not in self.positions:
            message = f"Column {quote(clean(field.name))} holds lists or structures. Leave it out."
            raise Refusal("nested_value", message, column=clean(field.name))
        parts = []
        for chunk in self._chunks(field) if self.rows else [pyarrow.nulls(0)]:
            chunk.validate(full=True)
            parts.append(cells := to_series(chunk))
            if cells.dtype in (pl.String, pl.Binary):
                size = int(cells.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
                self.text_bytes += size
                self.limits.check_bytes(self.text_bytes)
                memory.charge(size)
        if sum(map(len, parts)) != self.rows:
            raise ValueError("the footer is wrong")
        return pl.concat(parts)

    def _chunks(self, field: pyarrow.Field) -> Iterable[pyarrow.Array]:
        """A long string that is stored once may stand in every row, so text is never unpacked all at once."""
        column = self.footer.schema.column(self.positions[field.name])
        if column.converted_type == "INTERVAL":
            raise ValueError("Arrow gives only the bytes of an interval")
        if column.physical_type != "BYTE_ARRAY":
            self.limits.check_bytes(self.rows * column.length)
            memory.charge(self.rows * max(column.length, 0))
            return self.plain.read([field.name]).column(0).chunks
        if column.logical_type.type in ("STRING", "NONE", "ENUM"):
            # Arrow declines delta encodings here. Asking it for the encoding aborts on a damaged footer.
            with suppress(OSError):
                return self.as_dictionaries.read([field.name]).column(0).chunks
        longest_possible = max(group.total_byte_size for group in self.groups)
        rows_at_once = min(max(self.limits.body_bytes // longest_possible, 1), _BATCH_ROWS)
        return (batch.column(0) for batch in self.plain.iter_batches(rows_at_once, columns=[field.name]))
