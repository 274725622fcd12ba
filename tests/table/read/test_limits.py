"""Input past a limit is refused before the memory or the time is spent."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

from gaintree.errors import TooLarge
from gaintree.table import Limits
from tests.table.reading import read, refusal

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
CAPPED_READER = """
import os, resource, sys
from gaintree.errors import Refusal
from gaintree.table import Limits, ReadOptions, read_table

resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for path in sys.argv[1:]:
    try:
        read_table(open(path, "rb"), ReadOptions(target="y"), Limits())
    except Refusal as refusal:
        print(os.path.basename(path), refusal.code, flush=True)
"""


def parquet(frame, **options):
    frame.write_parquet(file := io.BytesIO(), **options)
    return file.getvalue()


def workbook(cells):
    book = openpyxl.Workbook()
    for place, value in {"A1": "x", "B1": "y", **cells}.items():
        book.active[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def raw_workbook(rows, strings=""):
    """With its sheet's XML as given. `rows` may be many pieces."""
    with (
        zipfile.ZipFile(io.BytesIO(workbook({}))) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in set(old.namelist()) - {SHEET, STRINGS}:
            new.writestr(name, old.read(name))
        new.writestr(STRINGS, f"<sst>{strings}</sst>")
        with new.open(SHEET, "w") as sheet:
            for piece in ["<worksheet><sheetData>", *rows, "</sheetData></worksheet>"]:
                sheet.write(piece.encode())
    return file.getvalue()


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    file = raw_workbook(["<row><c><v>1</v></c><c><v>2</v></c></row>" * 3, " " * 2**24])
    assert read(file, header=True).table.rows == 2
    assert refusal(file, Limits(body_bytes=2**23)).code == "body_too_large"


@pytest.mark.slow
def test_huge_tables_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    names = [f"c{number}" for number in range(9_999)]
    long_rows = pl.select(x=pl.repeat("x" * 60_000, 100_000), y=pl.lit("a"))
    cell, shared_row = "<c><v>1</v></c>", "<row><c t='s'><v>0</v></c></row>"
    cases = {
        "gzip": (gzip.compress(b"1,a\n" * 2**22) * 200, "body_too_large"),
        "xlsx-shared-text": (
            raw_workbook([shared_row] * 100_000, f"<si><t>{'x' * 60_000}</t></si>"),
            "body_too_large",
        ),
        "xlsx-unplaced": (
            raw_workbook([f"<row>{cell}</row><row r='999999'>{cell * 9999}</row>"]),
            "too_many_cells",
        ),
        "xlsx-sparse": (workbook({"NTP1048576": 1}), "too_many_cells"),
        "xlsx-wide": (workbook({"XFD2": 1}), "too_many_columns"),
        "parquet-long-text": (parquet(long_rows), "body_too_large"),
        "csv-wide": (b"x," * 5_000_000 + b"y\n1\n", "too_many_columns"),
        "csv-wide-row": (b"x,y\n" + b"1,a\n" * 400 + b"1," * 20_000_000, "too_many_cells_in_row"),
        "csv-sparse": (",".join([*names, "y"]).encode() + b"\n1" * 1_000_000, "too_many_cells"),
        "csv-cell": (b"x,y\n" + b"x" * 50_000_000 + b",a\n", "cell_too_large"),
        "csv-classes": (b"x,y\n" + b"".join(b"1,%d\n" % row for row in range(1001)) * 2, "too_many_classes"),
        "json-sparse": (
            b"{}\n" * 100_000 + str(dict.fromkeys(names, 1)).replace("'", '"').encode(),
            "too_many_cells",
        ),
    }
    for name, (file, _) in cases.items():
        (tmp_path / name).write_bytes(file)
    with (tmp_path / "plain").open("wb") as plain:
        plain.truncate(Limits().body_bytes + 1)
    command = [sys.executable, "-c", CAPPED_READER, *tmp_path.iterdir()]
    ended = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env={"POLARS_MAX_THREADS": "2"}
    )
    codes = dict(line.split() for line in ended.stdout.splitlines())
    assert codes == {name: code for name, (_, code) in cases.items()} | {"plain": "body_too_large"}, (
        ended.stderr
    )


@pytest.mark.parametrize(
    ("limit", "fits", "code"),
    [
        ("body_bytes", 24, "body_too_large"),
        ("columns", 3, "too_many_columns"),
        ("classes", 2, "too_many_classes"),
        ("cell_bytes", 6, "cell_too_large"),
        ("cells", 6, "too_many_cells"),
    ],
)
def test_each_limit_is_exact(limit, fits, code):
    file = "x,z,y\nдом,1,a\nb,22,b\n"
    assert read(file, Limits(**{limit: fits})).table.rows == 2
    assert refusal(file, Limits(**{limit: fits - 1})).code == code


def test_a_cell_past_the_limit_is_named():
    assert refusal("x,y\n1,a\n" + "w" * 65_537 + ",b\n").place == {"line": 3, "column": "x"}


def test_parquet_is_refused_by_its_footer():
    file = parquet(pl.select(x=pl.int_range(100_000).cast(pl.String) + "x" * 100, y=1))
    assert isinstance(refusal(file, Limits(body_bytes=2 * len(file))), TooLarge)
    assert refusal(file, Limits(cells=100_000)).code == "too_many_cells"
