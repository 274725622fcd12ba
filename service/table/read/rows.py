"""From a file of new rows to the cells that a tree reads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from ...errors import Refusal
from ...threads import in_parallel
from ..cells import match_spellings, quote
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
    wanted = [attribute.name for attribute in attributes]
    table = read_raw_table(Source(read_content(body, limits), options, limits, [*wanted, *keep]))
    table = _only_data(table, attributes, options.markers.union(conventions.missing))
    raws = _find_columns(table, wanted)
    reader, cells = CellReader(table, options, conventions), np.empty((len(attributes), table.rows))

    def read(index: int) -> None:
        cells[index] = reader.read(raws[index], attributes[index])

    in_parallel(read, range(len(attributes)), table.rows)
    return cells, _keep_columns(table, keep)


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


def _find_columns(table: RawTable, wanted: Sequence[str]) -> list[RawColumn]:
    raws = {raw.name: raw for raw in table.columns}
    if "" in raws:
        raws.setdefault("column_1", replace(table.columns[0], name="column_1"))
    found = match_spellings(wanted, raws)
    for name in wanted:
        if name not in found or (found[name] != name and found[name] in wanted):
            spare = [other for other in raws if other and other not in found.values()]
            message = (
                f"No row has the column {quote(name)}, which the tree tests. If its value is not known, send "
                f"null or an empty cell. {suggest(name, spare) if spare else ''}"
            )
            raise Refusal("missing_column", message.strip(), column=name)
    table.refuse_duplicates(found.values())
    return [raws[found[name]] for name in wanted]
