from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as sk

from gaintree.errors import Refusal
from gaintree.evaluate import (
    EvaluatedTree,
    TrainingData,
    check_evaluation,
    draw_curves,
    evaluate_tree,
    evaluate_trees,
    find_warnings,
)
from gaintree.table import describe, fingerprint
from gaintree.tree import predict
from tests.support.in_use import (
    customers,
    equal_trees,
    mirrored_table,
    names_a_winner,
    profiled_tree,
    quantity_table,
)
from tests.support.tables import make_table

OLD, NEW = customers(3000, 0), customers(2000, 1)


def entry(label, columns, erased=False, **options):
    table = make_table(columns)
    description = describe(table) | {"fingerprint": fingerprint(table)}
    training = TrainingData(description, lambda: None if erased else table)
    return EvaluatedTree(label, profiled_tree(table, **options), label, training)


def evaluate(entries, columns, metric="accuracy"):
    return evaluate_trees(entries, make_table(columns), metric).document


def rows_of(columns, rows):
    return {name: cells[rows] for name, cells in columns.items()}


def joined(one, other):
    return {name: np.concatenate([one[name], other[name]]) for name in one}


def codes(document):
    return [warning["code"] for warning in document["warnings"]]


def test_metrics_equal_scikit_learns_on_the_trees_own_predictions():
    own, table = entry("a", OLD, criterion="auto"), make_table(NEW)
    document, (curves,) = evaluate_trees([own], table, "roc_auc")

    said, probabilities = predict(own.tree, table.cells(own.tree.inputs))
    truth, yes = table.labels, probabilities[:, 1]
    expected = {
        "accuracy": sk.accuracy_score(truth, said),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, said),
        "macro_f1": sk.f1_score(truth, said, average="macro"),
        "kappa": sk.cohen_kappa_score(truth, said),
        "log_loss": sk.log_loss(truth, yes),
        "roc_auc": sk.roc_auc_score(truth, yes),
        "average_precision": sk.average_precision_score(truth, yes),
        "brier": sk.brier_score_loss(truth, yes),
    }
    (result,) = document["results"]
    assert {name: result["metrics"][name] for name in expected} == pytest.approx(expected)
    assert (result["drift"]["drifted"], result["beats_baseline"], codes(document)) == ([], True, [])
    assert draw_curves(curves, None)["positives"] == truth.sum()


def test_an_evaluation_gives_the_metrics_of_a_run_with_that_test_dataset():
    own = entry("a", OLD)
    of_run = evaluate_tree(own.tree, make_table(OLD), make_table(NEW), None)

    assert evaluate([own], NEW)["results"][0]["metrics"] == of_run


def test_every_pair_gets_a_verdict_and_the_summary_names_the_best():
    good, stump = entry("good", OLD, criterion="auto"), entry("stump", OLD, criterion="auto", max_depth=1)
    document = evaluate([stump, good, good._replace(id="twin", label="twin")], NEW, "roc_auc")

    verdicts = [(pair["a"], pair["b"], pair["verdict"]) for pair in document["pairs"]]
    assert verdicts == [
        ("stump", "good", "b_better"),
        ("stump", "twin", "b_better"),
        ("good", "twin", "equivalent"),
    ]
    figures = [result["metrics"]["roc_auc"] for result in document["results"]]
    assert document["pairs"][0]["difference"] == pytest.approx(figures[0] - figures[1])
    assert document["best"] == "good"
    assert "It clearly beats stump, which gets" in document["summary"]


@pytest.mark.parametrize("metric", ["log_loss", "brier", "average_precision"])
def test_trees_with_other_classes_and_columns_are_compared_on_equal_terms(metric):
    def with_paused(columns):
        return columns | {"churn": np.where(columns["calls"] > 4, "paused", columns["churn"])}

    two = entry("two", {name: cells for name, cells in OLD.items() if name != "balance"}, criterion="auto")
    three = entry("three", with_paused(OLD), criterion="auto")._replace(training_data=None)
    rows = with_paused(NEW) if metric == "log_loss" else NEW
    document = evaluate([two, three], rows, metric)

    table = make_table(rows_of(rows, rows["churn"] != "paused"))
    truth, figures = np.array(table.classes)[table.labels], []
    for tree in (two.tree, three.tree):
        probabilities = predict(tree, table.cells(tree.inputs))[1]
        is_true = truth[:, None] == np.array(tree.classes)
        by_metric = {
            "log_loss": -np.log(probabilities[is_true]).mean(),
            "brier": ((probabilities - is_true) ** 2).sum(axis=1).mean(),
            "average_precision": sk.average_precision_score(truth == "yes", probabilities[:, -1]),
        }
        figures.append(by_metric[metric])
    assert document["pairs"][0]["difference"] == pytest.approx(figures[0] - figures[1])
    assert "scored_again" in codes(document)


