"""Cutting and joining encoded columns. Each result is what encoding its cells afresh would give."""

import numpy as np

from ..table import Column


def take_rows(column: Column, rows: np.ndarray) -> Column:
    """`rows` are ascending. The values that none of them has are left out."""
    if len(rows) == len(column.codes):
        return column
    codes = column.codes[rows]
    is_used = np.zeros(len(column.values) + 1, bool)
    is_used[codes] = True
    is_used[-1] = True  # the code of a missing value
    values = column.values[is_used[:-1]]
    new_codes = (np.cumsum(is_used) - 1).astype(np.min_scalar_type(len(values)))
    return Column(column.name, column.type, values, new_codes.take(codes))


def concatenate(first: Column, second: Column) -> Column:
    """The rows of both, which have one type. The values are merged without sorting them again."""
    places = np.searchsorted(first.values, second.values)
    is_new = places == len(first.values)
    is_new[~is_new] = first.values[places[~is_new]] != second.values[~is_new]
    values = np.insert(first.values, places[is_new], second.values[is_new])
    code_type = np.min_scalar_type(len(values))

    # Each value moves up by the number of new values that come before it.
    second_codes = places + np.cumsum(is_new) - is_new
    first_codes = np.delete(np.arange(len(values) + 1, dtype=code_type), second_codes[is_new])
    codes = np.empty(len(first.codes) + len(second.codes), code_type)
    first_codes.take(first.codes, out=codes[: len(first.codes)], mode="clip")  # "raise" would buffer them
    codes[len(first.codes) :] = np.append(second_codes, len(values)).take(second.codes)
    return Column(first.name, first.type, values, codes)


def empty_column(name: str, rows: int, like: Column | None = None) -> Column:
    """A column with no values, which is numeric unless it is to join another."""
    codes = np.zeros(rows, np.uint8)
    return (
        Column(name, like.type, like.values[:0], codes)
        if like
        else Column(name, "numeric", np.empty(0), codes)
    )
