import numpy as np
import orjson
import pytest
from sklearn import metrics as sk

from gaintree.errors import Refusal
from gaintree.evaluate import (
    ComparedRun,
    DatasetSummary,
    FoldScores,
    Validation,
    compare,
    draw_curves,
    evaluate_tree,
    find_disagreement,
    find_partings,
    find_warnings,
    new_curves,
    probe_bias,
    validate,
)
from gaintree.evaluate.validation.folds import Folds
from gaintree.learn import Learner
from gaintree.table import describe
from gaintree.tree import predict_values
from tests.support.in_use import quantity_table

NAMES = ["r2", "rmse", "mae", "coverage"]


def houses(rows=600, seed=0, base=0.0, unit=1000.0):
    random = np.random.default_rng(seed)
    area, near = random.uniform(40, 200, rows).round(), random.choice(["park", "road"], rows)
    price = 2 * area + 80 * (near == "park") + random.normal(0, 40, rows)
    others = {"street": np.arange(rows) // 10, "weight": random.integers(1, 4, rows)}
    return {"area": area, "near": near, **others, "price": base + unit * price}


def run(columns, options=(), curves=None, **settings):
    table, validation = quantity_table(columns), Validation(**settings)
    learner = Learner(table, "variance", validation.restrict(dict(options)))
    return validate(learner, table, validation, curves=curves)


def by_scikit_learn(actual, value, lower, upper, weights):
    return {
        "r2": sk.r2_score(actual, value, sample_weight=weights),
        "rmse": sk.root_mean_squared_error(actual, value, sample_weight=weights),
        "mae": sk.mean_absolute_error(actual, value, sample_weight=weights),
        "coverage": np.average((lower <= actual) & (actual <= upper), weights=weights),
    }


def figures(metrics):
    return {name: metrics[name] for name in NAMES}


@pytest.mark.parametrize(
    ("base", "unit", "weighted"), [(0, 1000, False), (0, 1000, True), (1e9, 0.01, False)]
)
def test_metrics_agree_with_scikit_learn(base, unit, weighted):
    columns, options = houses(base=base, unit=unit), {"weight_column": "weight"} if weighted else {}
    table, metrics, held_out = quantity_table(columns), run(columns, options, folds=3), []
    weights = columns["weight"] if weighted else np.ones(table.rows)

    for tested, fold in zip(Folds(table, Validation(folds=3)).test_masks(), metrics["folds"], strict=True):
        tree = Learner(table, "variance", options).fit(np.flatnonzero(~tested))
        answers = predict_values(tree, table.cells(tree.inputs, np.flatnonzero(tested)))
        held_out.append([table.quantities[tested] - base, *(answers - base), weights[tested]])
        assert figures(fold) == pytest.approx(by_scikit_learn(*held_out[-1]))
    assert figures(metrics) == pytest.approx(by_scikit_learn(*np.hstack(held_out)))
    assert "accuracy" not in metrics


@pytest.mark.parametrize(
    "settings", [{}, {"holdout": 0.3}, {"group_by": "street"}, {"time_column": "street", "folds": 4}]
)
def test_each_scheme_has_the_baseline_of_a_single_leaf_and_beats_it(settings):
    metrics, leaf = run(houses(), **settings), run(houses(), {"max_depth": 0}, **settings)

    assert leaf["baseline"] == pytest.approx(figures(leaf))
    assert metrics["baseline"]["rmse"] == pytest.approx(leaf["rmse"])
    assert metrics["r2"] > 0.7
    assert "rare_classes" not in [note["code"] for note in metrics["adjustments"]]


def test_a_test_dataset_is_scored_by_the_runs_own_tree():
    train, test = quantity_table(houses()), quantity_table(houses(seed=1))
    tree = Learner(train, "variance", {}).fit()

    expected = by_scikit_learn(test.quantities, *predict_values(tree, test.cells(tree.inputs)), None)
    assert figures(evaluate_tree(tree, train, test, 0)) == pytest.approx(expected)


def test_a_constant_target_is_met_exactly():
    columns = houses(base=0.1, unit=0)
    curves = new_curves(quantity_table(columns))

    assert figures(run(columns, curves=curves)) == {"r2": 1, "rmse": 0, "mae": 0, "coverage": 1}
    assert curves.write()["residuals"] == [{"low": 0, "high": 0, "rows": 600}]


def test_curves_hold_every_row_and_have_no_class():
    stored = new_curves(quantity_table(houses()))
    metrics, curves = run(houses(), curves=stored), draw_curves(stored.write(), None)

    groups = curves["actual_against_predicted"]
    assert sum(each["rows"] for each in groups) == sum(each["rows"] for each in curves["residuals"]) == 600
    assert sum(each["rows"] * each["rmse"] ** 2 for each in groups) == pytest.approx(
        600 * metrics["rmse"] ** 2
    )
    assert groups[0]["actual"] < groups[-1]["actual"]
    with pytest.raises(Refusal, match="has no classes"):
        draw_curves(stored.write(), "yes")


def compared(metric, unit=1000.0):
    columns = houses(unit=unit)
    dataset = DatasetSummary(f"in {unit}", None, "price", describe(quantity_table(columns))["columns"])
    return [
        ComparedRun(f"{depth} {unit}", dataset, "variance", {"max_depth": depth}, {}, scores)
        for depth in (1, 4)
        for scores in [FoldScores.of(run(columns, {"max_depth": depth}), metric)]
    ]


def test_a_comparison_is_on_r2_unless_told_and_refuses_a_metric_of_classes():
    document = compare(compared(None))

    assert (document["metric"], document["pairs"][0]["verdict"]) == ("r2", "b_better")
    assert document["summary"].startswith("Prefer variance (max_depth=4), which reaches an R² of 0.")
    assert "always guessing the mean" in document["summary"]
    with pytest.raises(Refusal, match="accuracy is not a metric for regression"):
        compare(compared("accuracy"), "accuracy")


def test_errors_are_judged_beside_the_baseline_whatever_their_unit():
    large, small = (compare(compared("rmse", unit), "rmse") for unit in (1000.0, 0.001))
    both = compare([*compared("rmse"), *compared("rmse", 0.001)], "rmse")

    assert large["rope"] == pytest.approx(1e6 * small["rope"])
    assert large["pairs"][0]["p_value"] == pytest.approx(small["pairs"][0]["p_value"])
    best = large["runs"][1]
    assert both["ranks"]["methods"][0]["mean"] == pytest.approx(best["mean"] / best["baseline"])
    assert "of the baseline's RMSE" in both["summary"]


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        ({}, []),
        ({"price": np.full(600, 7.5)}, ["single_leaf"]),
        ({"price": houses(seed=1)["price"]}, ["single_leaf", "no_better_than_baseline"]),
        ({"weight": houses()["price"] * 0.02}, ["probable_leak"]),
    ],
)
def test_warnings(change, codes):
    table, validation = quantity_table(houses() | change), Validation(folds=3)
    learner = Learner(table, "auto", {})
    warnings = find_warnings(learner.fit(), table, validation, validate(learner, table, validation))

    assert [warning["code"] for warning in warnings] == codes


