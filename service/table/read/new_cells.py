"""What a new cell means to a tree. Predictions, test datasets and the diff all read by these rules.

A cell's meaning follows from the cell, the tree's attribute and `Conventions`, and the request's options.
Other rows never change it. At most they show that the file breaks the conventions, and then it is refused.

Text is first cleaned (`cells.clean`). Null, an empty cell, `?` and the markers in `missing` are missing.

**A category**, and likewise a class, is the first of these that fits (`cells.match_categories`):

1. Under `fold_case`, missing if it is a marker in another case.
2. The category that is spelt the same. A boolean is spelt `true` or `false`.
3. The only category that is the same number. A cell that was sent as a number matches any spelling of its
   value, so 2134 matches `02134`. As text, both must be whole numbers with no leading zero: `1.0` and `1`.
   Likewise the only one that is the same time of day: `9:30` and `09:30:00`.
4. The only category that differs just by case. This also finds the spellings that the upload merged.
5. Of two categories such as `yes` and `no`, the one that a boolean stands for, and the other way round.
6. Otherwise it is unseen.

**A number** is missing also as `NA`, `null`, `#N/A` and the like, or if it has the value of a marker.

1. The column's unit in `units` may stand before or after it, or be left out. `12%` and `12` are both 12.
   A spreadsheet's 0.12 may be either 12% or 0.12%, and is refused.
2. Text that is a number under only one decimal mark is that number: `2.5`, `2,5`, `1.234,5`.
3. Text such as `1,234` or `1.234` is read with the request's mark, or else with `decimal`, or else with a
   point. It is refused where that is in doubt (`_is_in_doubt`).
4. In a column of `float32` it is rounded to single precision, so 0.10000000149 is 0.1. Comparing the cell
   as it came with `cells.float32_bound` of a threshold has the same effect.
5. Anything else is refused, infinity and booleans included.

**A date** is missing also as `NA` and the like. It is read by the request's or else the tree's `date_format`,
or else in any common spelling. That format also gives the order of day and month, and a cell in the other
order is refused. With no order, a cell such as `01/02/2024` or `24/07/01` is refused.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from math import nan

import numpy as np

from ..cells import (
    clean_categories,
    is_day_first,
    match_categories,
    may_start_with_year,
    read_dates,
    read_each_number,
    round_to_float32,
    shows_mark,
)
from ..encode import index_texts
from ..footprint import charge_distinct_texts
from ..infer.ambiguity import ambiguous_date, ambiguous_number, ambiguous_year
from ..infer.parsing import ParsedColumn, distinct_dates, parse_numbers, refuse_invalid_cell
from ..infer.units import may_be_fraction
from ..options import ReadOptions
from ..raw import RawColumn, RawTable
from ..table import Attribute, Conventions

_USUAL_MARK = {",": ".", ";": ","}
"""The decimal mark that usually goes with a separator."""


class CellReader:
    """Reads the columns of one file of new rows. With `may_be_categorical`, a refusal offers that option."""

    def __init__(
        self,
        table: RawTable,
        options: ReadOptions,
        conventions: Conventions,
        may_be_categorical: bool = False,
    ) -> None:
        self._may_be_categorical = may_be_categorical
        self._table, self._options, self._conventions = table, options, conventions
        self._missing = options.markers.union(conventions.missing)
        self._mark = options.decimal or conventions.decimal or "."
        self._other_mark = "," if self._mark == "." else "."
        self._delimiter = table.reading.get("delimiter")

    def charge(self, columns: Iterable[tuple[RawColumn, Attribute]]) -> None:
        """For the columns that are about to be read, in other threads perhaps."""
        texts = [raw for raw, attribute in columns if attribute.type != "numeric" and raw.declared != "date"]
        charge_distinct_texts(texts, self._table.rows)

    def read(self, raw: RawColumn, attribute: Attribute) -> np.ndarray:
        """The column as `Table.cells` describes it."""
        if attribute.type == "categorical":
            return self._read_categories(raw, attribute)
        if attribute.type == "date":
            return self._read_dates(raw)
        cells = self._read_numbers(raw, self._conventions.units.get(attribute.name))
        return round_to_float32(cells) if attribute.name in self._conventions.float32 else cells

    def _read_categories(self, raw: RawColumn, attribute: Attribute) -> np.ndarray:
        texts, codes = index_texts(raw.as_text())
        texts = clean_categories(texts, self._missing, self._conventions.fold_case)

        def match(sent_as_numbers: bool) -> np.ndarray:
            found = match_categories(texts, attribute.positions, sent_as_numbers)
            return np.array([*(at if text else nan for text, at in zip(texts, found, strict=True)), nan])[
                codes
            ]

        if raw.as_sent is None or raw.numbers is None:
            return match(False)
        return np.where(np.isnan(raw.numbers), match(False), match(True))

    def _read_numbers(self, raw: RawColumn, unit: str | None) -> np.ndarray:
        if raw.text is None and self._delimiter and self._mark == ",":
            raw = RawColumn.of_text(raw.name, raw.as_text())  # the parser took each point as a decimal point
        if unit == "%" and self._table.reading.get("format") == "xlsx" and raw.numbers is not None:
            self._refuse_fractions(raw.name, raw.numbers)
        column = parse_numbers(raw, self._missing, unit, partial(read_each_number, mark=self._mark))
        if len(column.invalid_rows):
            refuse_invalid_cell(column, self._table, self._may_be_categorical)
        if column.alternative is not None and (rows := np.flatnonzero(self._is_in_doubt(column))).size:
            raise ambiguous_number(column, int(rows[0]), self._table)
        return column.cells

    def _refuse_fractions(self, name: str, numbers: np.ndarray) -> None:
        if (rows := np.flatnonzero(may_be_fraction(numbers))).size:
            number = numbers[rows[0]]
            problem = f"{number:g} can be {number:g}% or {100 * number:g}%. Save the sheet as CSV."
            raise self._table.refusal("ambiguous_number", int(rows[0]), name, problem)

    def _is_in_doubt(self, column: ParsedColumn) -> np.ndarray:
        """For each row, whether it reads two ways and there is reason to distrust the mark in use."""
        assert column.alternative is not None
        reads_two_ways = np.abs(column.cells - column.alternative) > 0
        as_thousands = np.abs(column.cells) > np.abs(column.alternative)
        if column.convention == self._other_mark:
            return reads_two_ways
        if self._options.decimal:
            return np.zeros_like(reads_two_ways)
        if self._file_shows_other_mark:
            return reads_two_ways
        is_like_dataset = self._delimiter == self._conventions.delimiter and self._conventions.decimal
        separator_disagrees = (
            _USUAL_MARK.get(self._delimiter or "") == self._other_mark and not is_like_dataset
        )
        if separator_disagrees:
            return reads_two_ways
        return as_thousands & (not self._conventions.decimal)

    @cached_property
    def _file_shows_other_mark(self) -> bool:
        """In any column, even one that the tree does not test."""
        return any(
            shows_mark(raw.text, self._other_mark) for raw in self._table.columns if raw.text is not None
        )

    def _read_dates(self, raw: RawColumn) -> np.ndarray:
        if raw.declared == "date" and raw.numbers is not None:
            return raw.numbers
        given, usual = self._options.date_format, self._conventions.date_format
        texts, has_value, codes = distinct_dates(raw, self._missing)
        first, second, _ = read_dates(texts, given or usual)
        is_first = is_day_first(given if is_day_first(given) is not None else usual)
        cells = np.fmin(first, second) if is_first is None else first if is_first else second
        invalid_rows = np.flatnonzero((np.isnan(cells) & has_value)[codes])
        column = ParsedColumn(raw, "date", cells[codes], invalid_rows)
        if len(invalid_rows):
            refuse_invalid_cell(column, self._table, self._may_be_categorical)
        if is_first is None:
            is_in_doubt = np.array([may_start_with_year(text, given or usual) for text in texts])
            if is_in_doubt.any():
                raise ambiguous_year(column, int(np.argmax(is_in_doubt[codes])), self._table)
        if is_first is None and (rows := np.flatnonzero((np.abs(first - second) > 0)[codes])).size:
            both = replace(column, cells=first[codes], alternative=second[codes])
            raise ambiguous_date(both, int(rows[0]), self._table)
        return column.cells
