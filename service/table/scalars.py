"""Reading columns as numbers or dates, and settling what one column alone leaves ambiguous."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from ..errors import Refusal
from .dates import is_date, is_day_first, read_dates
from .numbers import read_numbers
from .options import ReadOptions
from .sheet import RawColumn, Sheet
from .table import ColumnType, Conventions, format_date
from .words import is_not_available, read_words, show


@dataclass(frozen=True)
class Scalars:
    """A column read as numbers or as dates."""

    raw: RawColumn
    type: ColumnType
    cells: np.ndarray
    """NaN where a cell is missing, or is a stray."""
    strays: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    """The rows that hold something else."""
    shows: str | None = None
    """The decimal mark or date format, if some cell shows it."""
    otherwise: np.ndarray | None = None
    """If the column reads two ways: the cells with a decimal comma, or with the month first."""

    def typed(self, row: int) -> str:
        return self.raw.as_typed()[int(row)].strip()

    def is_spelt_both_ways(self) -> bool:
        """Whether the strays would be read under the other decimal mark, or the other order of dates."""
        if self.type == "date":
            return is_date(self.typed(self.strays[0]))
        return (
            bool(self.shows)
            and not np.isnan(read_numbers(self.raw.as_typed().gather(self.strays)).cells).any()
        )


def read_scalars(
    raw: RawColumn,
    type: ColumnType,
    missing: Collection[str],
    date_format: str | None,
    usual_format: str | None = None,
) -> Scalars:
    """`date_format` is tried before the common spellings. `usual_format` is the dataset's, for new rows."""
    if type == "date" and not (raw.declared == "date" and raw.numbers is not None):
        return _read_dates(raw, missing, date_format, usual_format)
    if type == "numeric" and raw.declared == "date":
        raw = RawColumn.of_text(raw.name, raw.as_typed())
    if raw.text is None:
        assert raw.numbers is not None
        return Scalars(raw, type, _without_markers(raw.numbers, missing))
    numbers = read_numbers(raw.text)
    unread = np.flatnonzero(np.isnan(numbers.cells))
    words = read_words(raw.name, raw.text.gather(unread), missing)
    is_stray = np.array([*(not is_not_available(word) for word in words.values), False])

    def complete(cells: np.ndarray) -> np.ndarray:
        whole = cells if raw.numbers is None else np.where(np.isnan(cells), raw.numbers, cells)
        return _without_markers(whole, missing)

    otherwise = None if numbers.with_comma is None else complete(numbers.with_comma)
    return Scalars(raw, type, complete(numbers.cells), unread[is_stray[words.codes]], numbers.mark, otherwise)


def _without_markers(cells: np.ndarray, missing: Collection[str]) -> np.ndarray:
    """The marker -999 stands for -999.0 too."""
    if not (markers := [word for word in missing if word[-1:].isdigit()]):
        return cells
    return np.where(np.isin(cells, read_numbers(pl.Series(markers)).cells), np.nan, cells)


def _read_dates(
    raw: RawColumn, missing: Collection[str], date_format: str | None, usual_format: str | None
) -> Scalars:
    words = read_words(raw.name, raw.as_typed(), missing)
    has_value = np.array([*(not is_not_available(word) for word in words.values), False])
    # Only the order of day and month can be left for the cells to show: 24/03/05 is no sign of YY/MM/DD.
    if usual_format and (
        is_day_first(usual_format) is None or not all(map(is_date, words.values[has_value[:-1]][:20]))
    ):
        date_format = date_format or usual_format
    first, second, gap = read_dates([*words.values, ""], date_format)
    lead = np.isnan(second).sum() - np.isnan(first).sum()
    shows = None
    if (day_first := is_day_first(date_format)) is None and (np.isnan(first) != np.isnan(second)).any():
        day_first = bool(lead >= 0)
        shows = gap.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"])
    if day_first is not None:
        first = second = first if day_first else second
    strays = np.flatnonzero((np.isnan(first) & has_value)[words.codes])
    otherwise = None if np.array_equal(first, second, equal_nan=True) else second[words.codes]
    return Scalars(raw, "date", first[words.codes], strays, shows, otherwise)


