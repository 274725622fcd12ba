"""Intervals hold nine in ten new rows, and follow the spread of each leaf."""

import numpy as np
import pytest

from gaintree.learn import Learner
from gaintree.table import Table
from gaintree.tree import predict_values
from tests.learn.tables import FULL, column, quantity_table


def answers(table, train, name="auto", **options):
    tree, test = Learner(table, name, options).fit(np.arange(train)), np.arange(train, table.rows)
    return table.quantities[test], *predict_values(tree, table.cells(tree.inputs, test))


@pytest.mark.parametrize(
    ("name", "options"), [("auto", {}), ("variance", {}), ("variance", FULL), ("variance", {"max_depth": 0})]
)
@pytest.mark.parametrize("missing", [0, 0.2])
def test_nine_in_ten_new_rows_lie_in_their_interval(name, options, missing):
    actual, _, lower, upper = answers(quantity_table(3, 6000, [200, -5, 7], missing), 2000, name, **options)
    assert 0.87 < np.mean((lower <= actual) & (actual <= upper)) < 0.93


def test_a_leaf_that_varies_more_has_a_wider_interval_and_a_price_stays_above_zero():
    is_wild = np.arange(4000) % 2
    prices = np.exp(np.random.default_rng(0).normal(size=4000) * np.where(is_wild, 1, 0.05))
    table = Table([column("wild", is_wild.tolist(), True), column("y", prices.tolist(), True)], "y")
    actual, value, lower, upper = answers(table, 2000, "variance")
    assert upper[1] - lower[1] > 5 * (upper[0] - lower[0])
    assert upper[1] - value[1] > value[1] - lower[1]
    assert lower.min() >= 0
    assert 0.87 < np.mean((lower <= actual) & (actual <= upper)) < 0.93
