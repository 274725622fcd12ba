"""Cells as dense ranks."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.table import warm_up
from gaintree.table.encode import encode_numbers
from gaintree.table.formats.csv import prescan
from tests.support.tables import make_table
from tests.table.reading import read


@pytest.mark.parametrize("copies", [1, 1000])
def test_text_is_ranked_in_code_point_order(copies):
    column = make_table({"x": ["é", "b", None, "B", "😀", "\uffee"] * copies, "y": [0] * 6 * copies}).columns[
        0
    ]
    assert column.values.tolist() == ["B", "b", "é", "\uffee", "😀"]
    assert column.codes[:6].tolist() == [2, 1, 5, 0, 4, 3]


def test_a_large_file_reads_back_exactly_with_only_the_kernel_that_was_warmed_up():
    warm_up()
    random, rows = np.random.default_rng(0), 300_000
    numbers = {"dense": random.normal(size=rows).round(3), "sparse": random.uniform(0, 1000, rows).round(5)}
    numbers["sparse"][::1000] = np.nan
    table = read(pl.DataFrame(numbers | {"y": np.arange(rows) % 2}, nan_to_null=True).write_csv()).table
    cells = table.cells([table.by_name[name].attribute for name in numbers])
    np.testing.assert_array_equal(cells, list(numbers.values()))
    assert len(prescan._scan_block.signatures) == 1


@given(
    st.lists(st.integers(0, 2**32 - 3), min_size=1, max_size=8),
    st.integers(-(2**33), 2**33),
    st.integers(0, 32),
)
def test_numbers_with_few_decimals_get_the_ranks_that_numpy_gives(integers, offset, narrowing):
    cells = np.tile([((integer >> narrowing) + offset) / 100 for integer in integers], 2001)
    column = encode_numbers("x", cells)
    values, ranks = np.unique(cells, return_inverse=True)
    np.testing.assert_array_equal(column.values, values)
    np.testing.assert_array_equal(column.codes, ranks)
