"""Parquet's types, and its download."""

from datetime import date
from decimal import Decimal

import polars as pl

from gaintree.table import fingerprint, table_as_parquet
from tests.table.reading import columns, read
from tests.table.saved import binary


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
