"""Finding the header and the table's edges in a grid of cells, for delimited text and spreadsheets."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np

from ...errors import Refusal
from ..cells import clean, is_date, is_not_available, looks_like_number, match_spellings, quote
from .column import RawColumn
from .source import Source
from .table import RawTable, make_warning

HEAD_ROWS = 300
"""The header is looked for among this many rows."""

Row = Sequence[str]

_NO_NAME = re.compile(r"Unnamed: \d+")


def find_start(head: Sequence[Row], source: Source) -> int:
    """The index of the header, or with `header=false` of the first row of data."""
    filled = [_filled(row) for row in _first_rows(head)]
    rows = [index for index, cells in enumerate(filled) if cells]
    if not rows:
        raise Refusal("empty_file", "The file holds no table. Send a header and at least one row.")
    if source.options.skip is not None:
        return rows[0]
    plain = [index for index in rows if not filled[index][0].startswith("#")] or rows
    width = median_high(len(filled[index]) for index in plain)
    if source.options.header is False:
        return next((index for index in rows if index in plain or len(filled[index]) == width), rows[0])
    if source.wanted:
        for index in rows:
            found = match_spellings(source.wanted, map(clean, filled[index]))
            if len(found) == len(source.wanted):
                return index

    def is_preamble(index: int, following: int) -> bool:
        cells, below = filled[index], filled[following]
        if cells[0].startswith("#"):
            is_remark = cells[0].startswith(("# ", "##")) and not _has_data(below)
            return len(cells) != width or is_remark or (below[0].startswith("#") and " " in cells[0])
        if len(cells) >= width or all(map(looks_like_number, below)):
            return False
        if not head[index][0].strip() and len(cells) == width - 1 and head[following][0].strip():
            return False  # a header with no name over the row index
        if len(cells) == 1:
            return True
        header = next((other for other in rows if other > index and len(filled[other]) >= width), None)
        if header is None or _has_data(filled[header]):
            return False
        is_sparse = len(cells) <= width // 2 and len(head[index]) >= width
        set_apart = header > index + 1 or cells[0].endswith(":") or is_sparse
        return set_apart or any(_has_data(cells) for cells in filled[header + 1 : header + 4])

    return next((row for row, below in itertools.pairwise(rows) if not is_preamble(row, below)), rows[-1])


def count_cells(row: Row) -> int:
    """Up to the last that holds something."""
    return next((count for count in range(len(row), 0, -1) if row[count - 1].strip()), 0)


def _filled(row: Row) -> list[str]:
    return [cell for cell in map(str.strip, row) if cell]


def _first_rows(head: Sequence[Row]) -> Sequence[Row]:
    """Enough rows to tell by. In a wide table, fewer will do."""
    cells = np.cumsum([len(row) for row in head])
    return head[: max(int(np.searchsorted(cells, 10_000)), 20)]


def _has_data(cells: Row) -> bool:
    return any(looks_like_number(cell) or is_not_available(cell) or is_date(cell) for cell in cells)


def name_columns(table: RawTable, above: Sequence[Row], header: Row | None) -> RawTable:
    """The table with its columns named, and without those that are only padding."""
    names = [
        _NO_NAME.sub("", clean(cell)) if cell.startswith("Unnamed") else clean(cell) for cell in header or ()
    ]
    last_named = max((index for index, name in enumerate(names) if name), default=-1)
    columns = []
    for index, column in enumerate(table.columns[: _count_used(table.columns) if header is None else None]):
        name = names[index] if index <= last_named else ""
        if header is not None and not name and column.is_empty().all():
            continue
        if header is not None and index > last_named:
            first_filled = int(column.is_empty().argmin())
            raise too_many_cells(table.line_of(first_filled), last_named + 1)
        columns.append(replace(column, name=f"column_{index + 1}" if header is None else name))
    titles = [" ".join(_filled(row)) for row in above if _filled(row)]
    warnings = []
    if titles:
        message = (
            f"{len(titles)} line(s) above the table were skipped, starting with {quote(titles[0])}. "
            "If that is wrong, give the number of lines to skip with skip=."
        )
        warnings.append(make_warning("lines_skipped", message, option="skip"))
    table = replace(table, columns=columns, warnings=warnings)
    if header is not None:
        _refuse_repeated_header(table)
    return table


def _count_used(columns: Sequence[RawColumn]) -> int:
    """Up to the last that holds something."""
    return next((count for count in range(len(columns), 0, -1) if not columns[count - 1].is_empty().all()), 0)


def too_many_cells(line: int, names: int) -> Refusal:
    return Refusal(
        "too_many_cells_in_row",
        f"Line {line} has more cells than the header's {names} name(s). Name every column, and quote any "
        "cell that holds the separator. If the header is further down, give the lines above it with skip=.",
        line=line,
    )


def find_blank_rows(columns: Sequence[RawColumn]) -> np.ndarray:
    first, *others = sorted(columns, key=lambda column: column.text is not None)
    rows = np.flatnonzero(first.is_empty())
    for column in others:
        if len(rows):
            rows = rows[column.take(rows).is_empty()]
    return rows


def _refuse_repeated_header(table: RawTable) -> None:
    """Files that were joined end to end keep each one's header."""
    named = [column for column in table.columns if column.name]
    texts = [(column.name, column.text) for column in named if column.text is not None]
    if len(texts) < max(len(named), 2):
        return
    rows = (texts[0][1] == texts[0][0]).arg_true()
    for name, text in texts[1:]:
        if len(rows):
            rows = rows.filter(text.gather(rows) == name)
    if len(rows) and all((text == name).sum() == len(rows) for name, text in texts):
        problem = "this repeats the header. Remove it, or send header=false if the file has no header."
        raise table.refusal("repeated_header", rows[0], None, problem)
