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
    columns: Sequence[ParsedColumn], table: RawTable, options: ReadOptions, known: Conventions
) -> tuple[list[ParsedColumn], Conventions]:
    """Each column with one reading, and the conventions that chose it.

    An option comes first, then what the file's other columns show, then the conventions that are known.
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
                is_first = is_day_first(date_format or known.date_format)
                if is_first is None:
                    raise _ambiguous_date(column, row, table)
            else:
                decimal = decimal or _assume_mark(column, row, table, known, contested=len(marks) > 1)
                is_first = decimal == "."
            column = replace(column, cells=column.cells if is_first else column.alternative, alternative=None)
        resolved.append(column)
    return resolved, Conventions(known.missing, known.fold_case, decimal, date_format)


def _assume_mark(column: ParsedColumn, row: int, table: RawTable, known: Conventions, contested: bool) -> str:
    """A point is a decimal point, except between semicolons, which is how decimal commas are saved."""
    text, delimiter = column.text_at(row), table.reading.get("delimiter")
    is_point = "." in text and not contested
    if is_point and delimiter != ";" and not known.decimal:
        return "."
    if is_point and delimiter == "," and not _has_decimal_commas(table):
        return "."
    if known.decimal:
        return known.decimal
    assert column.alternative is not None
    problem = (
        f"{quote(text)} can be {column.cells[row]:g} or {column.alternative[row]:g}, and nothing in the file "
        "tells which. Name the decimal mark with decimal=. or decimal=,"
    )
    raise table.refusal("ambiguous_number", row, column.raw.name, problem, option="decimal")


def _has_decimal_commas(table: RawTable) -> bool:
    """In any column, even one that the tree does not test."""
    texts = (raw.text for raw in table.columns if raw.text is not None)
    return any(text.str.contains(r"^\s*[-+−]?[\d.\s]*\d,\d+\s*$").any() for text in texts)


def _ambiguous_date(column: ParsedColumn, row: int, table: RawTable) -> Refusal:
    assert column.alternative is not None
    problem = (
        f"{quote(column.text_at(row))} can be {format_date(column.cells[row])} or "
        f"{format_date(column.alternative[row])}, and no cell tells day from month. "
        "Say which with date_format=DD/MM/YYYY or date_format=MM/DD/YYYY."
    )
    return table.refusal("ambiguous_date", row, column.raw.name, problem, option="date_format")
