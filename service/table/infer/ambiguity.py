"""Choosing between two readings of a column: 1,234 with a decimal comma or not, and 01/02 by day or month."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...errors import Refusal
from ..cells import format_date, is_currency, is_day_first, quote
from ..options import ReadOptions
from ..raw import RawTable
from ..table import Conventions
from .parsing import ParsedColumn

_POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹")
_SHORT_DATE = r"^\s*([0-9]{2})[/.]([0-9]{2})[/.]([0-9]{2})\b"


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
    assumed = "." if any(column.unit in _POINT_CURRENCIES for column in columns) else None
    resolved = []
    for column in columns:
        if column.type == "date" and not options.date_format:
            _refuse_year_first(column, table)
        if column.alternative is not None:
            row = int(np.argmax(np.abs(column.cells - column.alternative) > 0))
            if column.type == "date":
                is_first = is_day_first(date_format)
                if is_first is None:
                    raise ambiguous_date(column, row, table)
            else:
                if decimal is None and (len(marks) > 1 or not _suggests_point(column, row, table)):
                    raise ambiguous_number(column, row, table)
                assumed = "."
                is_first = decimal != ","
            column = replace(column, cells=column.cells if is_first else column.alternative, alternative=None)
        resolved.append(column)
    return resolved, Conventions(
        decimal=decimal or assumed, date_format=date_format, decimal_is_assumed=bool(assumed and not decimal)
    )


def _suggests_point(column: ParsedColumn, row: int, table: RawTable) -> bool:
    """Whether a column of cells like 1.200 or 1,200 has a decimal point, though no cell proves it."""
    delimiter, text = table.reading.get("delimiter"), column.raw.as_text()
    if "," in column.text_at(row):
        return column.unit in _POINT_CURRENCIES
    if delimiter == ";":  # which is how decimal commas are saved
        return False
    if is_currency(column.unit) and column.unit not in _POINT_CURRENCIES:
        return False
    if not text.str.contains(r"^[^.]*[1-9][^.]*$").filter(~np.isnan(column.cells)).any():
        return True
    # 950 beside 1.200 suggests thousands. Between commas it takes the final zero, which 950 would have too.
    return delimiter == "," and not text.str.contains(r"\.[0-9]{2}0").any()


def _refuse_year_first(column: ParsedColumn, table: RawTable) -> None:
    """Dates like 24/03/25 end with the year, unless their last part varies far more than their first."""
    row = int(np.argmax(~np.isnan(column.cells)))
    if column.raw.text is None or not re.match(_SHORT_DATE, column.text_at(row)):
        return
    parts = column.raw.text.unique().str.extract_groups(_SHORT_DATE).struct.unnest().drop_nulls()
    first, middle, last = parts.cast(pl.Int64).to_numpy().T
    if middle.max() <= 12 and last.max() <= 31 and np.ptp(last) > max(10, 2 * np.ptp(first)):
        raise ambiguous_year(column, row, table)


def ambiguous_year(column: ParsedColumn, row: int, table: RawTable) -> Refusal:
    problem = (
        f"{quote(column.text_at(row))} may start or end with its year. "
        "Say which with date_format=, like YY/MM/DD or DD/MM/YY."
    )
    return table.refusal("ambiguous_date", row, column.raw.name, problem, option="date_format")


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
