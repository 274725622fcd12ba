"""Reading one sheet of a workbook, with Calamine."""

from datetime import date, time, timedelta
from typing import Any

import python_calamine as calamine

from ....errors import Refusal
from ...cells import MAX_EXACT, match_spellings, quote
from ...raw import RawColumn, RawTable, Source, make_warning
from ...raw.header import HEAD_ROWS, find_blank_rows, find_start, name_columns
from ..failures import failing_as
from .archive import open_workbook
from .size import check_size


def read_xlsx(source: Source) -> RawTable:
    data = bytes(source.data)
    message = "The file is not an xlsx workbook, or is damaged. Save it again as xlsx or as CSV."
    with failing_as(Refusal("bad_xlsx", message, option="format")):
        check_size(data, source.limits)
        with open_workbook(data) as book:
            name, sheet, others = _choose_sheet(book, source)
        source.limits.check_shape(sheet.height, sheet.width)
        grid = sheet.to_python(preserve_errors=True, empty_as_none=True)
    top = sheet.start[0] if sheet.start else 0
    skip = max((source.options.skip or 0) - top, 0)
    grid, top = grid[skip:], top + skip
    head = [["" if cell is None else str(_plain(cell)) for cell in row] for row in grid[:HEAD_ROWS]]
    start = find_start(head, source)
    first = start + (source.options.header is not False)
    header = head[start] if first > start else None
    body = grid[first:]
    columns = [RawColumn.of_values("", [_plain(row[index]) for row in body]) for index in range(sheet.width)]
    reading = {"sheet": name, "header": header is not None, "lines_skipped": top + start}
    header_line = top + first if header else None
    table = RawTable(columns, len(body), reading, lambda row: top + first + row + 1, "row", header_line)
    table = name_columns(table.without(find_blank_rows(columns)), head[:start], header)
    if others:
        unread = ", ".join(map(quote, others))
        message = f"Sheet {quote(name)} was read, and not {unread}. Choose with sheet=."
        table.warnings.append(make_warning("other_sheets", message, option="sheet"))
    return table


def _plain(cell: Any) -> Any:
    """A cell as a string, a number, a boolean or None."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < MAX_EXACT else cell
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return cell.value if isinstance(cell, calamine.CellError) else cell


def _choose_sheet(
    book: calamine.CalamineWorkbook, source: Source
) -> tuple[str, calamine.CalamineSheet, list[str]]:
    """The sheet that is asked for, by name or number, or else the first visible one that can hold a table."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if (asked := source.options.sheet) is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        name = match_spellings([asked], names).get(asked) or numbered.get(asked, "")
        if not name:
            message = f"There is no sheet {quote(asked)}. The sheets are {', '.join(map(quote, names))}."
            raise Refusal("unknown_sheet", message, option="sheet")
        return name, book.get_sheet_by_name(name, load_merged_cells=False), []
    visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible] or names
    if not visible:
        raise ValueError("no worksheet")
    for name in [*visible, visible[0]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > 1 and sheet.width > 1:
            break
    return name, sheet, [other for other in visible if other != name]
