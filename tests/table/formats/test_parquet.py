"""Parquet's types, and its download."""

import io
import json
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow
import pyarrow.parquet
import pytest

from gaintree.errors import Refusal
from gaintree.table import Limits, fingerprint, table_as_parquet
from tests.table.reading import columns, new_rows, read, refusal, warnings
from tests.table.saved import binary

from_pandas = binary(pd.DataFrame.to_parquet)
SALES = pd.DataFrame({"store": ["n", "n", "s"], "week": [1, 2, 3], "x": [5, 6, 7], "y": ["a", "b", "a"]})


def from_arrow(cells, **options):
    table = pyarrow.table({"x": cells, "y": ["a"] * len(cells)})
    pyarrow.parquet.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.fixture
def from_duckdb(tmp_path):
    def write(cells):
        query = f"SELECT {cells} AS x, i % 2 AS y FROM range(200) AS numbers(i)"
        duckdb.sql(f"COPY ({query}) TO '{tmp_path}/file' (FORMAT parquet, PARQUET_VERSION v2)")
        return (tmp_path / "file").read_bytes()

    return write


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


def test_single_precision_rows_land_where_they_trained_when_sent_as_doubles():
    frame = pd.DataFrame({"x": pd.Series([0.1, 0.3], dtype="float32"), "y": ["a", "b"]})
    assert new_rows(read(from_pandas(frame)).table, json.dumps(frame.to_dict("records"))) == [[0.1], [0.3]]


@pytest.mark.parametrize("index", [["store"], ["store", "week"], ["week"]])
def test_a_named_index_is_a_column_and_never_the_target(index):
    file = from_pandas(SALES.set_index(index))
    assert read(file).table.target == "y"
    assert columns(file) == SALES.to_dict("list")


def test_a_named_range_is_a_column_though_pandas_stores_no_cell_of_it():
    file = from_pandas(SALES.set_axis(pd.RangeIndex(10, 40, 10, name="id")))
    assert columns(file) == {"id": [10, 20, 30], **SALES.to_dict("list")}


@pytest.mark.parametrize(
    "frame",
    [
        SALES.set_axis([0, 1, 0]),
        SALES.set_axis(pd.MultiIndex.from_arrays([["p", "p", "q"], [1, 1, 4]])),
        SALES.set_axis([9, 2, 4]).set_index("store", append=True),
        SALES.set_index("store", drop=False),
    ],
)
def test_an_index_with_no_name_of_its_own_is_left_out(frame):
    assert read(from_pandas(frame)).table.target == "y"
    assert columns(from_pandas(frame)) == SALES.to_dict("list")
    assert "index_left_out" in warnings(from_pandas(frame))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([1, 1, 2], ["1", "1", "2"]),
        ([1, None, 2], ["1", None, "2"]),
        (["1", "1", "2"], ["1", "1", "2"]),
        ([0.5, 0.5, 2.5], ["0.5", "0.5", "2.5"]),
        ([date(2024, 1, 5)] * 3, ["2024-01-05"] * 3),
    ],
)
def test_pandas_categories_of_any_type_are_categorical(cells, expected):
    file = from_pandas(SALES[["x", "y"]].assign(x=pd.Categorical(cells)))
    assert columns(file)["x"] == expected
    assert new_rows(read(file).table, file) == [[cell] for cell in expected]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        ("'word ' || i", "word 0"),
        ("UUID '0123abcd-0000-4000-8000-00000000ffff'", "0123abcd-0000-4000-8000-00000000ffff"),
        ("JSON '{\"a\": 1}'", '{"a": 1}'),
        ("('{\"a\": ' || i || '}')::JSON", '{"a": 0}'),
        ("TIMESTAMPTZ '2024-01-05 10:00:00+05:30'", "2024-01-05T04:30:00"),
        ("(i + 0.25)::DECIMAL(38, 5)", 0.25),
    ],
)
def test_duckdbs_types_are_read(from_duckdb, cells, first):
    assert columns(from_duckdb(cells))["x"][0] == first


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_delta_encoded_text_is_read_and_held_to_the_limit(encoding):
    options = {"use_dictionary": False, "column_encoding": {"x": encoding}}
    assert columns(from_arrow(["ab", None, "abc"], **options))["x"] == ["ab", None, "abc"]
    assert refusal(from_arrow(["x" * 1000] * 1000, **options), Limits(100_000)).code == "body_too_large"


@pytest.mark.parametrize(
    "kind", [pyarrow.decimal32(9, 7), pyarrow.decimal64(9, 7), pyarrow.decimal256(70, 7)]
)
def test_decimals_of_any_width_are_numbers(kind):
    cells = pyarrow.array([Decimal("1.1"), None, Decimal("-0.0000001")], kind)
    assert columns(from_arrow(cells))["x"] == [1.1, None, -1e-7]


@pytest.mark.parametrize("zone", ["+05:30", "Asia/Kolkata"])
def test_a_time_with_a_zone_is_read_in_utc(zone):
    file = from_pandas(SALES.assign(x=pd.Timestamp("2024-01-05 10:00", tz=zone)))
    assert columns(file)["x"][0] == "2024-01-05T04:30:00"


@pytest.mark.parametrize(
    ("cells", "code"),
    [("'\\xff'::BLOB", "bad_parquet"), ("INTERVAL 3 DAY", "bad_parquet"), ("[i]", "nested_value")],
)
def test_a_column_that_cannot_be_read_is_named(from_duckdb, cells, code):
    error = refusal(from_duckdb(cells))
    assert (error.code, error.place) == (code, {"column": "x"})


def test_a_footer_damaged_in_any_byte_is_read_or_refused():
    file = from_arrow(["ab", None, "abc"], store_schema=False)
    footer_length = int.from_bytes(file[-8:-4], "little")
    codes = set()
    for at in range(len(file) - 8 - footer_length, len(file) - 8):
        for bit in (0x02, 0x10):
            try:
                read(file[:at] + bytes([file[at] ^ bit]) + file[at + 1 :])
            except Refusal as error:
                codes.add(error.code)
    assert "bad_parquet" in codes
