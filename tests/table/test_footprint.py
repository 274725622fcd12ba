import gzip
import io
import json
import tracemalloc

import polars as pl
import pytest

from gaintree import memory
from gaintree.table import describe, pack
from tests.table.reading import new_cells, read, refusal


@pytest.fixture
def account():
    """Of a request that may have 60 MiB."""
    account = memory.Account(memory.Budget(64 << 20))
    token = memory.current_account.set(account)
    yield account
    memory.current_account.reset(token)


def parquet(rows):
    file = io.BytesIO()
    pl.select(x=pl.repeat(1, rows), y=pl.repeat("a", rows)).write_parquet(file)
    return file.getvalue()


def sparse_arff(rows):
    attributes = "".join(f"@attribute x{number} numeric\n" for number in range(999))
    return f"@relation r\n{attributes}@attribute y {{a,b}}\n@data\n" + "{3 1}\n" * rows


def sparse_json(rows):
    return json.dumps([{"y": "a", f"x{row}": 1} for row in range(rows)])


SMALL_FILES_OF_LARGE_TABLES = {
    "parquet": lambda: parquet(2_000_000),
    "gzip": lambda: gzip.compress(b"x,y\n" + b"1,a\n" * 2_000_000, 1),
    "arff": lambda: sparse_arff(5_000),
    "json": lambda: sparse_json(5_000),
}


@pytest.mark.parametrize("format", SMALL_FILES_OF_LARGE_TABLES)
def test_a_small_file_is_charged_for_what_it_unpacks_to(format, account):
    assert refusal(SMALL_FILES_OF_LARGE_TABLES[format](), target="y").code == "memory_limit"


def test_rows_to_predict_are_charged_too(account):
    with pytest.raises(memory.TooLarge):
        new_cells(read("x,y\n1,a\n").table, parquet(2_000_000))


@pytest.mark.parametrize("cell", ["{}.25", "customer {}", "2024-01-01T09:30:00.{:06}"])
def test_the_charge_covers_what_python_and_numpy_allocate(cell, account):
    file = ("x,y\n" + "".join(f"{cell.format(row)},a\n" for row in range(30_000))).encode()
    read(file[:200].rpartition(b"\n")[0])
    tracemalloc.start()
    table = read(file).table
    describe(table), list(pack(table))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < account.total
