"""Choosing between two readings of a column: 1,234 with a decimal comma or not, and 01/02 by day or month."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import Refusal
from ..cells import format_date, is_day_first, quote
from ..options import ReadOptions
from ..raw import RawTable
from ..table import Conventions
from .parsing import ParsedColumn


def resolve_ambiguity(
    columns: Sequence[ParsedColumn], table: RawTable, options: ReadOptions
) -> tuple[list[ParsedColumn], Conventions]:
    """Each column of an upload with one reading, and the decimal mark and date format that chose it.

    An option comes first, and then what the file's other columns show.
    """
    marks = {column.convention for column in columns if column.type == "numeric"}
    marks = (marks | {table.reading.get("decimal")}) - {None}
    patterns = [column.convention for column in columns if column.type == "date" and column.convention]
    formats = {is_day_first(pattern): pattern for pattern in patterns}
    decimal = options.decimal or (marks.pop() if len(marks) == 1 else None)
    date_format = options.date_format or (formats.popitem()[1] if len(formats) == 1 else None)
    resolved = []
    for column in columns:
        if column.alternative is not None:
            row = int(np.argmax(np.abs(column.cells - column.alternative) > 0))
            if column.type == "date":
                is_first = is_day_first(date_format)
                if is_first is None:
                    raise ambiguous_date(column, row, table)
            else:
                decimal = decimal or _assume_mark(column, row, table, contested=len(marks) > 1)
                is_first = decimal == "."
            column = replace(column, cells=column.cells if is_first else column.alternative, alternative=None)
        resolved.append(column)
    return resolved, Conventions(decimal=decimal, date_format=date_format)


def _assume_mark(column: ParsedColumn, row: int, table: RawTable, contested: bool) -> str:
    """A point is a decimal point, except between semicolons, which is how decimal commas are saved."""
    if "." in column.text_at(row) and not contested and table.reading.get("delimiter") != ";":
        return "."
    raise ambiguous_number(column, row, table)


def ambiguous_number(column: ParsedColumn, row: int, table: RawTable) -> Refusal:
    assert column.alternative is not None
    problem = (
        f"{quote(column.text_at(row))} can be {column.cells[row]:g} or {column.alternative[row]:g}. "
        "Name the decimal mark with decimal=. or decimal=, and write all of a column's cells with it."
    )
    return table.refusal("ambiguous_number", row, column.raw.name, problem, option="decimal")


def ambiguous_date(column: ParsedColumn, row: int, table: RawTable) -> Refusal:
    assert column.alternative is not None
    problem = (
        f"{quote(column.text_at(row))} can be {format_date(column.cells[row])} or "
        f"{format_date(column.alternative[row])}. "
        "Say which with date_format=DD/MM/YYYY or date_format=MM/DD/YYYY."
    )
    return table.refusal("ambiguous_date", row, column.raw.name, problem, option="date_format")
