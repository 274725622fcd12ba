import contextlib
import random
from dataclasses import replace

import numpy as np
import orjson
import pytest

from gaintree.errors import Refusal
from gaintree.evaluate import TrainingData, check_training_profile, measure_drift
from gaintree.evaluate.drift import measure
from gaintree.table import describe
from gaintree.tree import read_document, write_document
from tests.support.in_use import (
    changes_named,
    customer_tree,
    customers,
    drift_of,
    is_flagged,
    profiled_tree,
    quantity_table,
)
from tests.support.tables import make_table

FRESH = customers(2000, 99)


@pytest.fixture(scope="module")
def tree():
    return read_document(write_document(customer_tree(5000, 0)))


def attribute(drift, name):
    return next(each for each in drift["attributes"] if each["name"] == name)


@pytest.mark.slow
@pytest.mark.parametrize("training_rows", [30, 1000])
def test_fresh_rows_from_the_same_source_are_seldom_flagged(training_rows):
    trees = [customer_tree(training_rows, seed) for seed in range(40)]
    for rows in (200, 2000, 50_000):
        fresh = make_table(customers(rows, 99))
        flagged = [is_flagged(measure_drift(each, fresh.cells(each.inputs))) for each in trees]

        assert np.mean(flagged) <= 0.05


def test_a_changed_unit_or_a_blank_column_is_named_and_no_other(tree):
    named = dict(changes_named(tree, customers(200, 99)))

    assert len(tree.inputs) == 7
    assert named == {change: [change[0]] for change in named}


def test_a_change_too_small_to_matter_is_not_drift_however_many_rows_show_it(tree, monkeypatch):
    monkeypatch.setattr(measure, "MAX_ROWS", 40_000)
    rows = customers(50_000, 1)
    drift = drift_of(tree, rows | {"balance": rows["balance"] + 4})

    assert (drift["drifted"], drift["rows"], drift["sampled_rows"]) == ([], 50_000, 40_000)


def test_the_shares_and_the_predictions_are_given(tree):
    plan = np.where(np.arange(2000) < 500, "gold", FRESH["plan"])
    calls = np.where(np.arange(2000) < 200, np.nan, FRESH["calls"])
    drift = drift_of(tree, FRESH | {"minutes": FRESH["minutes"] * 1000, "plan": plan, "calls": calls})

    changes = {each["name"]: each["change"] for each in drift["attributes"] if each["drifted"]}
    assert changes == {"minutes": "values", "plan": "unseen", "calls": "missing"}
    assert attribute(drift, "minutes")["out_of_range"] == 1
    assert (attribute(drift, "plan")["unseen"], attribute(drift, "calls")["missing"]) == (0.25, 0.1)
    predictions = drift["predictions"]
    assert predictions["drifted"]
    assert predictions["current"]["yes"] > 2 * predictions["training"]["yes"]
    assert drift["summary"].startswith("'minutes', ")


def test_a_regression_tree_gives_its_mean_prediction():
    table = quantity_table(FRESH | {"churn": 1e9 + FRESH["minutes"] / 100})
    tree, rows = profiled_tree(table, "variance", max_depth=4), customers(500, 1)
    drift = drift_of(tree, rows | {"minutes": rows["minutes"] * 2})

    assert not is_flagged(drift_of(tree, rows))
    assert (drift["drifted"], drift["predictions"]["drifted"]) == (["minutes"], True)
    assert drift["predictions"]["training"]["mean"] - 1e9 == pytest.approx(
        FRESH["minutes"].mean() / 100, 1e-4
    )


@pytest.mark.parametrize(
    ("start", "later", "change"),
    [
        (np.datetime64("2020-01-01"), lambda old: old + 700, "moved_on"),
        (np.datetime64("2020-01-01"), lambda old: old - 700, "values"),
        (5000, lambda old: old + 600, "moved_on"),
        (5000, lambda old: old + 90_000, "moved_on"),
        (5000, lambda old: old * 1000, "values"),
    ],
)
def test_dates_and_counters_may_move_on(start, later, change):
    when, labels = start + np.arange(600), np.arange(600) // 200 % 2
    tree = profiled_tree(make_table({"when": when, "y": labels}))
    (found,) = drift_of(tree, {"when": later(when), "y": labels})["attributes"]

    assert (found["change"], found["drifted"], found["out_of_range"]) == (change, change == "values", 1)


def test_a_measurement_that_the_training_rows_were_sorted_by_is_no_counter():
    area, later = np.split(np.random.default_rng(0).lognormal(7, 0.4, 5300).round(), [300])
    area.sort()
    tree = profiled_tree(make_table({"area": area, "y": (area > 1000).astype(int)}))
    drift = drift_of(tree, {"area": (later * 2.2).round(), "y": np.zeros(5000, int)})

    assert drift["drifted"] == ["area"]


def test_a_tree_without_a_profile_gets_one_from_its_rows(tree):
    table, changed = make_table(customers(5000, 0)), FRESH | {"age": FRESH["age"] * 12}
    training = TrainingData(describe(table), lambda: table)

    assert drift_of(replace(tree, training=None), changed, training=training) == drift_of(tree, changed)


@pytest.mark.parametrize("is_imported", [False, True])
def test_without_a_profile_or_rows_the_nodes_show_what_they_can(tree, is_imported):
    old = replace(tree, training=None)
    training = None if is_imported else TrainingData(describe(make_table(customers(5000, 0))), lambda: None)

    fresh = drift_of(old, FRESH | {"balance": FRESH["balance"].round()}, training=training)
    assert not is_flagged(fresh)
    assert "no profile" in fresh["note"]
    assert "only a partial check" in fresh["summary"]
    for name, factor in [("minutes", 60), ("balance", 100), ("age", np.nan)]:
        assert drift_of(old, FRESH | {name: FRESH[name] * factor}, training=training)["drifted"] == [name]


def test_a_trimmed_tree_keeps_a_profile_that_works(tree):
    for depth in (0, 1):
        trimmed = read_document(write_document(tree.trimmed(depth)))
        check_training_profile(trimmed)

        assert not is_flagged(drift_of(trimmed, FRESH))


def test_a_profile_that_passes_the_check_can_be_used(tree):
    """Each trial puts a wrong value somewhere in a real profile."""
    draw, cells, refused = random.Random(0), make_table(customers(50, 1)).cells(tree.inputs), 0
    for _ in range(300):
        parent = holder = {"training": orjson.loads(orjson.dumps(tree.training))}
        key = "training"
        while isinstance(parent[key], dict | list) and parent[key] and draw.random() < 0.9:
            parent = parent[key]
            key = draw.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        parent[key] = draw.choice([-1, 0, 1, 0.5, 2**62, 1e308, "x", True, [], {}, [[]], None])
        forged, refused = replace(tree, **holder), refused + 1
        with contextlib.suppress(Refusal):
            check_training_profile(forged)
            refused -= 1
            orjson.dumps(measure_drift(forged, cells))

    assert 150 < refused < 300
