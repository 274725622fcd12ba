"""Parsing one raw column as numbers or as dates."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from ..cells import (
    Numbers,
    is_date,
    is_day_first,
    is_not_available,
    looks_like_number,
    may_be_date,
    quote,
    read_dates,
    read_numbers,
    remove_unit,
)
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
    """If the column reads two ways: the cells with the other decimal mark, or with the month first."""
    unit: str | None = None

    def text_at(self, row: int) -> str:
        return self.raw.as_text()[int(row)].strip()

    def mixes_conventions(self) -> bool:
        """Whether the invalid cells have the other decimal mark, or the other order of day and month."""
        if self.type == "date":
            return is_date(self.text_at(self.invalid_rows[0]))
        invalid = self.raw.as_text().gather(self.invalid_rows)
        invalid = remove_unit(invalid, self.unit) if self.unit else invalid
        return bool(self.convention) and not np.isnan(read_numbers(invalid).cells).any()


def parse_numbers(
    raw: RawColumn,
    missing: frozenset[str],
    unit: str | None = None,
    read: Callable[[pl.Series], Numbers] = read_numbers,
) -> ParsedColumn:
    if raw.declared == "date":
        raw = RawColumn.of_text(raw.name, raw.as_text())
    if raw.text is None:
        assert raw.numbers is not None
        return ParsedColumn(raw, "numeric", without_markers(raw.numbers, missing), _NO_ROWS)
    text = raw.text
    if unit:
        text = remove_unit(text.set(text.str.strip_chars().is_in(list(missing)), None), unit)
    numbers = read(text)
    unread = np.flatnonzero(np.isnan(numbers.cells))
    distinct = encode_categories(raw.name, raw.text.gather(unread), missing)
    is_invalid = np.array([*(not is_not_available(text) for text in distinct.values), False])

    def complete(cells: np.ndarray) -> np.ndarray:
        whole = cells if raw.numbers is None else np.where(np.isnan(cells), raw.numbers, cells)
        return without_markers(whole, missing)

    alternative = None if numbers.alternative is None else complete(numbers.alternative)
    invalid_rows = unread[is_invalid[distinct.codes]]
    return ParsedColumn(
        raw, "numeric", complete(numbers.cells), invalid_rows, numbers.mark, alternative, unit
    )


def without_markers(cells: np.ndarray, missing: frozenset[str]) -> np.ndarray:
    """The marker -999 stands for -999.0 too."""
    values = _marker_values(missing)
    return np.where(np.isin(cells, values), np.nan, cells) if values else cells


@lru_cache(maxsize=64)
def _marker_values(missing: frozenset[str]) -> list[float]:
    markers = [text for text in missing if text[-1:].isdigit()]
    return read_numbers(pl.Series(markers)).cells.tolist() if markers else []


def distinct_dates(raw: RawColumn, missing: Collection[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The different texts, whether each should be a date, and each row's index into them."""
    distinct = encode_categories(raw.name, raw.as_text(), missing)
    texts = [*distinct.values, ""]
    return texts, np.array([bool(text) and not is_not_available(text) for text in texts]), distinct.codes


def parse_dates(raw: RawColumn, missing: Collection[str], date_format: str | None) -> ParsedColumn:
    """`date_format` is tried before the common spellings."""
    if raw.declared == "date" and raw.numbers is not None:
        return ParsedColumn(raw, "date", raw.numbers, _NO_ROWS)
    texts, has_value, codes = distinct_dates(raw, missing)
    first, second, gap = read_dates(texts, date_format)
    convention = None
    day_first = is_day_first(date_format)
    if day_first is None and (np.isnan(first) != np.isnan(second)).any():
        day_first = bool(np.isnan(first).sum() <= np.isnan(second).sum())
        convention = gap.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"])
    if day_first is not None:
        first, second = (first, first) if day_first else (second, second)
    invalid_rows = np.flatnonzero((np.isnan(first) & has_value)[codes])
    alternative = None if np.array_equal(first, second, equal_nan=True) else second[codes]
    return ParsedColumn(raw, "date", first[codes], invalid_rows, convention, alternative)


def refuse_invalid_cell(column: ParsedColumn, table: RawTable, may_be_categorical: bool) -> None:
    row, name = int(column.invalid_rows[0]), column.raw.name
    text = column.text_at(row)
    if column.type == "date" and column.mixes_conventions():
        problem = (
            f"{quote(text)} does not have the order of day and month that the column is read with. "
            "Write all cells alike, and name their order with date_format=DD/MM/YYYY or MM/DD/YYYY."
        )
        raise table.refusal("ambiguous_date", row, name, problem, option="date_format")
    if column.mixes_conventions():
        problem = "does not have the decimal mark that the column is read with. Write all cells alike."
        raise table.refusal("ambiguous_number", row, name, f"{quote(text)} {problem}")
    if column.type == "date" and may_be_date(text):
        problem = (
            f"{quote(text)} looks like a date whose order or time zone is not clear. Spell it out with "
            "date_format=, like DD-MM-YY or %Y-%m-%d %H:%M IST"
        )
        problem += ", or name the column in categorical=." if may_be_categorical else "."
        raise table.refusal("ambiguous_date", row, name, problem, option="date_format")
    if column.type == "date" and looks_like_number(text):
        problem = (
            f"{quote(text)} is not a date. Name its layout with date_format=, or send dates like 2024-03-25. "
            'For that, give date_format="iso" to pandas\' to_json.'
        )
        raise table.refusal("not_a_date", row, name, problem, option="date_format")
    code, kind = ("not_a_date", "date") if column.type == "date" else ("not_a_number", "finite number")
    kind += f" in {quote(column.unit)}" if column.unit else ""
    problem = f"{quote(text)} is not a {kind}. Correct it, or add it to missing= if it means no value"
    problem += ", or name the column in categorical=." if may_be_categorical else "."
    raise table.refusal(code, row, name, problem, option="missing")
