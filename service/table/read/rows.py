"""From a file of new rows to the cells that a tree reads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from ...errors import Refusal
from ...threads import in_parallel
from ..cells import match_names, quote
from ..formats import read_raw_table
from ..options import Limits, ReadOptions
from ..raw import RawColumn, RawTable, Source, read_content, suggest
from ..raw.non_data import MAYBE_TOTAL, ends_with_totals, starts_with_units
from ..table import Attribute, Conventions
from .new_cells import CellReader


def read_rows(
    body: BinaryIO,
    options: ReadOptions,
    limits: Limits,
    attributes: Sequence[Attribute],
    conventions: Conventions,
    keep: Sequence[str] = (),
) -> tuple[np.ndarray, dict[str, pl.Series]]:
    """The (attributes, rows) matrix that `Table.cells` describes, and the columns named in `keep` as sent."""
    table = _read_data(body, options, limits, attributes, conventions, keep)
    raws = _find_columns(table, attributes)
    _refuse_absent(table, attributes, raws)
    return _read_cells(table, options, attributes, conventions, raws), _keep_columns(table, keep)


def read_present(
    body: BinaryIO,
    options: ReadOptions,
    limits: Limits,
    attributes: Sequence[Attribute],
    conventions: Conventions,
) -> tuple[np.ndarray, list[str]]:
    """The same matrix from a file that may lack some columns, whose cells are missing, and their names."""
    table = _read_data(body, options, limits, attributes, conventions)
    raws = _find_columns(table, attributes)
    if not raws:
        _refuse_absent(table, attributes, raws)
    absent = [attribute.name for attribute in attributes if attribute.name not in raws]
    return _read_cells(table, options, attributes, conventions, raws), absent


def _read_data(
    body: BinaryIO,
    options: ReadOptions,
    limits: Limits,
    attributes: Sequence[Attribute],
    conventions: Conventions,
    keep: Sequence[str] = (),
) -> RawTable:
    wanted = [*(attribute.name for attribute in attributes), *keep]
    table = read_raw_table(Source(read_content(body, limits), options, limits, wanted))
    return _only_data(table, attributes, options.markers.union(conventions.missing))


def _read_cells(
    table: RawTable,
    options: ReadOptions,
    attributes: Sequence[Attribute],
    conventions: Conventions,
    raws: Mapping[str, RawColumn],
) -> np.ndarray:
    reader, cells = CellReader(table, options, conventions), np.empty((len(attributes), table.rows))

    def read(index: int) -> None:
        raw = raws.get(attributes[index].name)
        cells[index] = np.nan if raw is None else reader.read(raw, attributes[index])

    in_parallel(read, range(len(attributes)), table.rows)
    return cells


def _only_data(table: RawTable, attributes: Sequence[Attribute], missing: frozenset[str]) -> RawTable:
    """Without the rows that an upload leaves out too. To a tree with a category Total, that is no label."""
    if starts_with_units(table, missing):
        table = table.take(np.arange(1, table.rows))
    categories = (category for attribute in attributes for category in attribute.categories)
    if ends_with_totals(table) and not any(map(MAYBE_TOTAL.fullmatch, categories)):
        table = table.take(np.arange(table.rows - 1))
    return table


def _keep_columns(table: RawTable, keep: Sequence[str]) -> dict[str, pl.Series]:
    names = table.find(keep, "keep")
    table.refuse_duplicates(names)
    return {raw.name: raw.as_sent() if raw.as_sent else raw.as_text() for raw in map(table.column, names)}


def _find_columns(table: RawTable, attributes: Sequence[Attribute]) -> dict[str, RawColumn]:
    """By an attribute's name, its column, if the file has it."""
    raws = {raw.name: raw for raw in table.columns}
    if "" in raws:
        raws.setdefault("column_1", replace(table.columns[0], name="column_1"))
    found = match_names([attribute.name for attribute in attributes], raws)
    table.refuse_duplicates(found.values())
    return {name: raws[spelt] for name, spelt in found.items()}


def _refuse_absent(table: RawTable, attributes: Sequence[Attribute], raws: Mapping[str, RawColumn]) -> None:
    for name in (attribute.name for attribute in attributes if attribute.name not in raws):
        used = {raw.name for raw in raws.values()}
        spare = [raw.name for raw in table.columns if raw.name and raw.name not in used]
        message = (
            f"No row has the column {quote(name)}, which the tree tests. If its value is not known, send "
            f"null or an empty cell. {suggest(name, spare) if spare else ''}"
        )
        raise Refusal("missing_column", message.strip(), column=name)
