"""The types of a table's columns, which share one decimal mark and one date format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...threads import in_parallel
from ..cells import clean, is_date
from ..footprint import charge_distinct_texts
from ..options import ReadOptions
from ..raw import RawColumn, RawTable
from ..table import ColumnType, Conventions
from .ambiguity import resolve_ambiguity
from .column_type import Inference, check_invalid_cells, infer_type
from .parsing import ParsedColumn


def infer_types(table: RawTable, given: Mapping[str, ColumnType], options: ReadOptions) -> list[Inference]:
    def infer(raw: RawColumn) -> Inference:
        return infer_type(raw, given.get(raw.name, raw.declared), options.markers, options.date_format)

    charge_distinct_texts([raw for raw in table.columns if _starts_with_date(raw, options)], table.rows)
    return in_parallel(infer, table.columns, table.rows)


def _starts_with_date(raw: RawColumn, options: ReadOptions) -> bool:
    first = None if raw.text is None else raw.text.first(ignore_nulls=True)
    return isinstance(first, str) and is_date(clean(first), options.date_format)


def settle_types(
    inferences: Sequence[Inference], table: RawTable, options: ReadOptions
) -> tuple[dict[str, ParsedColumn], Conventions]:
    """The columns that hold numbers or dates, and how those are written. `table` gets the warnings."""
    for inference in inferences:
        table.warnings += check_invalid_cells(inference, table)
    valid = [each.parsed for each in inferences if each.parsed and not len(each.parsed.invalid_rows)]
    resolved, conventions = resolve_ambiguity(valid, table, options)
    conventions = replace(
        conventions,
        units={column.raw.name: column.unit for column in resolved if column.unit},
        float32=tuple(column.raw.name for column in resolved if column.raw.is_float32),
    )
    return {column.raw.name: column for column in resolved}, conventions
