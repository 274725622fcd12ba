from datetime import date, timedelta

import numpy as np
import orjson
import pytest

from gaintree.evaluate import Validation, find_warnings, validate
from gaintree.learn import Learner
from tests.support.tables import make_table

ROWS = 2000
SIGNAL, NOISE, CHANCE = np.random.default_rng(0).random((3, ROWS)).round(3)
COMMON = np.where(CHANCE < SIGNAL, "yes", "no")
RARE = np.where(CHANCE < 0.3 * SIGNAL**3, "yes", "no")


def warnings_of(columns, criterion="gain_ratio", validation=None, **options):
    table = make_table(columns)
    learner = Learner(table, criterion, validation.restrict(options) if validation else options)
    metrics = validation and validate(learner, table, validation)
    return {
        each["code"]: each["message"] for each in find_warnings(learner.fit(), table, validation, metrics)
    }


@pytest.mark.parametrize("criterion", ["gain_ratio", "auto"])
def test_a_sound_run_has_none(criterion):
    assert warnings_of({"x": SIGNAL, "z": NOISE, "y": COMMON}, criterion, Validation(folds=3)) == {}


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"x": SIGNAL, "y": ["yes"] * ROWS}, {}, "All rows have that class"),
        ({"x": SIGNAL, "y": COMMON}, {"ignore": ["x"]}, "No column"),
        ({"x": SIGNAL, "y": COMMON}, {"max_depth": 0}, "max_depth is 0"),
        ({"x": SIGNAL, "y": COMMON}, {"max_leaves": 1}, "max_leaves is 1"),
        ({"x": SIGNAL, "y": COMMON}, {"criterion": "auto", "max_leaves": 1}, "max_leaves is 1"),
        ({"x": SIGNAL, "y": COMMON}, {"min_cases": 1500}, "min_cases (1500)"),
        ({"x": list("ppqq"), "y": list("abab")}, {"pruning": "none"}, "gained anything"),
        ({"x": SIGNAL, "y": RARE}, {}, '"criterion": "auto"'),
        ({"plane": (NOISE * 200).astype(int).astype(str), "y": RARE}, {}, "many values of 'plane'"),
        ({"x": NOISE, "y": RARE}, {"criterion": "auto"}, "on held-out rows"),
    ],
)
def test_a_single_leaf_comes_with_its_cause(columns, options, cause):
    assert cause in warnings_of(columns, **options)["single_leaf"]


@pytest.mark.parametrize("validation", [Validation(), Validation(holdout=0.3)])
def test_a_tree_of_noise_is_no_better_than_the_baseline(validation):
    options = {"pruning": "none", "threshold_penalty": False}

    assert list(warnings_of({"x": NOISE, "y": COMMON}, validation=validation, **options)) == [
        "no_better_than_baseline"
    ]


def test_a_rare_class_that_is_ranked_well_only_needs_the_suggested_costs():
    columns, validation = {"x": SIGNAL, "y": RARE}, Validation(folds=3)
    found = warnings_of(columns, "auto", validation)

    assert list(found) == ["class_never_predicted"]
    costs = {"yes": int(np.ceil(np.sum(RARE == "no") / np.sum(RARE == "yes")))}
    assert orjson.dumps(costs).decode() in found["class_never_predicted"]
    assert warnings_of(columns, "auto", validation, costs=costs) == {}


def test_costs_that_drown_the_common_class_are_blamed():
    found = warnings_of({"x": SIGNAL, "y": RARE}, costs={"yes": 1000})

    assert "closer together" in found["class_never_predicted"]


@pytest.mark.parametrize(
    "leak",
    [
        COMMON,
        np.where(NOISE < 0.02, COMMON[::-1], COMMON),
        np.where(COMMON == "yes", 1 + NOISE, 0),
    ],
    ids=["a copy", "a copy with mistakes", "an amount"],
)
@pytest.mark.parametrize("criterion", ["gain_ratio", "auto"])
def test_a_leak_is_named(leak, criterion):
    assert "'refund'" in warnings_of({"x": SIGNAL, "refund": leak, "y": COMMON}, criterion)["probable_leak"]


def test_a_leak_that_marks_only_part_of_a_rare_class_is_named():
    columns = {"x": SIGNAL, "refund": (RARE == "yes") & (NOISE < 0.7), "y": RARE}

    assert "'refund' alone marks" in warnings_of(columns)["probable_leak"]


def test_a_strong_column_is_no_leak_if_others_know_as_much():
    labels = (CHANCE < 0.5).astype(int)
    noise = np.random.default_rng(1).normal(0, 0.25, (2, ROWS))

    assert warnings_of({"length": labels + noise[0], "width": labels + noise[1], "y": labels}) == {}


def test_a_column_that_names_the_rows_is_no_leak():
    columns = {"name": [f"n{row}" for row in range(100)], "y": COMMON[:100]}

    assert warnings_of(columns, min_cases=1, pruning="none") == {}


@pytest.mark.parametrize(
    ("validation", "warned"),
    [(Validation(folds=2), True), (Validation(time_column="day"), False), (None, False)],
)
def test_a_date_is_a_risk_only_under_shuffled_folds(validation, warned):
    days = [date(2024, 1, 1) + timedelta(int(500 * share)) for share in SIGNAL]

    assert ("shuffled_dates" in warnings_of({"day": days, "y": COMMON}, validation=validation)) == warned


def test_auto_says_which_ids_it_left_out():
    columns = {"name": [f"n{row}" for row in range(ROWS)], "x": SIGNAL, "y": COMMON}

    assert "'name'" in warnings_of(columns, "auto")["ids_left_out"]
