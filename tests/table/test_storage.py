"""Ranks, the stored form, and the ways out."""

import csv
import io
from datetime import date

import numpy as np
import polars as pl
import pytest

from gaintree.table import codec, describe, fingerprint, pack, table_as_csv, unpack, write_csv
from tests.support.tables import make_table
from tests.table.reading import read

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    "cells",
    [
        RANDOM.normal(size=100_000),
        RANDOM.normal(size=100_000).round(3),
        RANDOM.uniform(-500, 500, 100_000).round(5),
        np.append(RANDOM.integers(0, 9000, 9000), [100_000, 2**32 - 3]).astype(float),
        np.append(RANDOM.integers(0, 9000, 9000), 100_000).astype(float),
        np.append(RANDOM.normal(size=100_000).round(2), 0.123456),
        np.append(RANDOM.integers(-200, 56, 5000), [np.nan, -0.0]),
        RANDOM.integers(0, 9, 5000) + 2.0**53,
        RANDOM.choice([-1.7e308, 5e-324, 1.7e308], 5000),
        RANDOM.choice([1.0, np.nextafter(1, 2), 1e-9, np.nan], 5000),
        np.full(5000, np.nan),
    ],
)
def test_numbers_are_ranked_and_stored_exactly(cells):
    column = unpack(pack(make_table({"x": cells, "y": np.zeros(len(cells))}))).columns[0]
    np.testing.assert_array_equal(column.values, np.unique(cells[~np.isnan(cells)]))
    np.testing.assert_array_equal(np.append(column.values, np.nan)[column.codes], cells)
    assert column.codes.dtype == np.min_scalar_type(len(column.values))


@pytest.mark.parametrize("copies", [1, 1000])
def test_text_is_ranked_in_code_point_order(copies):
    column = make_table({"x": ["é", "b", None, "B", "😀", "\uffee"] * copies, "y": [0] * 6 * copies}).columns[
        0
    ]
    assert column.values.tolist() == ["B", "b", "é", "\uffee", "😀"]
    assert column.codes[:6].tolist() == [2, 1, 5, 0, 4, 3]


def test_a_table_survives_being_cut_into_chunks_anywhere(monkeypatch):
    monkeypatch.setattr(codec, "CHUNK_BYTES", 7)
    table = read("x;d;w;y\n1,5;25.03.2024;да;a\n-;;;b\n", missing=["-"], fold_case=True).table
    chunks = list(pack(table))
    assert max(map(len, chunks)) == 7
    assert fingerprint(unpack(chunks)) == fingerprint(table)
    assert unpack(chunks).conventions == table.conventions


def test_the_profile_gives_a_range_or_the_commonest_values():
    table = make_table({"x": [2, None, 0.5], "d": [date(2024, 1, 5)] * 3, "y": ["b", "a", "b"]})
    assert describe(table)["classes"] == {"a": 1, "b": 2}
    x, d, y = describe(table)["columns"]
    assert x == {"name": "x", "type": "numeric", "distinct": 2, "missing": 1, "min": 0.5, "max": 2}
    assert (d["type"], d["min"]) == ("date", "2024-01-05")
    assert y["commonest"] == [{"value": "b", "rows": 2}, {"value": "a", "rows": 1}]


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum])
def test_text_never_becomes_a_formula_but_numbers_and_signs_stay(dtype):
    formulas = ["=1+1", "+cmd", "-1+2", "@SUM(A1)", " =1", "\t1", "-\n=1"]
    harmless = ["-1", "+", "-", "-1.5e3", "a=b", 'x,"y"']
    words = formulas + harmless
    file = write_csv({"=name": pl.Series(words, dtype=pl.Enum(words) if dtype is pl.Enum else dtype)})
    written = [cell for (cell,) in csv.reader(io.StringIO(file.decode()))]
    assert written == ["'=name", *(f"'{word}" for word in formulas), *harmless]


def test_the_csv_download_is_the_clean_file():
    file = 'n,x,when,word,y\n1,0.1,2024-01-05,"a,b",-1\n,-2.5,2024-01-05T10:30:00,,+\n'
    assert b"".join(table_as_csv(read(file).table)).decode() == file
