"""Warnings about added rows that would spoil a history: they are there already, or a column has broken."""

import numpy as np

from ..cells import format_number, quote
from ..raw import ReadWarning, make_warning
from ..table import Column, Table

_FEW_ROWS = 20
"""So few rows could look repeated or odd by chance."""


def new_rows_warnings(table: Table, first_new: int) -> list[ReadWarning]:
    """The rows before `first_new` are the parent's."""
    added = table.rows - first_new
    if min(first_new, added) < _FEW_ROWS:
        return []
    warnings = []
    if _are_repeated(table, first_new):
        message = (
            f"The parent has these {added:,} rows already, so this version has them twice. "
            "If the file was sent again by mistake, delete this version."
        )
        warnings.append(make_warning("rows_added_twice", message))
    for column in table.columns:
        if change := _describe_change(column, first_new):
            message = f"Column {quote(column.name)} {change}. Check the file before you train on it."
            warnings.append(make_warning("new_rows_differ", message, column=column.name))
    return warnings


def _are_repeated(table: Table, first_new: int) -> bool:
    """Whether the new rows are a run of the parent's. Their first few say where it would start."""
    columns = [column.codes for column in table.columns]
    added = table.rows - first_new
    starts = np.arange(first_new - added + 1)
    for offset in range(_FEW_ROWS):
        for codes in columns:
            starts = starts[codes[starts + offset] == codes[first_new + offset]]
            if not len(starts):
                return False
    return all(np.array_equal(codes[starts[0] :][:added], codes[first_new:]) for codes in columns)


def _describe_change(column: Column, first_new: int) -> str | None:
    old, new = np.split(column.codes, [first_new])
    missing = len(column.values)
    if (new == missing).all():
        return "is blank in all the new rows" if np.mean(old == missing) < 0.5 else None
    if column.type != "numeric":
        return None
    old, new = old[old != missing], new[new != missing]
    if min(len(old), len(new)) < _FEW_ROWS:
        return None
    least, most = old.min(), old.max()
    if np.mean((new < least) | (new > most)) <= 0.5:
        return None
    # A counter or a year rises with the rows, and is meant to leave its range.
    if new.min() >= most and np.mean(old[1:] >= old[:-1]) >= 0.95:
        return None
    low, high = (format_number(float(column.values[code])) for code in (least, most))
    return f"was from {low} to {high}, and most new values are outside that range, as if in another unit"
