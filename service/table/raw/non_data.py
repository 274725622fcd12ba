"""Rows of a sheet or of delimited text that hold no data: totals at the end, and units at the start."""

import re
from collections.abc import Collection

import numpy as np

from ..cells import (
    clean,
    is_known_unit,
    is_not_available,
    looks_like_number,
    read_numbers,
    remove_unit,
    unit_of,
)
from .column import RawColumn
from .table import RawTable, make_warning

TOTAL = re.compile(r"(?:grand )?(?:totals?|totale|totaal|sum|summe|gesamt|итого|всего):?", re.IGNORECASE)
MAYBE_TOTAL = re.compile(rf"{TOTAL.pattern}|all|total\b.*", re.IGNORECASE)
"""These start a row of totals only if it has a column's sum. pandas writes All."""
UNIT_LABEL = re.compile(r"[(\[].*[)\]]|[-–—%]")
"""What a row of units may hold above any kind of column."""

_ROWS_BELOW = 20


def leave_out_totals(table: RawTable) -> RawTable:
    return _leave_out(table, table.rows - 1, "totals")


def leave_out_units(table: RawTable) -> RawTable:
    return _leave_out(table, 0, "units")


def _leave_out(table: RawTable, row: int, content: str) -> RawTable:
    line = table.line_of(row)
    message = f"{table.unit.capitalize()} {line} holds {content}, so it was left out."
    table.warnings.append(make_warning(f"{content}_row", message, line=line))
    return table.leave_out(np.array([row]))


def ends_with_totals(table: RawTable) -> bool:
    """Whether the last row starts with a word like Total, and has a column's sum or is no whole record."""
    if "header" not in table.reading or table.rows < 3:
        return False
    last = table.rows - 1
    cells = (_cell(column, last) for column in table.columns)
    index, label = next(((index, cell) for index, cell in enumerate(cells) if cell != ""), (0, ""))
    if (
        not MAYBE_TOTAL.fullmatch(str(label))
        or (table.columns[index].as_text().str.strip_chars() == label).sum() > 1
    ):
        return False
    # A blank says nothing in a column that has other blanks, as the target of rows to predict does.
    filled = [column for column in table.columns if not column.is_empty()[:-1].any()]
    others = [_cell(column, last) for column in filled if column is not table.columns[index]]
    words = [cell for cell in others if isinstance(cell, str) and not _is_amount(cell)]
    is_no_record = words and all(word in ("", "-") or TOTAL.fullmatch(word) for word in words)
    if is_no_record and TOTAL.fullmatch(str(label)):
        return True
    return any(map(_ends_with_sum, table.columns))


def _ends_with_sum(column: RawColumn) -> bool:
    numbers = column.numbers
    if numbers is None:
        unit = unit_of(str(_cell(column, -1)))
        numbers = read_numbers(remove_unit(column.as_text(), unit) if unit else column.as_text()).cells
    parts = np.nan_to_num(numbers[:-1])
    return bool(np.count_nonzero(parts) > 1 and np.isclose(parts.sum(), numbers[-1]))


def starts_with_units(table: RawTable, missing: Collection[str]) -> bool:
    """Whether the first row has a unit above a column of numbers, and nothing that could be a value.

    A dash stands for a unit only if the row also lacks the class that the next row ends with.
    """
    if table.header_line is None or table.rows < 2:
        return False
    has_unit = False
    for column in table.columns:
        cell = _cell(column, 0)
        if cell == "":
            continue
        if not isinstance(cell, str) or _is_amount(cell) or cell in missing or is_not_available(cell):
            return False
        if _holds_numbers_below(column, table.rows, missing):
            has_unit |= is_known_unit(cell) or (
                bool(UNIT_LABEL.fullmatch(cell)) and (len(cell) > 2 or _lacks_class(table))
            )
        elif not UNIT_LABEL.fullmatch(cell):
            return False
    return has_unit


def _lacks_class(table: RawTable) -> bool:
    return _cell(table.columns[-1], 0) == "" and _cell(table.columns[-1], 1) != ""


def _holds_numbers_below(column: RawColumn, rows: int, missing: Collection[str]) -> bool:
    cells = (str(_cell(column, row)) for row in range(1, min(rows, _ROWS_BELOW)))
    known = [cell for cell in cells if cell not in missing and not is_not_available(cell)]
    return bool(known) and all(map(looks_like_number, known))


def _is_amount(cell: str) -> bool:
    return looks_like_number(cell.strip("()")) or unit_of(cell) is not None


def _cell(column: RawColumn, row: int) -> str | float:
    if column.numbers is not None and not np.isnan(column.numbers[row]):
        return float(column.numbers[row])
    return "" if column.text is None else clean(column.text[row] or "")
