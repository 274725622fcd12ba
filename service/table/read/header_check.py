"""Noticing a file with no header, whose first row would be lost to the columns' names."""

from itertools import pairwise

from ...errors import Refusal
from ..cells import ALWAYS_MISSING, is_date, is_not_available, looks_like_number, unit_of
from ..raw import ReadWarning, make_warning
from ..table import Column, Table


def check_header(table: Table, line: int) -> list[ReadWarning]:
    """Refuse a header whose names fit their columns as cells, and warn of one in which half of them do."""
    fitting = [column for column in table.columns if _fits(column, table)]
    misfits = [each for each in table.columns if not _fits(each, table) and _is_telling(each, table.rows)]
    has_word_above_numbers = any(column.type != "categorical" for column in misfits)
    are_labels = table.by_name[table.target] in misfits and _count_along(fitting)
    has_decimal = any(column.type == "numeric" and "." in column.name for column in fitting)
    if (has_decimal or len(fitting) > len(misfits)) and not has_word_above_numbers and not are_labels:
        message = (
            f"Line {line} should be the header, but looks like data. Send header=false if the file has no "
            "header, or header=true if these are the columns' names."
        )
        raise Refusal("header_looks_like_data", message, line=line, option="header")
    if len(fitting) * 2 < len(table.columns):
        return []
    message = "The first row was taken as the header, but looks like data. If it is, send header=false."
    return [make_warning("header_looks_like_data", message, option="header")]


def _fits(column: Column, table: Table) -> bool:
    name = column.name
    if name in ALWAYS_MISSING or name in table.conventions.missing:
        return True
    if column.type == "categorical":
        return name in column.attribute.categories
    if column.type == "date":
        return is_not_available(name) or is_date(name, table.conventions.date_format)
    has_unit = name in table.conventions.units and unit_of(name) == table.conventions.units[name]
    return is_not_available(name) or looks_like_number(name) or has_unit


def _is_telling(column: Column, rows: int) -> bool:
    """In a column of ids or free text, a cell of data would be as new as a name."""
    return column.type != "categorical" or len(column.values) * 2 <= rows


def _count_along(columns: list[Column]) -> bool:
    """Whether the names are numbers in order, as years, wavelengths and pandas' 0, 1, 2 are."""
    if len(columns) < 3 and not all(column.name.isdecimal() for column in columns):
        return False
    try:
        steps = [after - before for before, after in pairwise(float(column.name) for column in columns)]
    except ValueError:
        return False
    return all(step > 0 for step in steps) or (len(steps) > 3 and all(step < 0 for step in steps))
