from dataclasses import replace
from itertools import count

import numpy as np
import orjson
import pytest

from gaintree.errors import Refusal
from gaintree.evaluate import ComparedRun, DatasetSummary, FoldScores, compare

NOISE = np.tile([0.01, -0.01], 50)
OTHER_NOISE = np.tile([0.01, 0.01, -0.01, -0.01], 25)
NUMBERS = [{"name": "x", "type": "numeric", "distinct": 9}]
WORDS = [{"name": "x", "type": "categorical", "distinct": 9}]
ids = (f"r{number}" for number in count())


def compared_run(criterion, scores, leaves=10, dataset="d", columns=WORDS, trees=None, folds="f", **options):
    run_id = next(ids)
    fold_scores = FoldScores(np.asarray(scores, float), 0.5, leaves, 3, 1 / 9, folds, trees or run_id)
    return ComparedRun(
        run_id,
        DatasetSummary(dataset, dataset, "y", columns),
        criterion,
        options,
        {"seed": folds},
        fold_scores,
    )


def test_equivalent_runs_are_told_apart_by_size():
    big, small = (
        compared_run("gini", 0.801 + NOISE, leaves=100),
        compared_run("gain_ratio", 0.8 + NOISE, leaves=62),
    )
    document = compare([big, small])

    (pair,) = document["pairs"]
    assert (pair["a"], pair["b"], pair["verdict"]) == (big.id, small.id, "equivalent")
    assert pair["difference"] == pytest.approx(0.001)
    assert (document["datasets"][0]["best"], document["datasets"][0]["recommended"]) == (big.id, small.id)
    assert document["ranks"] is None
    assert document["summary"] == (
        "gini and gain_ratio are equal within one point of accuracy; "
        "prefer gain_ratio, whose trees are 38% smaller than gini's (62 leaves against 100)."
    )


def test_a_clear_lead_wins_whatever_the_size():
    document = compare(
        [compared_run("gini", 0.8 + NOISE), compared_run("mdl", 0.85 + OTHER_NOISE, leaves=20)]
    )

    assert document["pairs"][0]["verdict"] == "b_better"
    assert document["summary"] == (
        "mdl is better than gini by 5.0 points, at 85.0% accuracy; "
        "its trees are 100% larger than gini's (20 leaves against 10)."
    )


def test_lower_log_loss_is_better():
    document = compare(
        [compared_run("gini", 0.3 + NOISE), compared_run("mdl", 0.4 + OTHER_NOISE)], "log_loss"
    )

    (pair,) = document["pairs"]
    assert pair["difference"] == pytest.approx(-0.1)
    assert pair["verdict"] == "a_better"
    assert pair["probabilities"]["a_better"] > 0.99
    assert document["summary"].startswith("gini is better than mdl by 0.1, at log loss 0.300")


def test_an_undecided_result_says_so_and_recommends_the_smaller_tree():
    runs = [
        compared_run("gini", 0.82 + 10 * NOISE, leaves=8),
        compared_run("mdl", 0.8 + 10 * OTHER_NOISE, leaves=4),
    ]
    document = compare(runs)

    assert document["pairs"][0]["verdict"] == "undecided"
    assert "undecided" in document["summary"]
    assert "prefer mdl, whose trees are 50% smaller" in document["summary"]


def test_a_wider_region_makes_a_difference_equivalent():
    runs = [compared_run("gini", 0.8 + NOISE), compared_run("mdl", 0.82 + OTHER_NOISE)]

    assert compare(runs)["pairs"][0]["verdict"] == "b_better"
    assert compare(runs, rope=0.05)["pairs"][0]["verdict"] == "equivalent"
    assert "equal within 5 points" in compare(runs, rope=0.05)["summary"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"columns": NUMBERS}, "every split here is binary"),
        ({"leaves": 1}, "single leaf"),
        ({}, "same split first"),
    ],
)
def test_the_summary_says_why_criteria_built_the_same_trees(settings, reason):
    runs = [
        compared_run(name, 0.8 + NOISE, trees="t", **settings) for name in ("information_gain", "v_per_value")
    ]
    document = compare(runs)

    assert document["pairs"][0]["same_trees"]
    assert document["pairs"][0]["p_value"] == 1
    assert document["summary"].startswith("information_gain and v_per_value built the same trees")
    assert reason in document["summary"]


def test_a_tree_no_better_than_the_majority_class_is_pointed_out():
    assert (
        "does not beat the majority-class baseline, 50.0%"
        in compare([compared_run("gini", 0.5 + NOISE)])["summary"]
    )


def test_options_that_differ_are_named():
    first = compared_run("gini", 0.8 + NOISE, min_cases=2, confidence=0.25, ignore=["a", "b"], max_depth=3)
    second = compared_run(
        "mdl", 0.8 + NOISE, min_cases=10.0, confidence=0.25, ignore=["b", "a"], max_depth=3.0
    )
    document = compare([first, second, compared_run("auto", 0.8 + NOISE)])

    assert document["differing_options"] == ["min_cases"]
    assert [run["label"] for run in document["runs"]] == ["gini (min_cases=2)", "mdl (min_cases=10)", "auto"]
    assert document["summary"].endswith("The runs' options differ in min_cases.")