@pytest.mark.slow
@pytest.mark.parametrize(("task", "metric"), [("classification", "roc_auc"), ("regression", "r2")])
def test_equally_good_trees_seldom_have_a_winner(task, metric):
    trees = equal_trees(task)
    wins = [names_a_winner(trees, mirrored_table(300, seed, task), metric) for seed in range(1, 61)]

    assert np.mean(wins) <= 0.1


@pytest.mark.parametrize(
    ("rows", "erased", "amount"),
    [
        (OLD, True, "All or nearly all"),
        (joined(OLD, rows_of(NEW, slice(30))), True, "All or nearly all"),
        (joined(NEW, OLD), True, "About 60%"),
        (rows_of(OLD, np.random.default_rng(0).permutation(3000)), False, "All or nearly all"),
        (joined(rows_of(OLD, slice(0, 3000, 30)), rows_of(NEW, slice(300))), False, "About 25%"),
    ],
)
def test_training_rows_are_recognised(rows, erased, amount):
    document = evaluate([entry("a", OLD, erased)], rows)

    assert codes(document) == ["training_rows"]
    assert document["warnings"][0]["message"].startswith(f"a: {amount} of these rows")
    assert "training rows of a" in document["summary"]


def test_an_erased_dataset_of_a_tree_without_a_profile_is_known_by_its_fingerprint():
    own = entry("a", OLD, erased=True)

    assert codes(evaluate([own._replace(tree=replace(own.tree, training=None))], OLD)) == ["training_rows"]


def test_rows_that_recur_by_chance_are_not_taken_for_training_rows():
    old, new = ({name: each[name] for name in ("calls", "plan", "town", "churn")} for each in (OLD, NEW))
    own = entry("a", old)

    assert codes(evaluate([own], new)) == []
    assert codes(evaluate([own], joined(old, rows_of(new, slice(50))))) == ["training_rows"]


def test_a_run_warns_of_training_rows_in_its_test_dataset():
    tree, train = entry("a", OLD).tree, make_table(OLD)
    metrics = evaluate_tree(tree, train, make_table(joined(OLD, NEW)), 0)

    assert "training_rows" in [warning["code"] for warning in find_warnings(tree, train, None, metrics)]


def test_a_metric_that_the_rows_do_not_define_is_refused():
    with pytest.raises(Refusal, match="do not define roc_auc"):
        evaluate([entry("a", OLD)], rows_of(NEW, NEW["churn"] == "no"), "roc_auc")


def test_what_cannot_be_evaluated_is_refused_from_the_description():
    plain, dataset = entry("a", OLD).tree, describe(make_table(NEW))
    quantity = profiled_tree(quantity_table(OLD | {"churn": OLD["minutes"]}), "variance", max_depth=1)
    unlabelled = {name: cells for name, cells in NEW.items() if name != "churn"}
    narrow = {name: cells for name, cells in NEW.items() if name != "minutes"}
    cases = [
        ([plain, quantity], dataset, None, "Some of these trees predict classes"),
        ([plain], dataset, "r2", "r2 is not a metric for classification"),
        ([plain], describe(make_table(unlabelled)), None, "target=churn"),
        ([plain], describe(make_table(narrow)), None, "lacks the column 'minutes'"),
        ([plain], describe(make_table(NEW | {"churn": NEW["plan"]})), None, "none of a tree's classes"),
        ([plain, replace(plain, options={"weight_column": "calls"})], dataset, None, "weigh the rows"),
        ([plain, replace(plain, options={"costs": {"yes": 5}})], dataset, "cost", "different costs"),
    ]
    for *arguments, cause in cases:
        with pytest.raises(Refusal, match=cause):
            check_evaluation(*arguments)
    assert [check_evaluation([tree], dataset, None) for tree in (plain, quantity)] == ["accuracy", "r2"]


def test_the_summary_does_not_prefer_a_tree_for_knowing_its_training_rows():
    document = evaluate([entry("honest", OLD), entry("learnt", NEW, pruning="none")], NEW)

    assert document["pairs"][0]["verdict"] == "b_better"
    assert document["summary"].startswith("These rows include training rows of learnt")
    assert "Prefer" not in document["summary"]


def test_the_summary_tells_of_new_classes_and_of_costs_that_accuracy_ignores():
    renamed = NEW | {"churn": np.where(NEW["churn"] == "yes", "gone", "no")}
    costly = entry("a", OLD, costs={"yes": 10})

    assert "a class that a never saw" in evaluate([costly], renamed)["summary"]
    assert "judge by cost" in evaluate([costly], NEW)["summary"]
    assert "judge by cost" not in evaluate([costly], NEW, "cost")["summary"]


@pytest.mark.parametrize(("factor", "warned"), [(1, []), (1.1, []), (100, ["target_changed"])])
def test_a_target_in_another_unit_is_named(factor, warned):
    tree = profiled_tree(quantity_table(OLD | {"churn": OLD["minutes"]}), "variance", max_depth=2)
    table = quantity_table(NEW | {"churn": NEW["minutes"] * factor})
    document = evaluate_trees([EvaluatedTree("a", tree, "a")], table, "r2").document

    assert codes(document) == warned
    assert ("another unit" in document["summary"]) == bool(warned)
