"""Groups, missing values and thresholds, by the naive builder, scikit-learn or a known answer."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from gaintree.tree import predict, read_document, shares_reaching, write_document
from tests.learn.tables import (
    FULL,
    GROUPED,
    accuracy,
    fit,
    naive_builder,
    random_table,
    tables,
)
from tests.support.tables import make_table


@settings(max_examples=40)
@given(seed=st.integers(0, 999), size=st.integers(2, 7), missing=st.sampled_from([0, 0.2]))
def test_with_two_classes_the_grouping_is_the_best_of_all(seed, size, missing):
    table = random_table(seed, 60, [-size], missing=missing)
    tree = fit(table, "information_gain", max_depth=1, **FULL, **GROUPED)
    naive = naive_builder(table, "information_gain", {})
    assert tree.nodes.gain[0] == pytest.approx(naive.best_grouping_gain(0, naive.rows), abs=2e-6)


@settings(max_examples=60)
@given(table=tables, missing_values=st.sampled_from(["fractional", "best_side"]))
def test_a_grouped_tree_is_binary_and_counts_the_rows_that_reach_each_node(table, missing_values):
    tree = fit(table, missing_values=missing_values, threshold_penalty=False, **GROUPED)
    assert set(np.diff(tree.nodes.first_child)) <= {0, 2}
    for node in range(len(tree)):
        reaching = np.bincount(
            table.labels, shares_reaching(tree, node, table, np.arange(table.rows)), len(table.classes)
        )
        assert tree.nodes.counts[node] == pytest.approx(reaching)


@pytest.mark.parametrize("criterion", ["gain_ratio", "information_gain", "gini", "chi_square", "mdl"])
def test_grouping_takes_hundreds_of_values_in_one_split_and_ignores_an_id(criterion):
    towns = np.random.default_rng(0).integers(300, size=6000)
    cells = {"id": [f"r{row}" for row in range(6000)], "town": [f"t{town}" for town in towns]}
    tree = fit(make_table(cells | {"y": ["ab"[town % 2] for town in towns]}), criterion, **GROUPED)
    assert (tree.leaves, [each.name for each in tree.inputs]) == (2, ["town"])


@pytest.mark.parametrize("cells", [[1.5, 2.5, 3.5, 4.5], ["p", "q", "p", "q"]])
@pytest.mark.parametrize("splits", ["multiway", "grouped"])
def test_best_side_learns_from_being_missing(cells, splits):
    table = make_table({"x": [*cells, None, None, None, None] * 3, "y": list("aaaabbbb") * 3})
    assert fit(table).leaves == 1
    assert accuracy(fit(table, missing_values="best_side", categorical_splits=splits), table) == 1


@pytest.mark.parametrize("missing", [0, 0.1])
def test_midpoints_best_side_and_max_leaves_give_scikit_learns_tree(missing):
    table = random_table(5, 3000, [400, 50, 900], missing=missing)
    cells = table.cells([each.attribute for each in table.columns[:-1]]).T
    peer = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=30, max_leaf_nodes=14, random_state=0)
    peer.fit(cells, table.labels)
    options = FULL | {"min_cases": 30, "thresholds": "midpoint", "missing_values": "best_side"}
    tree = fit(table, "information_gain", max_leaves=14, **options)
    assert tree.leaves == 14
    assert predict(tree, table.cells(tree.inputs))[1] == pytest.approx(peer.predict_proba(cells))
    assert tree.nodes.threshold[0] == peer.tree_.threshold[0]


@pytest.mark.parametrize("known", [[1, 2, 3], [date(2020, 1, day) for day in (1, 2, 3)]])
def test_a_value_beyond_all_training_values_still_counts_as_known(known):
    table = make_table({"x": [*known, None, None, None], "y": list("aaabbb")})
    tree = read_document(write_document(fit(table, missing_values="best_side")))
    assert predict(tree, np.array([[1e14, np.nan]]))[0].tolist() == [0, 1]
