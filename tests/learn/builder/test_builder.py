"""Awkward values, threads, cancelling and hard shapes."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.learn import Cancelled, Learner, criteria, criterion
from gaintree.learn.builder import builder
from gaintree.table import Table
from gaintree.tree import predict, write_document
from tests.learn.tables import outline, quantity_table, random_table
from tests.support.tables import make_table

ID3 = {"min_cases": 1, "pruning": "none"}


@pytest.mark.parametrize("thresholds", ["data_value", "midpoint"])
@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1e-9, 3e-9),
        (16777216.0, 16777217.0),
        (1.5e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (1 + 2**-52, 1 + 2**-51),
        (0.0, 5e-324),
    ],
)
def test_any_two_different_values_can_be_told_apart(low, high, thresholds):
    table = make_table({"x": [low, low, high, high], "y": list("aabb")})
    tree = Learner(table, "gain_ratio", ID3 | {"thresholds": thresholds}).fit()
    assert low <= tree.nodes.threshold[0] < high
    assert predict(tree, table.cells(tree.inputs))[0].tolist() == [0, 0, 1, 1]


def test_the_order_of_rows_does_not_matter_and_the_first_of_two_equal_columns_wins():
    x, y = random_table(0, 200, [30]).columns
    trees = []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(200)
        columns = [replace(each, codes=each.codes[order]) for each in (x, replace(x, name="twin"), y)]
        trees.append(Learner(Table(columns, "y"), "gain_ratio", ID3).fit())
    assert outline(trees[0]) == outline(trees[1]) == outline(trees[2])
    assert [each.name for each in trees[0].inputs] == ["x0"]


@pytest.mark.parametrize("options", [{}, {"categorical_splits": "grouped"}, {"missing_values": "best_side"}])
def test_a_large_tree_is_the_same_on_any_number_of_threads_and_built_whole(options, monkeypatch):
    table = random_table(2, 40_000, [3000, -7, 20, -300, 9000, *[-3, 6] * 20], classes=3, missing=0.02)
    learner = Learner(table, "gain_ratio", options)
    trees = [learner.fit(threads=threads) for threads in (1, 2, 5)]
    assert len({write_document(tree) for tree in trees}) == 1
    monkeypatch.setattr(builder, "MIN_SUBTREE_ROWS", table.rows)
    assert outline(learner.fit()) == outline(trees[0])


def test_a_large_regression_tree_is_the_same_in_subtrees_and_built_whole(monkeypatch):
    table = quantity_table(2, 40_000, [3000, -7, 20, -300, 9000, -3, 6], missing=0.02)
    learner = Learner(table, "variance", {"min_cases": 20})
    in_subtrees = learner.fit(threads=2)
    monkeypatch.setattr(builder, "MIN_SUBTREE_ROWS", table.rows)
    whole = learner.fit()
    assert in_subtrees.nodes.attribute.tolist() == whole.nodes.attribute.tolist()
    assert in_subtrees.estimates.value == pytest.approx(whole.estimates.value)


def test_a_tree_thousands_deep_is_built():
    table = make_table({"x": np.arange(90_000.0), "y": np.where(np.arange(90_000) // 30 % 2, "a", "b")})
    tree = Learner(table, "gain_ratio", {}).fit(threads=2)
    assert (tree.leaves, tree.depth > 1000) == (3000, True)


def test_many_missing_values_under_wide_splits_keep_all_their_weight():
    table = random_table(0, 1500, [-40, -40, 500, -40, -40, 300], missing=0.6)
    tree = Learner(table, "information_gain", {"min_cases": 0.5, "pruning": "none"}).fit()
    assert tree.weights[np.diff(tree.nodes.first_child) == 0].sum() == pytest.approx(1500)


def test_a_table_with_no_attribute_in_use_gives_a_leaf():
    table = make_table({"x": [1, 2, 3, 4], "y": list("aabb")})
    assert len(Learner(table, "gain_ratio", {"ignore": ["x"]}).fit()) == 1


def test_progress_reaches_one():
    learner = Learner(random_table(0, 500, [30, -4], missing=0.2), "gain_ratio", {})
    learner.fit()
    assert learner.progress == pytest.approx(1)


def test_cancelling_stops_a_build_that_would_take_hours():
    learner = Learner(
        random_table(0, 20_000, [-9] * 30, missing=0.8), "gain_ratio", ID3 | {"min_cases": 1e-4}
    )
    threading.Timer(0.1, learner.cancel).start()
    with pytest.raises(Cancelled):
        learner.fit(threads=2)


def test_a_criterion_that_raises_fails_the_build(monkeypatch):
    @criterion("the count of a third branch")
    def clumsy(split):
        return split.counts[2, 0]

    monkeypatch.setitem(criteria(), "clumsy", clumsy)
    with pytest.raises(Refusal, match="raised an exception"):
        Learner(random_table(0, 50, [-2]), "clumsy", {}).fit()
