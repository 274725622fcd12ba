"""Excel workbooks."""

import io
import zipfile

import openpyxl

from tests.table.reading import columns, read, refusal, warnings


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_gives_its_first_table_unless_sheet_says_otherwise():
    file = workbook(notes=[["Read me"]], first=[["x", "y"], [1, "a"]], second=[["z", "y"], [2, "b"]])
    assert read(file).reading["sheet"] == "first"
    assert '"second"' in warnings(file)["other_sheets"]["message"]
    assert columns(file, sheet="Second") == columns(file, sheet="3") == {"z": [2], "y": ["b"]}
    assert refusal(file, sheet="third").code == "unknown_sheet"


def test_a_workbook_whose_zip_headers_disagree_on_a_timestamp_is_read():
    file = bytearray(workbook(only=[["x", "y"], [1, "a"]]))
    for member in zipfile.ZipFile(io.BytesIO(file)).infolist():
        file[member.header_offset + 10] ^= 2  # the time in the member's own header
    assert columns(bytes(file)) == {"x": [1], "y": ["a"]}


def test_a_workbook_may_have_a_title_errors_and_numbers_stored_as_text():
    rows = [
        ["Report"],
        [],
        ["x", "y"],
        [0.123456789012345, 1],
        ["#DIV/0!", 2],
        [],
        ["3", True],
        ["oops", None],
    ]
    assert columns(workbook(only=rows)) == {"x": [0.123456789012345, None, 3], "y": ["1", "2", "true"]}
    assert warnings(workbook(only=rows))["rows_without_target"]["line"] == 8
