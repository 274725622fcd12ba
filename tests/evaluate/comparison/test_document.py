from dataclasses import replace
from itertools import count

import numpy as np
import orjson
import pytest

from gaintree.errors import Refusal
from gaintree.evaluate import ComparedRun, DatasetSummary, FoldScores, compare
from gaintree.evaluate.comparison.scores import Score

NOISE = np.tile([0.01, -0.01], 50)
OTHER_NOISE = np.tile([0.01, 0.01, -0.01, -0.01], 25)
NUMBERS = [{"name": "x", "type": "numeric", "distinct": 9}]
WORDS = [{"name": "x", "type": "categorical", "distinct": 9}]
ids = (f"r{number}" for number in count())


def compared_run(criterion, scores, leaves=10, dataset="d", columns=WORDS, trees=None, folds="f", **options):
    run_id = next(ids)
    scores = np.asarray(scores, float)
    own, baseline = (
        Score(float(np.nanmean(each)), each, each) for each in (scores, np.full(len(scores), 0.5))
    )
    fold_scores = FoldScores(own, baseline, leaves, 3, 1 / 9, 1000, 0.001, folds, trees or run_id)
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
        "Prefer gain_ratio, which reaches 80.0% accuracy, against 50.0% for always guessing the commonest "
        "class. It scores the same as gini to within one point, with smaller trees: 62 leaves against 100."
    )


def test_a_clear_lead_wins_whatever_the_size():
    document = compare(
        [compared_run("gini", 0.8 + NOISE), compared_run("mdl", 0.85 + OTHER_NOISE, leaves=20)]
    )

    assert document["pairs"][0]["verdict"] == "b_better"
    assert document["summary"].startswith("Prefer mdl, which reaches 85.0% accuracy")
    assert document["summary"].endswith("It clearly beats gini, which gets 80.0%.")


def test_lower_log_loss_is_better():
    document = compare(
        [compared_run("gini", 0.3 + NOISE), compared_run("mdl", 0.4 + OTHER_NOISE)], "log_loss"
    )

    (pair,) = document["pairs"]
    assert pair["difference"] == pytest.approx(-0.1)
    assert pair["verdict"] == "a_better"
    assert pair["probabilities"]["a_better"] > 0.99
    assert document["summary"].startswith("Prefer gini, which reaches a log loss of 0.300")


def test_an_undecided_result_says_so_and_is_not_settled_by_size():
    runs = [
        compared_run("gini", 0.82 + 10 * NOISE, leaves=8),
        compared_run("mdl", 0.8 + 10 * OTHER_NOISE, leaves=4),
    ]
    document = compare(runs)

    assert document["pairs"][0]["verdict"] == "undecided"
    assert document["datasets"][0]["recommended"] == runs[0].id
    assert "Its lead over mdl could be chance." in document["summary"]


def test_trees_of_nearly_one_size_are_called_the_same():
    runs = [compared_run("gini", 0.801 + NOISE, leaves=4.74), compared_run("mdl", 0.8 + NOISE, leaves=4.69)]
    document = compare(runs)

    assert document["datasets"][0]["recommended"] == runs[0].id
    assert "gini and mdl do equally well, with about 4.7 leaves" in document["summary"]


def test_a_wider_region_makes_a_difference_equivalent():
    runs = [compared_run("gini", 0.8 + NOISE), compared_run("mdl", 0.82 + OTHER_NOISE)]

    assert compare(runs)["pairs"][0]["verdict"] == "b_better"
    assert compare(runs, rope=0.05)["pairs"][0]["verdict"] == "equivalent"
    assert "do equally well" in compare(runs, rope=0.05)["summary"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"columns": NUMBERS}, "every split here is binary"),
        ({"leaves": 1}, "single leaf"),
        ({}, "same split at every node"),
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


@pytest.mark.parametrize("scores", [0.4 + NOISE, 0.5 + NOISE, 0.52 + 10 * NOISE])
def test_a_run_that_does_not_clearly_beat_the_baseline_is_not_recommended(scores):
    document = compare([compared_run("gini", scores)])

    assert document["datasets"][0]["recommended"] is None
    assert "does not clearly beat always guessing the commonest class" in document["summary"]


def test_a_large_grid_of_good_runs_still_beats_the_baseline():
    runs = [compared_run("gini", 0.58 + 10 * NOISE, min_cases=number) for number in range(100)]

    assert compare(runs)["datasets"][0]["recommended"]


def test_options_that_differ_are_named():
    first = compared_run("gini", 0.8 + NOISE, min_cases=2, confidence=0.25, ignore=["a", "b"], max_depth=3)
    second = compared_run(
        "mdl", 0.8 + NOISE, min_cases=10.0, confidence=0.25, ignore=["b", "a"], max_depth=3.0
    )
    document = compare([first, second, compared_run("auto", 0.8 + NOISE)])

    assert document["differing_options"] == ["min_cases"]
    assert [run["label"] for run in document["runs"]] == ["gini (min_cases=2)", "mdl (min_cases=10)", "auto"]


def test_an_option_given_to_one_auto_and_not_another_is_named():
    runs = [compared_run("auto", 0.8 + NOISE), compared_run("auto", 0.8 + NOISE, max_depth=2)]

    assert [run["label"] for run in compare(runs)["runs"]] == ["auto", "auto (max_depth=2)"]