def settle(
    columns: Sequence[Scalars], sheet: Sheet, options: ReadOptions, known: Conventions
) -> tuple[list[Scalars], Conventions]:
    """Each column with one reading, and the conventions that chose it.

    An option comes first, then what the file's other columns show, then the conventions that are known.
    """

    def shown(type: ColumnType) -> list[str]:
        return [column.shows for column in columns if column.type == type and column.shows]

    marks = {*shown("numeric"), sheet.reading.get("decimal")} - {None}
    formats = {is_day_first(pattern): pattern for pattern in shown("date")}
    decimal = options.decimal or (marks.pop() if len(marks) == 1 else None)
    date_format = options.date_format or (formats.popitem()[1] if len(formats) == 1 else None)
    settled = []
    for column in columns:
        if column.otherwise is not None:
            row = int(np.argmax(np.abs(column.cells - column.otherwise) > 0))
            if column.type == "date":
                is_first = is_day_first(date_format or known.date_format)
                if is_first is None:
                    raise _ambiguous_date(column, row, sheet)
            else:
                decimal = decimal or _assume_mark(column, row, sheet, known, contested=len(marks) > 1)
                is_first = decimal == "."
            column = replace(column, cells=column.cells if is_first else column.otherwise, otherwise=None)
        settled.append(column)
    return settled, replace(known, decimal=decimal, date_format=date_format)


def _assume_mark(column: Scalars, row: int, sheet: Sheet, known: Conventions, contested: bool) -> str:
    """A point is a decimal point, except between semicolons, which is how decimal commas are saved."""
    typed, delimiter = column.typed(row), sheet.reading.get("delimiter")
    is_point = "." in typed and not contested
    if is_point and delimiter != ";" and not known.decimal:
        return "."
    if is_point and delimiter == "," and not _has_decimal_commas(sheet):
        return "."
    if known.decimal:
        return known.decimal
    assert column.otherwise is not None
    problem = (
        f"{show(typed)} can be {column.cells[row]:g} or {column.otherwise[row]:g}, and nothing in the file "
        "tells which. Name the decimal mark with decimal=. or decimal=,"
    )
    raise sheet.refusal("ambiguous_number", row, column.raw.name, problem, option="decimal")


def _has_decimal_commas(sheet: Sheet) -> bool:
    """In any column, even one that the tree does not test."""
    texts = (raw.text for raw in sheet.columns if raw.text is not None)
    return any(text.str.contains(r"^\s*[-+−]?[\d.\s]*\d,\d+\s*$").any() for text in texts)


def _ambiguous_date(column: Scalars, row: int, sheet: Sheet) -> Refusal:
    assert column.otherwise is not None
    problem = (
        f"{show(column.typed(row))} can be {format_date(column.cells[row])} or "
        f"{format_date(column.otherwise[row])}, and no cell tells day from month. "
        "Say which with date_format=DD/MM/YYYY or date_format=MM/DD/YYYY."
    )
    return sheet.refusal("ambiguous_date", row, column.raw.name, problem, option="date_format")


def refuse_stray(column: Scalars, sheet: Sheet, may_be_categorical: bool) -> None:
    row = int(column.strays[0])
    typed = column.typed(row)
    if column.is_spelt_both_ways():
        code, what = (
            ("ambiguous_date", "order of day and month")
            if column.type == "date"
            else ("ambiguous_number", "decimal mark")
        )
        problem = (
            f"{show(typed)} does not have the {what} that the column is read with. Write all cells alike."
        )
        raise sheet.refusal(code, row, column.raw.name, problem)
    code, kind = ("not_a_date", "date") if column.type == "date" else ("not_a_number", "finite number")
    problem = f"{show(typed)} is not a {kind}. Correct it, or add it to missing= if it means no value"
    problem += ", or name the column in categorical=." if may_be_categorical else "."
    raise sheet.refusal(code, row, column.raw.name, problem, option="missing")