@pytest.mark.parametrize(
    ("factor", "codes"),
    [(1, []), (1.3, ["intervals_too_narrow"]), (100, ["target_changed", "intervals_too_narrow"])],
)
def test_warnings_when_the_tested_prices_have_risen(factor, codes):
    table, later = quantity_table(houses()), houses(seed=1)
    tree = Learner(table, "auto", {}).fit()
    metrics = evaluate_tree(tree, table, quantity_table(later | {"price": later["price"] * factor}), 0)
    found = [warning["code"] for warning in find_warnings(tree, table, None, metrics)]

    assert [code for code in found if code != "no_better_than_baseline"] == codes


def test_the_bias_probe_does_not_depend_on_the_unit():
    large, small = (probe_bias(quantity_table(houses(unit=unit)), trials=10) for unit in (1000, 1e-6))

    assert large["noise"] == small["noise"]
    assert [kind["wins"]["variance"] for kind in large["noise"]] == [0, 0, 0, 1]


def test_the_diff_gives_values_and_the_largest_differences_first():
    table = quantity_table(houses())
    a, b = (Learner(table, "variance", {"max_depth": depth}).fit() for depth in (3, 1))
    shifted = Learner(quantity_table(houses(base=5)), "variance", {"max_depth": 1}).fit()
    found = find_disagreement(a, b, table, 5)

    assert find_partings(a, a, 5)["identical"]
    assert {parting["kind"] for parting in find_partings(b, shifted, 5)["partings"]} == {"value"}
    assert found["a_right"] > found["b_right"]
    gaps = [abs(example["a"] - example["b"]) for example in orjson.loads(orjson.dumps(found))["examples"]]
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[-1] > found["mean_absolute_difference"] > 0
