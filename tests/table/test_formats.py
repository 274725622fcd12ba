"""The same table, however it was saved."""

import gzip
import io
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from gaintree.table import fingerprint, format_of, table_as_parquet
from tests.table.reading import columns, new_cells, read, refusal, warnings
from tests.table.saved import TABLES, WAYS, binary

WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", TABLES)
def test_every_way_of_saving_gives_the_same_table_and_the_same_new_rows(name, way):
    frame = TABLES[name]
    clean, file = read(frame.to_csv(index=False)).table, WAYS[way](frame)
    assert columns(file, target=clean.target) == columns(frame.to_csv(index=False))
    assert fingerprint(read(file, target=clean.target).table) == fingerprint(clean)
    expected = clean.cells([column.attribute for column in clean.columns[:-1]])
    assert new_cells(clean, file)[0] == pytest.approx(expected, rel=0, abs=0, nan_ok=True)


def test_the_fingerprint_follows_the_cells_and_the_target_but_not_the_order_of_columns():
    def of(file, **options):
        return fingerprint(read(file, **options).table)

    assert of("a,b,y\n1,p,u\n2,q,v\n") == of("b,a,y\np,1.0,u\nq,2,v\n")
    others = [
        of("a,b,y\n1,p,u\n3,q,v\n"),
        of("a,b,y\n2,q,v\n1,p,u\n"),
        of("a,b,y\n1,p,u\n2,q,v\n", target="b"),
    ]
    assert len({of("a,b,y\n1,p,u\n2,q,v\n"), of("a,c,y\n1,p,u\n2,q,v\n"), *others}) == 5


def test_the_parquet_download_reads_back_as_the_same_table():
    file = "y,code,when,empty,size,word\n1.0,1,2024-01-05 10:00:00.5,,1e300,NA\n2,2,,,0.1,2024-01-01\n"
    table = read(file, target="y", categorical=["code"]).table
    assert fingerprint(read(table_as_parquet(table)).table) == fingerprint(table)


def test_parquet_types_keep_their_meaning():
    frame = pl.DataFrame(
        {
            "single": pl.Series([5.1, float("nan")], dtype=pl.Float32),
            "exact": [Decimal("1.10"), None],
            "long": [2**53 + 1, 1],
            "flag": [True, False],
            "day": [date(2024, 1, 5), None],
            "y": [0, 1],
        }
    )
    assert columns(binary(pl.DataFrame.write_parquet)(frame)) == {
        "single": [5.1, None],
        "exact": [1.1, None],
        "long": ["9007199254740993", "1"],
        "flag": ["true", "false"],
        "day": ["2024-01-05", None],
        "y": ["0", "1"],
    }


@pytest.mark.parametrize(
    ("content_type", "file_name", "format"),
    [
        ("application/x-www-form-urlencoded", None, None),
        ("application/json", None, "json"),
        ("application/vnd.ms-excel", "DATA.CSV", "csv"),
        ("application/gzip", "rows.ndjson.gz", "jsonl"),
    ],
)
def test_the_file_name_or_the_content_type_selects_the_format(content_type, file_name, format):
    assert format_of(content_type, file_name) == format


@pytest.mark.parametrize("format", ["json", "parquet", "xlsx", "arff"])
def test_a_file_in_the_wrong_format_is_refused(format):
    assert refusal("x,y\n1,a\n", format=format).code == f"bad_{format}"


def test_json_sent_as_csv_is_refused():
    assert "format=json" in str(refusal('[{"x": 1, "y": "a"},\n{"x": 2, "y": "b"}]', format="csv"))


def test_a_damaged_gzip_is_refused():
    assert refusal(gzip.compress(b"x,y\n1,a\n")[:-6]).code == "bad_gzip"


def test_json_must_name_its_target():
    assert refusal('[{"x": 1, "y": "a"}]').place == {"option": "target"}


def test_json_numbers_are_never_ambiguous():
    file = '{"rows": [{"x": 1.234, "z": "2,5", "y": -1.0}, {"x": "NA", "z": 1, "y": 1}]}'
    assert columns(file, target="y") == {"x": [1.234, None], "z": [2.5, 1], "y": ["-1.0", "1"]}


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        ('[{"x": 1},\n{"x": 2}', "bad_json", 2),
        ('[{"x": 1}\n{"x": 2}]', "bad_json", 2),
        ('{"rows": [{"x": 1}], "target": "x"}', "bad_json", 1),
        ('{"target": "x", "rows": [{"x": 1}]}', "bad_json", 1),
        ("[[1, 2]]", "bad_json", 1),
        ('[{"x": "\\ud800"}]', "bad_json", 1),
        ('[{"x": ' + "[" * 100_000, "bad_json", 1),
        ('{"x": 1}\n\n{"x": {"a": 1}}', "nested_value", 3),
        ('[{"x": 1, "x": 2}]', "duplicate_column", 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_json_that_is_no_table_is_refused_with_its_place(file, code, line):
    error = refusal(file, format="json", target="x")
    assert (error.code, error.place["line"]) == (code, line)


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


ARFF = "@relation r\n@attribute 'a b' {0, 1, 'x\\'s, y'}\n@attribute n real\n@attribute y {p,q}\n@data\n"


def test_arff_keeps_its_declared_types():
    file = ARFF + "0,01,p\n\n% note\n'x\\'s, y'\t?\tq % note\n"
    assert columns(file) == {"a b": ["0", "x's, y"], "n": [1, None], "y": ["p", "q"]}


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("{0 1, 2 q}", "unsupported_arff"),
        ("0,1,p,{2}", "unsupported_arff"),
        ("0,1", "bad_arff"),
        ("2,1,p", "bad_arff"),
        ("'0,1,p", "bad_arff"),
        ("0,one,p", "not_a_number"),
    ],
)
def test_arff_that_cannot_be_read_is_refused_with_its_line(row, code):
    error = refusal(ARFF + row)
    assert (error.code, error.place["line"]) == (code, 6)


@pytest.mark.skipif(not WEKA_EXAMPLES.exists(), reason="Weka is not installed")
def test_wekas_examples_with_a_nominal_class_load():
    files = [path.read_bytes() for path in WEKA_EXAMPLES.glob("*.arff") if not path.name.startswith("cpu")]
    assert len(files) > 15
    for file in files:
        header, _, data = file.lower().partition(b"\n@data")
        table = read(file).table
        assert len(table.columns) == header.count(b"\n@attribute")
        assert table.rows == sum(1 for line in data.splitlines() if line.strip() and line[:1] != b"%")


def test_the_public_tables_are_numeric_exactly_where_every_cell_is_a_number(reference_data):
    for path in reference_data.glob("*.csv"):
        frame = pl.read_csv(path, infer_schema=False)
        table = read(path.read_bytes()).table
        assert table.rows == frame.height
        for column in table.columns[:-1]:
            cells = frame[column.name].drop_nulls()
            numbers = cells.cast(pl.Float64, strict=False)
            assert (
                column.values.tolist()
                == (cells if numbers.has_nulls() else numbers).unique().sort().to_list()
            )


@pytest.mark.parametrize("file", ["@relation r\n@attribute +2AA- odd\n@data\n", "x,y\n+2AA-,a\n"])
def test_an_encoding_that_gives_half_a_character_is_refused(file):
    assert refusal(file, encoding="utf-7").code == "bad_encoding"
