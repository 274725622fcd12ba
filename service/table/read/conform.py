"""Another dataset as a tree reads it, for a test, an evaluation or a diff. `new_cells.py` has the rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import Refusal
from ..cells import (
    ALWAYS_MISSING,
    clean_categories,
    match_names,
    respell,
    round_to_float32,
    singular,
)
from ..encode import encode_numbers, recode
from ..infer.parsing import without_markers
from ..options import ReadOptions
from ..raw import RawColumn, RawTable
from ..table import Attribute, Column, Conventions, Table
from .new_cells import CellReader


def conform(table: Table, attributes: Sequence[Attribute], conventions: Conventions) -> Table:
    """The table with the columns of these attributes named, typed, spelt and rounded as a tree reads them.

    The target may be among them, and then the table gets the tree's task. A row whose target is one of the
    tree's markers then has none.
    """
    found = match_names([attribute.name for attribute in attributes], table.by_name)
    columns, target = dict(table.by_name), table.target
    for attribute in attributes:
        if (name := found.get(attribute.name)) is None:
            raise _misfit(attribute.name, f"has no column {attribute.name!r}, which a tree needs")
        column = replace(table.by_name[name], name=attribute.name)
        if column.type == "numeric":
            _check_numbers(column, attribute, table.conventions.units.get(name), table, conventions)
        columns[name] = _conform_column(column, attribute, conventions)
        if name == table.target:
            target = attribute.name
    return Table(list(columns.values()), target, conventions)


def _misfit(name: str, problem: str) -> Refusal:
    message = f"The dataset {problem}. Give a dataset whose rows the tree can read."
    return Refusal("dataset_does_not_fit", message, column=name)


def _check_numbers(
    column: Column, attribute: Attribute, own_unit: str | None, table: Table, conventions: Conventions
) -> None:
    name, unit = attribute.name, conventions.units.get(attribute.name)
    if unit and own_unit and singular(unit) != singular(own_unit):
        raise _misfit(name, f"has {name!r} in {own_unit}, and a tree has it in {unit}")
    if unit == "%" and not own_unit and column.values.any() and np.abs(column.values).max() <= 1:
        raise _misfit(name, f"seems to have {name!r} as fractions of 1, and a tree has it in %")
    if conventions.decimal == "," and table.conventions.decimal_is_assumed and (column.values % 1).any():
        problem = (
            f"may group the thousands of {name!r} by points, as a tree's dataset did. "
            "Upload it again with decimal=, or decimal="
        )
        raise _misfit(name, problem)


def _conform_column(column: Column, attribute: Attribute, conventions: Conventions) -> Column:
    if attribute.type not in ("categorical", column.type):
        return _parsed(column, attribute, conventions)
    column = without_missing(column, conventions)
    if attribute.type == "categorical":
        return _as_categories(column, attribute)
    return (
        _with_values(column, round_to_float32(column.values))
        if column.name in conventions.float32
        else column
    )


def without_missing(column: Column, conventions: Conventions) -> Column:
    """The column with the values that the conventions mark as missing taken out."""
    missing = ALWAYS_MISSING.union(conventions.missing)
    if column.type == "categorical":
        return recode(column, clean_categories(column.texts(), missing, conventions.fold_case))
    if column.type == "date" or not conventions.missing:
        return column
    return _with_values(column, without_markers(column.values, missing))


def _with_values(column: Column, values: np.ndarray) -> Column:
    distinct = encode_numbers(column.name, np.append(values, np.nan))
    return replace(distinct, codes=distinct.codes[column.codes])


def _as_categories(column: Column, attribute: Attribute) -> Column:
    texts = respell(column.texts(), attribute.categories, sent_as_numbers=column.type == "numeric")
    if column.type != "categorical" and texts and attribute.positions.keys().isdisjoint(texts):
        problem = f"has a {column.type} column {column.name!r}, in which no value is a category of the tree"
        raise _misfit(column.name, problem)
    return recode(column, texts)


def _parsed(column: Column, attribute: Attribute, conventions: Conventions) -> Column:
    """A column of another type, read from its text as the attribute's numbers or dates."""
    raw = RawColumn.of_column(column)
    try:
        cells = CellReader(RawTable([raw], len(column.codes)), ReadOptions(), conventions).read(
            raw, attribute
        )
    except Refusal as refusal:
        message = f"The dataset's column {column.name!r} is not {attribute.type}, as a tree's is. {refusal}"
        raise Refusal("dataset_does_not_fit", message, column=column.name) from None
    return encode_numbers(column.name, cells, attribute.type)
