"""Columns that `auto` leaves out, because their values name rows and do not describe them."""

from collections.abc import Sequence

import numpy as np

from ...table import Column, is_id

_MIN_VALUES = 8


def find_ids(columns: Sequence[Column]) -> list[str]:
    """Names, tickets and the like, and numbers that count the rows or are called ids."""
    ids = [column for column in columns if len(column.values) >= _MIN_VALUES and _names_rows(column)]
    if len(ids) == len(columns):  # with nothing else to go by, a counter may well be the attribute
        ids = [column for column in ids if column.type == "categorical"]
    return [column.name for column in ids]


def _names_rows(column: Column) -> bool:
    if column.type != "categorical":
        return is_id(column, len(column.codes))
    return 2 * len(column.values) > int(np.count_nonzero(column.codes < len(column.values)))
