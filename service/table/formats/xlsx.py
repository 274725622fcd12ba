"""Excel workbooks."""

import io
import zipfile
import zlib
from datetime import date, time, timedelta
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import Refusal
from ..sheet import RawColumn, Sheet, Source, notice
from ..words import match, show
from .grid import HEAD_ROWS, find_blank_rows, find_start, name_columns
from .xlsx_size import check_size

_DAMAGED = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError),
    *(ValueError, OverflowError, RuntimeError),
)


def read_xlsx(source: Source) -> Sheet:
    try:
        check_size(data := bytes(source.data), source.limits)
        name, page, others = _choose_page(CalamineWorkbook.from_filelike(io.BytesIO(data)), source)
        source.limits.check_shape(page.height, page.width)
        grid = page.to_python(preserve_errors=True, empty_as_none=True)
    except _DAMAGED:
        message = "The file is not an xlsx workbook, or is damaged. Save it again as xlsx or as CSV."
        raise Refusal("bad_xlsx", message, option="format") from None
    top = page.start[0] if page.start else 0
    skip = max((source.options.skip or 0) - top, 0)
    grid, top = grid[skip:], top + skip
    head = [["" if cell is None else str(_plain(cell)) for cell in row] for row in grid[:HEAD_ROWS]]
    start = find_start(head, source)
    first = start + (source.options.header is not False)
    header = head[start] if first > start else None
    columns = [
        RawColumn.of_values("", [_plain(row[index]) for row in grid[first:]]) for index in range(page.width)
    ]
    reading = {"sheet": name, "header": header is not None, "lines_skipped": top + start}
    header_line = top + first if header else None
    sheet = Sheet(columns, len(grid) - first, reading, (top + first + 1).__add__, "row", header_line)
    sheet = name_columns(sheet.without(find_blank_rows(columns)), head[:start], header)
    if others:
        message = f"Sheet {show(name)} was read, and not {', '.join(map(show, others))}. Choose with sheet=."
        sheet.warnings.append(notice("other_sheets", message, option="sheet"))
    return sheet


def _plain(cell: Any) -> Any:
    """A cell as a string, a number, a boolean or None."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return cell.value if isinstance(cell, CellError) else cell


def _choose_page(book: CalamineWorkbook, source: Source) -> tuple[str, CalamineSheet, list[str]]:
    """The sheet that is asked for, by name or number, or else the first visible one that can hold a table."""
    pages = [page for page in book.sheets_metadata if page.typ == SheetTypeEnum.WorkSheet]
    names = [page.name for page in pages]
    if (asked := source.options.sheet) is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        if not (name := match([asked], names).get(asked) or numbered.get(asked, "")):
            message = f"There is no sheet {show(asked)}. The sheets are {', '.join(map(show, names))}."
            raise Refusal("unknown_sheet", message, option="sheet")
        return name, book.get_sheet_by_name(name, load_merged_cells=False), []
    visible = [page.name for page in pages if page.visible == SheetVisibleEnum.Visible] or names
    if not visible:
        raise ValueError("no worksheet")
    for name in [*visible, visible[0]]:
        page = book.get_sheet_by_name(name, load_merged_cells=False)
        if page.height > 1 and page.width > 1:
            break
    return name, page, [other for other in visible if other != name]
