"""What only a large file meets: it is mapped, not read, and goes through compiled loops."""

import numpy as np
import polars as pl
import pytest

from gaintree.errors import Refusal
from gaintree.table import ReadOptions, content, fingerprint, ranks, read_table, steps, warm_up
from gaintree.table.formats import survey
from tests.table.reading import read, stream
from tests.table.saved import TABLES, WAYS


@pytest.fixture
def read_mapped(monkeypatch, tmp_path):
    monkeypatch.setattr(content, "_WORTH_MAPPING", 1)

    def read_mapped(file, **options):
        (path := tmp_path / "table").write_bytes(stream(file).getvalue())
        with path.open("rb") as body:
            return read_table(body, ReadOptions(**options))

    return read_mapped


@pytest.mark.parametrize("way", WAYS)
def test_a_mapped_file_reads_like_its_bytes(read_mapped, way):
    file = WAYS[way](TABLES["orders"])
    assert fingerprint(read_mapped(file, target="late").table) == fingerprint(read(file, target="late").table)


@pytest.mark.parametrize("line", [b"\xff,b", b"\0,b", b'"2,b', b"2,b,c"])
def test_a_fault_in_a_mapped_file_is_named_by_its_line(read_mapped, line):
    with pytest.raises(Refusal) as caught:
        read_mapped(b"x,y\n1,a\n%s\n" % line)
    assert caught.value.place["line"] == 3


def test_a_large_file_reads_back_exactly_with_only_the_kernels_that_were_warmed_up():
    warm_up()
    random, rows = np.random.default_rng(0), 300_000
    numbers = {"dense": random.normal(size=rows).round(3), "sparse": random.uniform(0, 1000, rows).round(5)}
    numbers["sparse"][::1000] = np.nan
    table = read(pl.DataFrame(numbers | {"y": np.arange(rows) % 2}, nan_to_null=True).write_csv()).table
    cells = table.cells([table.by_name[name].attribute for name in numbers])
    np.testing.assert_array_equal(cells, list(numbers.values()))
    kernels = [
        each
        for module in (survey, steps, ranks)
        for each in vars(module).values()
        if hasattr(each, "py_func")
    ]
    assert {len(kernel.signatures) for kernel in kernels} == {1}
