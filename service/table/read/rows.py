"""From a file of new rows to the cells that a tree reads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from ... import memory
from ...errors import Refusal
from ...threads import in_parallel
from ..cells import match_names, quote
from ..formats import read_raw_table
from ..options import Limits, ReadOptions
from ..raw import RawColumn, RawTable, Source, read_content, suggest
from ..raw.non_data import MAYBE_TOTAL, ends_with_totals, leave_out_totals, leave_out_units, starts_with_units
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
    table = read_new_rows(body, options, limits, attributes, conventions, keep)
    names = [attribute.name for attribute in attributes]
    raws = find_columns(table, names)
    refuse_absent(table, names, raws)
    return read_cells(table, options, attributes, conventions, raws), _keep_columns(table, keep)


def read_present(
    body: BinaryIO,
    options: ReadOptions,
    limits: Limits,
    attributes: Sequence[Attribute],
    conventions: Conventions,
) -> tuple[np.ndarray, list[str]]:
    """The same matrix from a file that may lack some columns, whose cells are missing, and their names."""
    table = read_new_rows(body, options, limits, attributes, conventions)
    names = [attribute.name for attribute in attributes]
    raws = find_columns(table, names)
    if not raws:
        refuse_absent(table, names, raws)
    absent = [name for name in names if name not in raws]
    return read_cells(table, options, attributes, conventions, raws), absent


def read_new_rows(
    body: BinaryIO,
    options: ReadOptions,
    limits: Limits,
    attributes: Sequence[Attribute],
    conventions: Conventions,
    keep: Sequence[str] = (),
) -> RawTable:
    """Without the rows that an upload leaves out too. To a tree with a category Total, that is no label."""
    wanted = [*(attribute.name for attribute in attributes), *keep]
    table = read_raw_table(Source(read_content(body, limits), options, limits, wanted))
    if starts_with_units(table, options.markers.union(conventions.missing)):
        table = leave_out_units(table)
    categories = (category for attribute in attributes for category in attribute.categories)
    if ends_with_totals(table) and not any(map(MAYBE_TOTAL.fullmatch, categories)):
        table = leave_out_totals(table)
    return table


def read_cells(
    table: RawTable,
    options: ReadOptions,
    attributes: Sequence[Attribute],
    conventions: Conventions,
    raws: Mapping[str, RawColumn],
) -> np.ndarray:
    """`raws` are the table's columns as `find_columns` gives them."""
    memory.charge(8 * len(attributes) * table.rows)
    reader, cells = CellReader(table, options, conventions), np.empty((len(attributes), table.rows))
    reader.charge((raws[each.name], each) for each in attributes if each.name in raws)

    def read(index: int) -> None:
        raw = raws.get(attributes[index].name)
        cells[index] = np.nan if raw is None else reader.read(raw, attributes[index])

    in_parallel(read, range(len(attributes)), table.rows)
    return cells


def _keep_columns(table: RawTable, keep: Sequence[str]) -> dict[str, pl.Series]:
    names = table.find(keep, "keep")
    table.refuse_duplicates(names)
    return {raw.name: raw.as_sent() if raw.as_sent else raw.as_text() for raw in map(table.column, names)}


def find_columns(table: RawTable, names: Sequence[str]) -> dict[str, RawColumn]:
    """The column for each of the names that the file has."""
    raws = {raw.name: raw for raw in table.columns}
    if "" in raws:
        raws.setdefault("column_1", replace(table.columns[0], name="column_1"))
    found = match_names(names, raws)
    table.refuse_duplicates(found.values())
    return {name: raws[spelt] for name, spelt in found.items()}


def refuse_absent(
    table: RawTable, names: Sequence[str], raws: Mapping[str, RawColumn], need: str = "the tree tests"
) -> None:
    if (name := next((name for name in names if name not in raws), None)) is None:
        return
    used = {raw.name for raw in raws.values()}
    spare = [raw.name for raw in table.columns if raw.name and raw.name not in used]
    hint = suggest(name, spare, "unused columns") if spare else ""
    message = (
        f"No row has the column {quote(name)}, which {need}. If its value is not known, send "
        f"null or an empty cell. {hint}"
    )
    raise Refusal("missing_column", message.strip(), column=name)
