"""The stored form gives back exactly what was encoded."""

import numpy as np
import pytest

from gaintree.table import codec, fingerprint, pack, unpack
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


def test_a_table_survives_being_cut_into_chunks_anywhere(monkeypatch):
    monkeypatch.setattr(codec, "CHUNK_BYTES", 7)
    table = read("x;d;w;y\n1,5;25.03.2024;да;a\n-;;;b\n", missing=["-"], fold_case=True).table
    chunks = list(pack(table))
    assert max(map(len, chunks)) == 7
    assert fingerprint(unpack(chunks)) == fingerprint(table)
    assert unpack(chunks).conventions == table.conventions