def test_a_failed_run_is_named_and_the_rest_are_compared():
    failed = replace(
        compared_run("mdl", NOISE), fold_scores=None, status="failed", error="It ran out of time."
    )
    document = compare([compared_run("gini", 0.8 + NOISE), failed, compared_run("gain_ratio", 0.8 + NOISE)])

    assert len(document["pairs"]) == 1
    assert [(run["id"], run["reason"]) for run in document["left_out"]] == [
        (failed.id, "It ran out of time.")
    ]
    assert document["summary"].endswith("One run has no result and is left out.")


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


def test_two_small_folds_with_the_same_lead_are_not_certain():
    runs = [compared_run("gini", [1, 1]), compared_run("mdl", [0.75, 0.75])]
    small = [replace(run, fold_scores=replace(run.fold_scores, row_effect=1 / 8)) for run in runs]

    assert compare(small)["pairs"][0]["verdict"] == "undecided"


def test_folds_where_the_metric_is_undefined_are_passed_over():
    document = compare(
        [compared_run("gini", [0.9, np.nan, 0.7]), compared_run("mdl", [0.7, np.nan, 0.7])], "roc_auc"
    )

    assert [run["mean"] for run in document["runs"]] == [0.8, 0.7]
    assert document["pairs"][0]["p_value"] > 0.05
    assert orjson.loads(orjson.dumps(document)) == document


def test_runs_that_share_no_fold_with_the_metric_are_undecided():
    document = compare([compared_run("gini", [0, np.nan]), compared_run("mdl", [np.nan, 1])], "kappa")

    assert (document["pairs"][0]["verdict"], document["datasets"][0]["recommended"]) == ("undecided", None)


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
    assert ranks["recommended"] == "chi_square"
    assert "over the 8 datasets that have every method" in document["summary"]
    assert "with smaller trees: 5 leaves against 10" in document["summary"]


def across(**means):
    """Each criterion has a mean for each dataset. A difference of two points is clear, and of one is not."""
    noises = iter([NOISE, OTHER_NOISE])
    runs = []
    for criterion, own in means.items():
        noise = next(noises)
        runs += [compared_run(criterion, mean + noise, dataset=f"d{i}") for i, mean in enumerate(own)]
    return compare(runs)


@pytest.mark.parametrize("slight_wins", [2, 30])
def test_ranks_won_by_undecided_margins_do_not_outweigh_a_clear_loss(slight_wins):
    document = across(gini=[0.808] * slight_wins + [0.75], mdl=[0.8] * slight_wins + [0.8])

    assert {pair["verdict"] for pair in document["pairs"]} == {"undecided", "b_better"}
    assert document["ranks"]["methods"][0]["label"] == "gini"
    assert document["ranks"]["recommended"] == "mdl"


def test_no_method_is_recommended_when_one_wins_more_often_and_the_other_by_more():
    document = across(gini=[0.83, 0.83, 0.6], mdl=[0.8, 0.8, 0.8])

    assert document["ranks"]["recommended"] is None
    assert document["summary"].endswith("gini clearly beats mdl on d0 and d1, but loses on d2.")


@pytest.mark.parametrize("mdl", [[0.5, 0.49], [0.6, 0.3]])
def test_no_method_is_recommended_that_does_not_beat_the_baseline_on_average(mdl):
    assert across(gini=[0.4, 0.3], mdl=mdl)["ranks"]["recommended"] is None


def test_a_large_grid_pairs_only_the_best_run_but_adjusts_for_every_pair():
    random = np.random.default_rng(0)
    runs = [compared_run("gini", random.normal(0.8, 0.02, 10), min_cases=number) for number in range(200)]
    document = compare(runs)

    assert len(document["pairs"]) == 199
    assert {pair["a"] for pair in document["pairs"]} == {document["datasets"][0]["best"]}
    strongest = min(document["pairs"], key=lambda pair: pair["p_value"])
    assert strongest["p_adjusted"] == pytest.approx(min(1, strongest["p_value"] * 200 * 199 / 2))
    assert len(document["summary"]) < 500


def test_two_versions_of_a_plug_in_are_two_methods():
    runs = [
        replace(
            compared_run("dkm", score + noise, dataset=dataset),
            built_with={"gaintree": release, "gaintree-dkm": version},
        )
        for dataset, release in [("d", "1.0"), ("e", "1.1")]
        for version, score, noise in [("0.1", 0.8, NOISE), ("0.2", 0.9, OTHER_NOISE)]
    ]
    ranks = compare(runs)["ranks"]

    assert [method["label"] for method in ranks["methods"]] == [
        "dkm (gaintree-dkm 0.2)",
        "dkm (gaintree-dkm 0.1)",
    ]


def test_the_summary_says_what_the_baseline_does():
    costly = compare([compared_run("gini", 0.3 + NOISE, costs={"a": 5})], "cost")
    brier = compare([compared_run("gini", 0.3 + NOISE)], "brier")

    assert "always guessing the cheapest class" in costly["summary"]
    assert "the classes' overall shares" in brier["summary"]
    assert brier["rope"] == 0.005
