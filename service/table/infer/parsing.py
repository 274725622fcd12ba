"""Parsing one raw column as numbers or as dates."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..cells import is_date, is_day_first, is_not_available, quote, read_dates, read_numbers
from ..encode import encode_categories
from ..raw import RawColumn, RawTable
from ..table import ColumnType

_NO_ROWS = np.empty(0, np.intp)


@dataclass(slots=True)
class ParsedColumn:
    """A column read as numbers or as dates."""

    raw: RawColumn
    type: ColumnType
    cells: np.ndarray
    """NaN where a cell is missing, or invalid."""
    invalid_rows: np.ndarray
    """The rows that hold something else."""
    convention: str | None = None
    """The decimal mark or date format, if some cell shows it."""
    alternative: np.ndarray | None = None
    """If the column reads two ways: the cells with a decimal comma, or with the month first."""

    def text_at(self, row: int) -> str:
        return self.raw.as_text()[int(row)].strip()

    def mixes_conventions(self) -> bool:
        """Whether the invalid cells have the other decimal mark, or the other order of day and month."""
        if self.type == "date":
            return is_date(self.text_at(self.invalid_rows[0]))
        invalid = self.raw.as_text().gather(self.invalid_rows)
        return bool(self.convention) and not np.isnan(read_numbers(invalid).cells).any()


def parse_column(
    raw: RawColumn,
    type: ColumnType,
    missing: Collection[str],
    date_format: str | None,
    usual_format: str | None = None,
) -> ParsedColumn:
    """`date_format` is tried before the common spellings. `usual_format` is the dataset's, for new rows."""
    if type == "date" and not (raw.declared == "date" and raw.numbers is not None):
        return _read_dates(raw, missing, date_format, usual_format)
    if type == "numeric" and raw.declared == "date":
        raw = RawColumn.of_text(raw.name, raw.as_text())
    if raw.text is None:
        assert raw.numbers is not None
        return ParsedColumn(raw, type, _without_markers(raw.numbers, missing), _NO_ROWS)
    numbers = read_numbers(raw.text)
    unread = np.flatnonzero(np.isnan(numbers.cells))
    distinct = encode_categories(raw.name, raw.text.gather(unread), missing)
    is_invalid = np.array([*(not is_not_available(text) for text in distinct.values), False])

    def complete(cells: np.ndarray) -> np.ndarray:
        whole = cells if raw.numbers is None else np.where(np.isnan(cells), raw.numbers, cells)
        return _without_markers(whole, missing)

    alternative = None if numbers.with_comma is None else complete(numbers.with_comma)
    invalid_rows = unread[is_invalid[distinct.codes]]
    return ParsedColumn(raw, type, complete(numbers.cells), invalid_rows, numbers.mark, alternative)


def _without_markers(cells: np.ndarray, missing: Collection[str]) -> np.ndarray:
    """The marker -999 stands for -999.0 too."""
    if not (markers := [text for text in missing if text[-1:].isdigit()]):
        return cells
    return np.where(np.isin(cells, read_numbers(pl.Series(markers)).cells), np.nan, cells)


def _read_dates(
    raw: RawColumn, missing: Collection[str], date_format: str | None, usual_format: str | None
) -> ParsedColumn:
    distinct = encode_categories(raw.name, raw.as_text(), missing)
    has_value = np.array([*(not is_not_available(text) for text in distinct.values), False])
    # The cells can show only the order of day and month. They cannot show that 24/03/05 starts with the year.
    sample = distinct.values[has_value[:-1]][:20]
    if usual_format and (is_day_first(usual_format) is None or not all(map(is_date, sample))):
        date_format = date_format or usual_format
    first, second, gap = read_dates([*distinct.values, ""], date_format)
    convention = None
    day_first = is_day_first(date_format)
    if day_first is None and (np.isnan(first) != np.isnan(second)).any():
        day_first = bool(np.isnan(first).sum() <= np.isnan(second).sum())
        convention = gap.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"])
    if day_first is not None:
        first, second = (first, first) if day_first else (second, second)
    invalid_rows = np.flatnonzero((np.isnan(first) & has_value)[distinct.codes])
    alternative = None if np.array_equal(first, second, equal_nan=True) else second[distinct.codes]
    return ParsedColumn(raw, "date", first[distinct.codes], invalid_rows, convention, alternative)


def refuse_invalid_cell(column: ParsedColumn, table: RawTable, may_be_categorical: bool) -> None:
    row = int(column.invalid_rows[0])
    text = column.text_at(row)
    if column.mixes_conventions():
        code = "ambiguous_date" if column.type == "date" else "ambiguous_number"
        what = "order of day and month" if column.type == "date" else "decimal mark"
        problem = f"does not have the {what} that the column is read with. Write all cells alike."
        raise table.refusal(code, row, column.raw.name, f"{quote(text)} {problem}")
    code, kind = ("not_a_date", "date") if column.type == "date" else ("not_a_number", "finite number")
    problem = f"{quote(text)} is not a {kind}. Correct it, or add it to missing= if it means no value"
    problem += ", or name the column in categorical=." if may_be_categorical else "."
    raise table.refusal(code, row, column.raw.name, problem, option="missing")
