"""Comparisons of runs that were really built and validated."""

import io
import re

import numpy as np
import pytest

from gaintree.evaluate import ComparedRun, DatasetSummary, FoldScores, Validation, compare, validate
from gaintree.evaluate.classification.metrics import CLASS_METRICS
from gaintree.learn import Learner
from gaintree.table import read_table
from tests.support.comparisons import seeded_sets, unsound_advice
from tests.support.tables import TENNIS, make_table, mirrored_columns, noisy_csv

CRITERIA = ["information_gain", "gain_ratio", "v_per_value"]


def built(table, criterion="gain_ratio", options=None, name="d", **settings):
    """A run's metrics, and what else a comparison knows of it."""
    options = options or {}
    metrics = validate(Learner(table, criterion, options), table, Validation(**settings))
    return metrics, DatasetSummary(name, name, "y", []), criterion, options


def compared(runs, metric="accuracy"):
    entries = [
        ComparedRun(str(number), *settings, {}, FoldScores.of(metrics, metric))
        for number, (metrics, *settings) in enumerate(runs)
    ]
    return compare(entries, metric)


def leaf_and_tree(**settings):
    table = make_table(mirrored_columns(1000, 0))
    return [built(table, options={"max_depth": depth}, **settings) for depth in (0, None)]


def rare_class_table():
    random = np.random.default_rng(0)
    risky = random.random(2000) < 0.3
    return make_table({"x": np.where(risky, "high", "low"), "y": random.random(2000) < 0.01 + 0.2 * risky})


def test_on_tennis_nothing_is_recommended_and_each_figure_is_the_runs_own():
    runs = [built(read_table(io.BytesIO(TENNIS)).table, criterion) for criterion in CRITERIA]

    for metric in CLASS_METRICS:
        figures = [(run["mean"], run["baseline"]) for run in compared(runs, metric)["runs"]]
        assert figures == [(metrics[metric], metrics["baseline"][metric]) for metrics, *_ in runs]
    (dataset,) = compared(runs)["datasets"]
    assert (dataset["recommended"], dataset["baseline"]) == (None, pytest.approx(9 / 14))


@pytest.mark.parametrize(
    "metric", ["accuracy", "balanced_accuracy", "macro_f1", "kappa", "log_loss", "roc_auc"]
)
def test_one_hold_out_tells_a_tree_from_a_single_leaf(metric):
    document = compared(leaf_and_tree(holdout=0.3), metric)

    assert document["pairs"][0]["verdict"] == "b_better"
    assert document["datasets"][0]["recommended"] == "1"
    low, high = document["runs"][1]["interval"]
    assert low < document["runs"][1]["mean"] < high


def test_a_few_test_rows_that_agree_do_not_make_different_trees_equivalent():
    table = make_table({"a": [0, 1] * 30, "b": [0, 1] * 30, "y": [0, 1] * 30})
    runs = [built(table, options={"ignore": [name]}, holdout=0.3) for name in "aba"]

    assert [pair["verdict"] for pair in compared(runs)["pairs"]] == ["undecided", "equivalent", "undecided"]


@pytest.mark.parametrize(
    ("settings", "verdict", "recommended"), [({}, "b_better", "1"), ({"holdout": 0.3}, "undecided", None)]
)
def test_a_run_that_was_stored_without_a_jackknife_is_tested_on_its_folds(settings, verdict, recommended):
    runs = leaf_and_tree(**settings)
    del runs[0][0]["jackknife"]
    document = compared(runs)

    assert (document["pairs"][0]["verdict"], document["datasets"][0]["recommended"]) == (verdict, recommended)


def test_with_a_rare_class_the_summary_points_to_a_metric_that_can_tell():
    runs = [built(rare_class_table(), options={"class_weights": weights}) for weights in (None, "balanced")]
    document = compared(runs)

    assert not document["pairs"][0]["same_trees"]
    assert document["datasets"][0]["recommended"] is None
    assert "compare on roc_auc" in document["summary"]
    assert compared(runs, "roc_auc")["datasets"][0]["recommended"] == "1"


def test_advice_is_sound_and_short_on_any_set_of_tables():
    tables = {f"noisy{seed}": read_table(io.BytesIO(noisy_csv(200, seed=seed))).table for seed in range(3)}
    tables["ids"] = make_table({"id": [f"r{row // 2}" for row in range(400)], **mirrored_columns(400, 0)})
    tables["rare"] = rare_class_table()
    tables["noise"] = make_table(mirrored_columns(200, 0) | {"y": [0, 1] * 100})
    runs = {name: [built(table, each, name=name) for each in CRITERIA] for name, table in tables.items()}

    advice = set()
    for names in seeded_sets(list(tables), 20):
        document = compared([run for name in names for run in runs[name]])
        assert list(unsound_advice(document)) == []
        assert len(re.findall(r"\.(?: |$)", document["summary"])) in (2, 3), document["summary"]
        advice.add((document["ranks"] or document["datasets"][0])["recommended"] is None)
    assert advice == {True, False}
