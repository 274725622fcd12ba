from datetime import datetime
from types import SimpleNamespace

import numpy as np
import pytest

from gaintree.evaluate import evaluate_tree
from gaintree.jobs.execution import RunExecution
from gaintree.learn import Learner
from tests.support.tables import make_table
from tests.table.reading import read

TABLES = {
    "train": make_table({"colour": ["red", "blue"] * 5, "class": ["b", "c"] * 5}),
    "test": make_table({"extra": [1, 2, 3], "colour": ["red", "red", "teal"], "class": ["b", "a", "c"]}),
}


def test_a_test_dataset_is_matched_by_name_and_its_new_classes_are_errors():
    train, test = TABLES.values()
    metrics = evaluate_tree(Learner(train, "gain_ratio", {}).fit(), train, test, build_seconds=0.25)

    assert metrics["classes"] == ["b", "c", "a"]
    assert metrics["confusion_matrix"] == [[1, 0, 0], [1, 0, 0], [1, 0, 0]]
    assert metrics["log_loss"] == pytest.approx(-np.log([6 / 7, 1 / 2]).mean())
    assert [(fold["train_rows"], fold["test_rows"]) for fold in metrics["folds"]] == [(10, 3)]
    assert [adjustment["code"] for adjustment in metrics["adjustments"]] == ["new_classes"]
    assert metrics["seconds"] == metrics["folds"][0]["seconds"] == 0.25


def test_a_run_tests_its_own_tree_and_builds_no_other(monkeypatch):
    fits, fit = [], Learner.fit

    def counted_fit(learner, *arguments, **keywords):
        fits.append(learner)
        return fit(learner, *arguments, **keywords)

    monkeypatch.setattr(Learner, "fit", counted_fit)
    run = SimpleNamespace(
        id="run",
        dataset_id="train",
        test_dataset_id="test",
        criterion="gain_ratio",
        options={},
        validation={"test_dataset_id": "test"},
        created_at=datetime.min,
        started_at=datetime.min,
    )
    execution = RunExecution(run, TABLES.get, threads=1)
    result = execution.execute()

    assert len(fits) == 1
    assert result.metrics["seconds"] == result.timing["build_seconds"]
    assert execution.progress == 0.99


def scored(train, test, **options):
    train, test = read(train, **options).table, read(test).table
    tree = Learner(train, "gain_ratio", {"min_cases": 1, "pruning": "none"}).fit()
    return evaluate_tree(tree, train, test, 0)


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("True,a\nFalse,b\n", "TRUE,a\nFALSE,b\n"),
        ("p,0\nq,1\n", "p,0.0\nq,1.0\n"),
        ("p,True\nq,False\n", "p,true\nq,false\n"),
    ],
)
def test_a_test_dataset_may_spell_categories_and_classes_as_new_rows_may(train, test):
    metrics = scored("m,y\n" + train * 2, "m,y\n" + test)

    assert (metrics["accuracy"], len(metrics["classes"]), metrics["adjustments"]) == (1, 2, [])


def test_the_trees_missing_markers_apply_to_the_test_dataset():
    metrics = scored(
        "x,y\n1,a\n5,b\n6,b\n", "x,y\n-9,b\n1,a\n1,None\n", missing=["-9", "none"], fold_case=True
    )

    assert (metrics["accuracy"], metrics["folds"][0]["test_rows"]) == (1, 2)
