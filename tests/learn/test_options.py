"""Each option does what it says, by the naive builder, by scikit-learn or by a known answer."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from gaintree.errors import Refusal
from gaintree.learn import Learner, node_gain_table
from gaintree.table import Table
from gaintree.tree import LEAF, predict, read_document, shares_reaching, write_document
from tests.learn.tables import cells_of, column, naive_builder, outline, random_table, tables
from tests.support.tables import make_table

FULL = {"min_cases": 1, "pruning": "none", "threshold_penalty": False}
GROUPED = {"categorical_splits": "grouped"}


def fit(table, criterion="gain_ratio", **options):
    return Learner(table, criterion, options).fit()


def accuracy(tree, table):
    return np.mean(predict(tree, table.cells(tree.inputs))[0] == table.labels)


def with_weights(table, weights):
    return Table([column("w", [float(weight) for weight in weights], True), *table.columns], table.target)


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


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"ignore": ["nope"]}, "unknown_column"),
        ({"weight_column": "y"}, "unknown_column"),
        ({"weight_column": "name"}, "invalid_weights"),
        ({"weight_column": "gap"}, "invalid_weights"),
        ({"weight_column": "negative"}, "invalid_weights"),
        ({"weight_column": "zero"}, "invalid_weights"),
        ({"class_weights": {"c": 2}}, "invalid_weights"),
        ({"class_weights": {"a": 0.01, "b": 0.02}}, "invalid_weights"),
        ({"complexity": 0.1}, "conflicting_options"),
    ],
)
def test_options_that_do_not_fit_the_table_are_refused(options, code):
    table = make_table(
        {"name": ["p", "q"], "gap": [1, None], "negative": [1, -1], "zero": [0, 0], "y": ["a", "b"]}
    )
    with pytest.raises(Refusal) as refusal:
        fit(table, **options)
    assert refusal.value.code == code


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


@settings(max_examples=30)
@given(table=tables, limit=st.integers(1, 8))
def test_max_leaves_is_never_passed(table, limit):
    assert fit(table, max_leaves=limit, **FULL).leaves <= limit


def subtrees(tree, node=0):
    """The (errors, leaves) of every way to prune below a node."""
    ways = {(0.0, 0)} if tree.nodes.attribute[node] != LEAF else set()
    for child in tree.children(node):
        ways = {
            (errors + more, leaves + added)
            for errors, leaves in ways
            for more, added in subtrees(tree, child)
        }
    return ways | {(tree.weights[node] - tree.nodes.counts[node].max(), 1)}


@settings(max_examples=30)
@given(seed=st.integers(0, 999), complexity=st.sampled_from([0, 0.004, 0.013, 0.05, 1]))
def test_cost_complexity_finds_the_cheapest_subtree(seed, complexity):
    table = random_table(seed, 60, [20, -3, 5], classes=3)
    pruned = fit(table, **FULL | {"pruning": "cost_complexity", "complexity": complexity})
    costs = [
        (round(errors / 60 + complexity * leaves, 9), leaves)
        for errors, leaves in subtrees(fit(table, **FULL))
    ]
    assert (1 - accuracy(pruned, table) + complexity * pruned.leaves, pruned.leaves) == pytest.approx(
        min(costs)
    )


def test_cross_validation_chooses_a_complexity_that_sheds_the_noise():
    random = np.random.default_rng(0)
    x, noise, flipped = random.random(2000), random.random(2000), random.random(2000) < 0.15
    table = make_table({"x": x, "noise": noise, "y": np.where((x > 0.5) ^ flipped, "a", "b")})
    options = FULL | {"pruning": "cost_complexity"}
    tree = fit(table, **options)
    assert (tree.leaves, fit(table, **FULL).leaves > 100) == (2, True)
    assert outline(fit(table, **tree.options)) == outline(tree)


@pytest.mark.parametrize("known", [[1, 2, 3], [date(2020, 1, day) for day in (1, 2, 3)]])
def test_a_value_beyond_all_training_values_still_counts_as_known(known):
    table = make_table({"x": [*known, None, None, None], "y": list("aaabbb")})
    tree = read_document(write_document(fit(table, missing_values="best_side")))
    assert predict(tree, np.array([[1e14, np.nan]]))[0].tolist() == [0, 1]


def test_a_column_with_too_many_categories_for_its_classes_is_refused():
    table = make_table(
        {"id": [f"r{row}" for row in range(70_000)], "y": [f"c{row % 1000}" for row in range(70_000)]}
    )
    with pytest.raises(Refusal, match="ignore"):
        fit(table)
