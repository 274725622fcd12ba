"""`auto` chooses on the training rows alone, and says what it chose."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.learn import Learner, Options
from gaintree.learn.data.samples import training_samples
from gaintree.learn.selection import auto, effort
from gaintree.learn.selection.size_scores import score_sizes
from gaintree.table import Table, read_table
from gaintree.tree import predict
from tests.learn.tables import GROUPED, fit, outline, quantity_table, random_table, tables
from tests.support.tables import TENNIS, make_table


@settings(max_examples=15)
@given(table=tables)
def test_the_tree_is_the_ordinary_one_of_what_was_chosen(table):
    tree = Learner(table, "auto", {}).fit()
    chosen = tree.selection["chosen"]
    again = Learner(table, chosen["criterion"], chosen["options"]).fit()
    assert outline(tree) == outline(again)
    assert tree.probabilities.tolist() == again.probabilities.tolist()
    assert len(table.classes) == 1 or ((tree.probabilities > 0) & (tree.probabilities < 1)).all()


def test_what_the_request_gave_stands_in_every_candidate():
    given = {"min_cases": 7, "confidence": 0.3, "max_depth": 2}
    tree = Learner(random_table(0, 300, [30, -5], missing=0.1), "auto", given).fit()
    assert given.items() <= tree.options.items()
    tried = [each["options"] for each in tree.selection["tried"]]
    assert [(each["min_cases"], each["pruning"]) for each in tried] == [(7, "error_based")] * 2


def test_other_rows_have_no_part_in_the_choice_and_nor_have_threads():
    table, rows = random_table(1, 400, [30, -5, 200], missing=0.1), np.arange(300)
    flipped = replace(table.columns[-1], codes=table.labels ^ (np.arange(400) >= 300))
    tree = Learner(table, "auto", {}).fit(rows)
    other = Learner(Table([*table.columns[:-1], flipped], "y"), "auto", {}).fit(rows, threads=3)
    assert (outline(tree), tree.selection) == (outline(other), other.selection)


def test_noise_gets_a_far_smaller_tree_than_c45s():
    random = np.random.default_rng(0)
    noise = {f"x{index}": random.choice(list("pqrs"), 2000) for index in range(8)}
    table = make_table(noise | {"y": random.choice(["a", "b"], 2000)})
    assert 10 * Learner(table, "auto", {}).fit().leaves < Learner(table, "gain_ratio", {}).fit().leaves


def rare_class(rows=4000):
    """One row in twenty is `yes`, and no region has more than a quarter."""
    random = np.random.default_rng(0)
    risk, noise = random.random((2, rows)).round(3)
    names = [f"customer {row}" for row in range(rows)]
    y = np.where(random.random(rows) < np.where(risk > 0.85, 0.25, 0.015), "yes", "no")
    return make_table({"name": names, "row_id": np.arange(rows), "risk": risk, "noise": noise, "y": y})


def test_a_split_that_changes_no_class_is_kept_and_ids_are_left_out():
    tree = fit(rare_class(), "auto")
    assert [attribute.name for attribute in tree.inputs] == ["risk"]
    assert tree.nodes.threshold[0] == pytest.approx(0.85, abs=0.01)
    assert sorted(tree.probabilities[1:3, 1]) == pytest.approx([0.015, 0.25], abs=0.03)
    assert tree.selection["left_out"] == ["name", "row_id"]


def test_costs_decide_the_class_and_the_choice():
    tree = fit(rare_class(), "auto", costs={"yes": 10})
    assert tree.labels[1:3].tolist() == [0, 1]
    assert tree.selection["metric"] == "cost"
    assert tree.selection["sizes"][0]["score"] == pytest.approx(10 * rare_class().labels.mean())


def test_tennis_gets_c45s_tree():
    table = read_table(io.BytesIO(TENNIS)).table
    tree, c45 = fit(table, "auto"), fit(table, "gain_ratio")
    assert (outline(tree), tree.labels.tolist()) == (outline(c45), c45.labels.tolist())


def test_max_leaves_trades_leaves_for_the_score_that_was_listed():
    table = random_table(3, 3000, [30, -5, 200, 12], classes=3)
    listed = {size["leaves"]: size["score"] for size in fit(table, "auto").selection["sizes"]}
    small = fit(table, "auto", max_leaves=4)
    assert small.leaves == 4
    assert min(each["score"] for each in small.selection["tried"]) == listed[4] < listed[2] < listed[1]


@settings(max_examples=25)
@given(table=tables, strength=st.sampled_from([1, 30]), weighted=st.booleans())
def test_the_score_of_each_size_is_that_of_the_tree_pruned_to_it(table, strength, weighted):
    options = {"missing_values": "best_side", "min_cases": 1, "costs": {table.classes[0]: 3}, **GROUPED}
    options["class_weights"] = {table.classes[-1]: 2} if weighted else None
    test = training_samples(table, Options(**options))
    scores = score_sizes(
        fit(table, pruning="none", **options), table, test, [strength], np.array([1, 2, 5, 99])
    )
    for size, measured in zip([1, 2, 5, 99], scores[:, 0].T, strict=True):
        tree = fit(table, pruning="proper_score", max_leaves=size, shrinkage=strength, **options)
        labels, probabilities = predict(tree, table.cells(tree.inputs))
        truth = np.eye(len(table.classes))[table.labels]
        brier = ((probabilities - truth) ** 2).sum(axis=1)
        loss = brier if len(table.classes) > 2 else -np.log((probabilities * truth).sum(axis=1))
        cost = tree.costs[table.labels, labels]
        assert measured == pytest.approx(
            [test.weighted() @ loss, test.weighted() @ cost, tree.leaves], abs=1e-9
        )


@pytest.mark.parametrize("scale", [0.01, 1, 1000])
def test_the_scale_of_the_weights_does_not_hide_the_signal(scale):
    signal, chance, weight = np.random.default_rng(0).random((3, 2000))
    table = make_table({"x": signal, "w": scale * (0.1 + weight), "y": np.where(chance < signal, "a", "b")})
    assert 3 <= Learner(table, "auto", {"weight_column": "w"}).fit().leaves <= 16


def test_a_table_of_counts_gets_c45s_tree():
    group, label = np.repeat(np.arange(30), 2), np.tile([0, 1], 30)
    table = make_table({"x": group / 2, "n": np.where((group < 15) == label, 40, 10), "y": label})
    tree = Learner(table, "auto", {"weight_column": "n"}).fit()
    assert (tree.leaves, tree.selection["folds"]) == (2, 0)


def test_a_tiny_table_of_long_numbers_gets_a_short_threshold():
    cells = np.random.default_rng(0).random(30)
    threshold = Learner(make_table({"x": cells, "y": cells > 0.5}), "auto", {}).fit().nodes.threshold[0]
    assert threshold == round(threshold, 2)


@pytest.mark.parametrize(
    ("name", "cells", "is_id"),
    [
        ("customer_id", [*range(99, 0, -1), 7], True),
        ("line", [number for number in range(112) if number % 10], True),
        ("income", [number**2 for number in range(100)], False),
        ("price_index", [number * 7 % 61 for number in range(100)], False),
    ],
)
def test_an_id_may_have_gaps_and_repeats(name, cells, is_id):
    table = make_table({name: cells, "x": np.arange(100) % 3, "y": np.arange(100) < 50})
    assert Learner(table, "auto", {}).fit().selection["left_out"] == [name] * is_id


def test_a_large_table_compares_the_kinds_on_a_sample_and_grows_only_the_best_again():
    table = random_table(5, 24_000, [30, -5, 200], classes=3)
    tree = Learner(table, "auto", {}).fit(threads=2)
    selection, chosen = tree.selection, tree.selection["chosen"]
    assert (len(selection["tried"]), selection["folds"], selection["rows"]) == (4, 1, 24_000)
    assert chosen.items() <= selection["tried"][-1].items()
    assert selection == Learner(table, "auto", {}).fit().selection
    assert outline(tree) == outline(Learner(table, chosen["criterion"], chosen["options"]).fit())
    score = {size["leaves"]: size["score"] for size in selection["sizes"]}
    assert score[chosen["options"]["max_leaves"]] < 1.02 * min(score.values()) < score[1]


def test_a_large_table_with_a_very_rare_class_tests_every_kind_on_all_its_rows():
    risk, chance = np.random.default_rng(0).random((2, 20_000)).round(3)
    table = make_table({"risk": risk, "y": (risk > 0.9) & (chance < 0.05)})
    selection = Learner(table, "auto", {}).fit().selection
    assert (len(selection["tried"]), selection["folds"]) == (3, 5)


def test_a_table_larger_than_the_sample_gets_larger_leaves_and_no_smoothing(monkeypatch):
    for module in (auto, effort):
        monkeypatch.setattr(module, "MAX_ROWS", 200)
    table = quantity_table(0, 1000, [30, -5, 200])
    tree = Learner(table, "auto", {}).fit()
    assert tree.options["min_cases"] == 10
    assert [each["options"]["smoothing"] for each in tree.selection["tried"]] == [0, 0]
    assert Learner(table, "auto", {"min_cases": 3}).fit().options["min_cases"] == 3


def test_a_wide_table_also_chooses_in_two_rounds(monkeypatch):
    monkeypatch.setattr(effort, "MANY_CELLS", 10_000)
    selection = Learner(random_table(5, 5000, [30, -5, 200]), "auto", {}).fit().selection
    assert (len(selection["tried"]), selection["folds"]) == (4, 4)
