"""Intervals hold nine in ten new rows, and follow the spread of each leaf."""

import numpy as np
import pytest

from gaintree.learn import Learner
from gaintree.table import Table
from gaintree.tree import predict_values
from tests.learn.tables import FULL, column, fit, quantity_table, with_weights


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


@pytest.mark.parametrize("sign", [1, -1])
def test_the_interval_of_a_leaf_with_many_zeros_holds_zero(sign):
    is_ill = np.arange(4000) % 25 == 0
    visits = sign * np.random.default_rng(0).poisson(np.where(is_ill, 1.0, 0.05))
    table = Table([column("ill", is_ill.tolist(), True), column("y", visits.tolist(), True)], "y")
    actual, _, lower, upper = answers(table, 2000, "variance")
    assert np.mean((lower <= actual) & (actual <= upper), where=is_ill[2000:]) > 0.85


def test_the_scale_of_the_weights_does_not_change_the_intervals():
    table = quantity_table(1, 300, [200, 7])
    trees = [
        fit(with_weights(table, [weight] * 300), "variance", weight_column="w", **FULL)
        for weight in (1, 5000)
    ]
    assert trees[1].estimates.upper == pytest.approx(trees[0].estimates.upper)


def test_a_smoothed_tree_of_mostly_zeros_has_no_value_below_zero():
    a, b = np.random.default_rng(0).integers(0, 4, (2, 600))
    bills = np.where((a > 1) & (b > 1), 100.1 * a * b, 0)
    columns = [column(name, cells.tolist(), True) for name, cells in zip("aby", (a, b, bills), strict=True)]
    mean, deviation, value, lower, upper = fit(Table(columns, "y"), "variance", smoothing=1, **FULL).estimates
    assert value.min() == mean.min() == 0
    assert ((lower <= value) & (value <= upper)).all()
    assert not deviation[mean < 1e-6].any()
