"""Weights of rows and of classes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.learn import Learner, node_gain_table
from gaintree.table import Table
from tests.learn.tables import (
    FULL,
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


@pytest.mark.parametrize("criterion", ["gain_ratio", "gini", "auto"])
def test_class_weights_are_ratios(criterion):
    table = random_table(1, 600, [30, -4, 500], missing=0.1)
    tree, same = (fit(table, criterion, class_weights=each) for each in ({"c1": 10}, {"c0": 0.1}))
    assert outline(tree) == outline(same)
    assert tree.probabilities == pytest.approx(same.probabilities)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 999),
    size=st.sampled_from([5, 200, -4]),
    criterion=st.sampled_from(["gain_ratio", "gini"]),
)
def test_class_weights_score_a_split_as_copies_of_their_rows_do(seed, size, criterion):
    table, stump = (
        random_table(seed, 20, [size], classes=3, missing=0.1),
        FULL | {"max_depth": 1, "min_cases": 0.01},
    )
    copies = fit(repeated(table, 1 + (table.labels == 1)), criterion, **stump)
    tree = fit(table, criterion, class_weights={"c1": 2}, **stump)
    assert tree.probabilities[0] == pytest.approx(copies.probabilities[0])
    assert tree.nodes.score[0] == pytest.approx(copies.nodes.score[0])


def test_under_class_weights_sizes_and_counts_are_real_rows():
    table = random_table(1, 2000, [30, -4, 500])
    tree = fit(table, class_weights={"c1": 50}, min_cases=20, **GROUPED)
    assert tree.nodes.counts[0].tolist() == np.bincount(table.labels).tolist()
    assert len(tree) > 1
    assert tree.weights.min() >= 20


def test_pruning_judges_heavy_classes_by_their_real_rows():
    table = random_table(1, 2000, [30, -4, 500], noise=2)
    rare = np.flatnonzero((table.labels == 0) | (np.arange(2000) % 10 == 0))
    weighted = Learner(table, "gain_ratio", {"class_weights": {"c1": 10}}).fit(rare)
    copied = fit(repeated(table, np.isin(np.arange(2000), rare) * (1 + 9 * table.labels)))
    assert 1 < weighted.leaves < copied.leaves / 2


def test_balanced_classes_are_equally_likely_at_the_root():
    tree = fit(make_table({"x": list(range(10)), "y": list("aaaaaaaabb")}), class_weights="balanced")
    assert (tree.nodes.counts[0].tolist(), tree.probabilities[0].tolist()) == ([8, 2], [0.5, 0.5])
