"""Weights of rows and of classes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.learn import node_gain_table
from gaintree.table import Table
from tests.learn.tables import (
    GROUPED,
    cells_of,
    column,
    fit,
    outline,
    random_table,
    tables,
    with_weights,
)
from tests.support.tables import make_table


def repeated(table, times):
    copies = [
        column(each.name, np.repeat(cells_of(each), times).tolist(), each.type == "numeric")
        for each in table.columns
    ]
    return Table(copies, table.target)


@settings(max_examples=40)
@given(table=tables, grouped=st.booleans())
def test_a_row_of_weight_two_counts_as_two_rows(table, grouped):
    weights, options = np.random.default_rng(1).integers(0, 4, table.rows), GROUPED if grouped else {}
    weights[np.unique(table.labels, return_index=True)[1]] = 2
    weighted, copies = with_weights(table, weights), repeated(table, weights)
    tree, expected = fit(weighted, weight_column="w", **options), fit(copies, **options)
    assert outline(tree) == outline(expected)
    assert tree.nodes.gain == pytest.approx(expected.nodes.gain)
    scores = [
        node_gain_table(*each, 0)["attributes"][0]["scores"]
        for each in [(weighted, tree), (copies, expected)]
    ]
    assert scores[0] == pytest.approx(scores[1])


def test_class_weights_multiply_the_rows_of_their_class():
    table = random_table(1, 300, [30, -4, 5])
    assert outline(fit(table, class_weights={"c1": 3})) == outline(fit(repeated(table, 1 + 2 * table.labels)))


def test_balanced_classes_weigh_the_same_and_keep_the_total():
    table = make_table({"x": list(range(10)), "y": list("aaaaaaaabb")})
    assert fit(table, class_weights="balanced").nodes.counts[0].tolist() == [5, 5]