def test_an_option_given_to_one_auto_and_not_another_is_named():
    runs = [compared_run("auto", 0.8 + NOISE), compared_run("auto", 0.8 + NOISE, max_depth=2)]

    assert [run["label"] for run in compare(runs)["runs"]] == ["auto", "auto (max_depth=2)"]


def test_a_failed_run_is_named_and_the_rest_are_compared():
    failed = replace(compared_run("mdl", []), fold_scores=None, status="failed", error="It ran out of time.")
    document = compare([compared_run("gini", 0.8 + NOISE), failed, compared_run("gain_ratio", 0.8 + NOISE)])

    assert len(document["pairs"]) == 1
    assert [(run["id"], run["reason"]) for run in document["left_out"]] == [
        (failed.id, "It ran out of time.")
    ]
    assert f"mdl on d (run {failed.id} failed)" in document["summary"]


@pytest.mark.parametrize(
    ("other", "code"),
    [
        (compared_run("mdl", NOISE, folds="other"), "folds_differ"),
        (replace(compared_run("mdl", NOISE), validation={"test_dataset_id": "t"}), "folds_differ"),
        (replace(compared_run("mdl", NOISE), validation=None, fold_scores=None), "not_validated"),
        (compared_run("mdl", NOISE, weight_column="w"), "weights_differ"),
    ],
)
def test_runs_that_do_not_pair_are_refused_by_id(other, code):
    with pytest.raises(Refusal, match=other.id) as refusal:
        compare([compared_run("gini", NOISE), other])
    assert refusal.value.code == code


def test_a_single_fold_gives_a_difference_but_no_test():
    document = compare([compared_run("gini", [0.9]), compared_run("mdl", [0.7])])

    (pair,) = document["pairs"]
    assert pair["difference"] == pytest.approx(0.2)
    assert (pair["p_value"], pair["probabilities"], pair["verdict"]) == (None, None, "undecided")
    assert document["runs"][0]["interval"] is None
    assert "a single fold cannot tell" in document["summary"]


def test_folds_where_the_metric_is_undefined_are_passed_over():
    document = compare(
        [compared_run("gini", [0.9, np.nan, 0.7]), compared_run("mdl", [0.7, np.nan, 0.7])], "roc_auc"
    )

    assert [(run["folds"], run["mean"]) for run in document["runs"]] == [(2, 0.8), (2, 0.7)]
    assert orjson.loads(orjson.dumps(document)) == document


def test_runs_that_share_no_fold_with_the_metric_are_refused():
    with pytest.raises(Refusal, match="fewer folds"):
        compare([compared_run("gini", [0, np.nan]), compared_run("mdl", [np.nan, 0])], "kappa")


def test_methods_are_ranked_over_the_datasets_that_have_them_all():
    methods = {"gini": (0.7, 40), "mdl": (0.9, 10), "chi_square": (0.895, 5)}
    runs = [
        compared_run(name, mean + NOISE, leaves, dataset=f"d{number}")
        for number in range(9)
        for name, (mean, leaves) in methods.items()
    ]
    document = compare(runs[:-1])

    ranks = document["ranks"]
    assert ranks["datasets"] == 8
    assert [(m["label"], m["mean_rank"]) for m in ranks["methods"]] == [
        ("mdl", 1),
        ("chi_square", 2),
        ("gini", 3),
    ]
    assert ranks["friedman"]["statistic"] == 16
    assert "8 of 9 datasets" in document["summary"]
    assert "mdl ranks first in accuracy, clearly above gini" in document["summary"]
    assert "prefer chi_square, whose trees are 50% smaller" in document["summary"]


def test_small_trees_do_not_recommend_a_method_that_fails_on_a_dataset():
    runs = [compared_run("gain_ratio", 0.9 + NOISE, 30, dataset) for dataset in "abc"]
    runs += [compared_run("gini", 0.9 + NOISE, 30, dataset) for dataset in "ab"]
    summary = compare([*runs, compared_run("gini", 0.5 + OTHER_NOISE, 1, "c")])["summary"]

    assert "no method ranks clearly above another" in summary
    assert "Prefer gain_ratio, at 30 leaves" in summary


def test_a_large_grid_pairs_only_the_best_run_but_adjusts_for_every_pair():
    random = np.random.default_rng(0)
    runs = [compared_run("gini", random.normal(0.8, 0.02, 10), min_cases=number) for number in range(200)]
    document = compare(runs)

    assert len(document["pairs"]) == 199
    assert {pair["a"] for pair in document["pairs"]} == {document["datasets"][0]["best"]}
    strongest = min(document["pairs"], key=lambda pair: pair["p_value"])
    assert strongest["p_adjusted"] == pytest.approx(min(1, strongest["p_value"] * 200 * 199 / 2))
    assert len(document["summary"]) < 500
