"""A cell stands for the same category in a prediction and in another dataset."""

import numpy as np
import pytest

from gaintree.table import UNSEEN, conform
from tests.table.reading import attributes_of, new_cells, one_column, read


@pytest.mark.parametrize(
    ("trained", "cells", "expected"),
    [
        (["False", "True"], ["TRUE", "false", "True", "maybe"], [1, 0, 1, UNSEEN]),
        (["hId", "had", "hid"], ["hid", "HID", "HAD", "?"], [2, UNSEEN, 1, np.nan]),
        (["1", "1.1", "2.0"], ["1.0", "2", "1.10", "01"], [0, 2, UNSEEN, UNSEEN]),
        (["1", "2"], ["1,000", "2,0"], [UNSEEN, 1]),
        (["1", "1.0"], ["1.0", "1", "1.00"], [1, 0, UNSEEN]),
    ],
)
def test_another_dataset_is_matched_as_new_rows_are(trained, cells, expected):
    table, file = read(one_column(trained), categorical=["x"]).table, one_column(cells)
    other = read(file, categorical=["x"], fold_case=False).table
    other = conform(other, attributes_of(table), table.conventions)
    np.testing.assert_array_equal(new_cells(table, file)[0], [expected])
    np.testing.assert_array_equal(other.cells(attributes_of(table)), [expected])
