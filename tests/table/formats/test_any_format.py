"""The same table, however it was saved."""

import gzip

import polars as pl
import pytest

from gaintree.table import fingerprint, format_of
from tests.table.reading import columns, new_cells, read, refusal
from tests.table.saved import TABLES, WAYS


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", TABLES)
def test_every_way_of_saving_gives_the_same_table_and_the_same_new_rows(name, way):
    frame = TABLES[name]
    clean, file = read(frame.to_csv(index=False)).table, WAYS[way](frame)
    assert columns(file, target=clean.target) == columns(frame.to_csv(index=False))
    assert fingerprint(read(file, target=clean.target).table) == fingerprint(clean)
    expected = clean.cells([column.attribute for column in clean.columns[:-1]])
    # Dates in ISO 8601 taught the tree no order of day and month, so the request names it.
    date_format = read(file, target=clean.target).reading["date_format"]
    assert new_cells(clean, file, date_format=date_format)[0] == pytest.approx(
        expected, rel=0, abs=0, nan_ok=True
    )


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


def test_a_damaged_gzip_is_refused():
    assert refusal(gzip.compress(b"x,y\n1,a\n")[:-6]).code == "bad_gzip"


@pytest.mark.slow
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
