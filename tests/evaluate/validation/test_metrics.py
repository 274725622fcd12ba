from types import SimpleNamespace

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from gaintree.evaluate import Validation, find_partings, validate
from gaintree.evaluate.classification import scoring
from gaintree.evaluate.classification.metrics import CLASS_METRICS
from gaintree.evaluate.validation.folds import Folds
from gaintree.learn import Learner
from gaintree.tree import predict
from tests.support.tables import make_table


def sample(rows, classes=3, seed=0):
    """A number with gaps and a word, which both say something about the class."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    numbers = (labels + random.normal(size=rows)).round(1).tolist()
    return {
        "number": [None if random.random() < 0.1 else number for number in numbers],
        "word": [f"w{(label + random.integers(3)) % 4}" for label in labels],
        "class": [f"c{label:04}" for label in labels],
    }


def run(columns, options=(), threads=1, **settings):
    table, validation = make_table(columns), Validation(**settings)
    learner = Learner(table, "gain_ratio", validation.restrict(dict(options)))
    return validate(learner, table, validation, threads)


def untimed(metrics):
    return {**metrics, "seconds": None, "folds": [{**fold, "seconds": None} for fold in metrics["folds"]]}


def codes(metrics):
    return [adjustment["code"] for adjustment in metrics["adjustments"]]


def by_scikit_learn(truth, predicted, plain, smoothed, weights):
    weighted = {"sample_weight": weights}
    return {
        "accuracy": sk.accuracy_score(truth, predicted, **weighted),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, predicted, **weighted),
        "macro_f1": sk.f1_score(truth, predicted, average="macro", **weighted),
        "kappa": sk.cohen_kappa_score(truth, predicted, **weighted),
        "log_loss": sk.log_loss(truth, smoothed, **weighted),
        "brier": sk.brier_score_loss(truth, plain.clip(0, 1), **weighted),
        "cost": sk.zero_one_loss(truth, predicted, **weighted),
    }


@pytest.mark.parametrize("block_cells", [scoring.BLOCK_CELLS, 16])
@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (4, False), (3, True), (20, True)])
def test_metrics_agree_with_scikit_learn(classes, weighted, block_cells, monkeypatch):
    monkeypatch.setattr(scoring, "BLOCK_CELLS", block_cells)
    weights = np.random.default_rng(0).integers(1, 4, 400) if weighted else np.ones(400)
    table = make_table({"weight": weights.tolist(), **sample(400, classes)})
    options = {"weight_column": "weight", "min_cases": 20} if weighted else {}
    learner = Learner(table, "gain_ratio", options)
    validation = Validation(folds=4, repeats=2)
    metrics = validate(learner, table, validation)

    held_out = []
    for number, fold in enumerate(metrics["folds"]):
        tested = Folds(table, validation).assign(number // 4) == number % 4
        tree = learner.fit(np.flatnonzero(~tested))
        cells, truth = table.cells(tree.inputs, np.flatnonzero(tested)), table.labels[tested]
        predicted, probabilities = predict(tree, cells)
        held_out.append(
            (truth, predicted, probabilities, predict(tree, cells, smooth=True)[1], weights[tested])
        )
        expected = by_scikit_learn(*held_out[-1])
        expected["roc_auc"] = sk.roc_auc_score(
            np.eye(classes)[truth], probabilities, sample_weight=weights[tested]
        )
        ranked = [np.bincount(table.labels).argmin()] if classes == 2 else slice(None)
        expected["average_precision"] = sk.average_precision_score(
            np.eye(classes)[truth][:, ranked], probabilities[:, ranked], sample_weight=weights[tested]
        )
        assert {name: fold[name] for name in CLASS_METRICS} == pytest.approx(expected)
        assert (
            fold["confusion_matrix"]
            == sk.confusion_matrix(truth, predicted, sample_weight=weights[tested]).tolist()
        )
        assert (fold["leaves"], fold["depth"], fold["test_rows"]) == (tree.leaves, tree.depth, 100)

    truth, predicted, plain, smoothed, weights = map(np.concatenate, zip(*held_out, strict=True))
    expected = by_scikit_learn(truth, predicted, plain, smoothed, weights)
    assert {name: metrics[name] for name in expected} == pytest.approx(expected)
    for name in ("roc_auc", "average_precision"):
        assert metrics[name] == pytest.approx(np.mean([fold[name] for fold in metrics["folds"]]))
    assert (
        metrics["confusion_matrix"] == sk.confusion_matrix(truth, predicted, sample_weight=weights).tolist()
    )
    by_class = np.array([list(figures.values()) for figures in metrics["by_class"].values()], float).T
    expected = sk.precision_recall_fscore_support(
        truth, predicted, sample_weight=weights, zero_division=np.nan
    )
    assert by_class == pytest.approx(np.array(expected), nan_ok=True)


def test_cost_is_the_mean_over_rows_of_what_each_error_costs():
    metrics = run(sample(300), {"costs": {"c0000": 5, "c0002": {"c0001": 0.5}}})

    costs = np.array([[0, 5, 5], [1, 0, 1], [1, 0.5, 0]])
    for figures, rows in [(metrics, 300), (metrics["folds"][0], 30)]:
        assert figures["cost"] == pytest.approx((costs * figures["confusion_matrix"]).sum() / rows)


@pytest.mark.parametrize("costs", [None, {"c0000": 4}, {"c0001": 4}])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_baseline_is_what_a_single_leaf_scores(classes, costs):
    metrics = run(sample(200, classes), {"max_depth": 0, "costs": costs})

    assert metrics["baseline"] == pytest.approx({name: metrics[name] for name in CLASS_METRICS})


@pytest.mark.parametrize(("labels", "share"), [("y" * 9 + "n" * 5, 9 / 14), ("ab" * 5, 1 / 2)])
def test_the_baseline_is_the_share_of_the_commonest_class_however_the_folds_fall(labels, share):
    assert run({"x": range(len(labels)), "y": list(labels)})["baseline"]["accuracy"] == pytest.approx(share)


def test_equal_tests_with_other_leaf_classes_are_different_trees():
    columns = {"x": ["p"] * 100 + ["q"] * 100, "y": ["a"] * 170 + ["b"] * 30}
    plain, balanced = (
        run(columns, {"max_depth": 0, "class_weights": weights}) for weights in (None, {"b": 10})
    )

    assert plain["leaves"] == balanced["leaves"]
    assert plain["trees_fingerprint"] != balanced["trees_fingerprint"]


def test_folds_depend_on_the_seed_but_not_on_the_options_or_threads():
    columns = sample(300)
    first = run(columns, repeats=2)

    assert untimed(run(columns, repeats=2, threads=2)) == untimed(first)
    assert run(columns, {"max_depth": 1}, repeats=2)["folds_fingerprint"] == first["folds_fingerprint"]
    assert run(columns, {"max_depth": 1}, repeats=2)["trees_fingerprint"] != first["trees_fingerprint"]
    assert run(columns, repeats=2, seed=1)["folds_fingerprint"] != first["folds_fingerprint"]


@pytest.mark.parametrize("criterion", ["gain_ratio", "v_per_value", "mdl", "auto"])
def test_a_folds_tree_is_the_one_that_its_training_rows_give_alone(criterion):
    columns = {"rare": [f"r{row % 45 if row % 2 else row}" for row in range(200)], **sample(200)}
    table, validation = make_table(columns), Validation(holdout=0.5)
    training = np.flatnonzero(Folds(table, validation).assign(0) != 0)
    learner, trees = Learner(table, criterion, {}), []

    def fit_and_keep(rows, threads):
        trees.append(learner.fit(rows))
        return trees[-1]

    validate(SimpleNamespace(fit=fit_and_keep), table, validation)

    alone = make_table({name: [cells[row] for row in training] for name, cells in columns.items()})
    assert find_partings(*trees, Learner(alone, criterion, {}).fit(), 1)["partings"] == []
    assert trees[0].leaves > 1


def test_shuffled_labels_score_at_chance():
    columns = sample(2000, classes=2)
    shuffled = {
        "id": list(range(2000)),
        **columns,
        "class": np.random.default_rng(1).permutation(columns["class"]),
    }
    metrics = run(shuffled, {"min_cases": 1, "pruning": "none", "threshold_penalty": False}, repeats=3)

    assert metrics["leaves"] > 100
    assert metrics["accuracy"] == pytest.approx(0.5, abs=0.03)
    assert metrics["roc_auc"] == pytest.approx(0.5, abs=0.03)


def test_grouping_stops_a_tree_from_recognising_the_group():
    patient = np.repeat(np.arange(200), 6)
    labels = np.random.default_rng(0).integers(2, size=200)[patient]
    columns = {"patient": [f"p{p}" for p in patient], "twin": [f"t{p}" for p in patient], "class": labels}

    assert run(columns)["accuracy"] > 0.95
    assert run(columns, group_by="patient")["accuracy"] < 0.6


def test_the_group_column_is_hidden_from_the_tree():
    columns = {"day": np.arange(100) // 2, "flat": [0] * 100, "class": np.arange(100) // 50}
    metrics = run(columns, group_by="day")

    assert metrics["leaves"] == 1
    assert "group_ignored" in codes(metrics)


def test_a_tiny_table_gets_fewer_folds_and_says_so():
    metrics = run({"x": [1, 2, 3, 4], "y": list("aaab")})

    assert len(metrics["folds"]) == 4
    assert metrics["accuracy"] == 0.75
    assert codes(metrics) == ["fewer_folds", "rare_classes"]


def test_a_single_row_has_no_metrics():
    metrics = run({"x": [1], "y": ["a"]})

    assert (metrics["accuracy"], metrics["folds"], codes(metrics)) == (None, [], ["not_validated"])


def test_a_thousand_classes_keep_the_document_small():
    metrics = run(sample(6000, classes=1000), {"max_depth": 4})

    assert len(orjson.dumps(metrics)) < 150_000
    assert metrics["confusion_matrix"] is None
    assert len(metrics["commonest_errors"]) == 10
    assert "detail_left_out" in codes(metrics)


def test_progress_rises_to_one():
    table, seen = make_table(sample(50)), []
    validate(Learner(table, "gini", {}), table, Validation(folds=2, repeats=2), on_progress=seen.append)

    assert seen == [0.25, 0.5, 0.75, 1]


small_tables = st.lists(
    st.tuples(st.sampled_from(["g", "h", "i", "j", None]), st.sampled_from("abc")), min_size=2
)


@given(small_tables, st.integers(2, 12), st.none() | st.floats(0.01, 0.99), st.sampled_from([None, "group"]))
def test_any_small_table_gives_plain_json(rows, folds, holdout, group_by):
    groups, labels = zip(("g", "a"), *rows, strict=True)
    columns = {"group": groups, "x": range(len(labels)), "y": labels}
    metrics = run(columns, folds=folds, holdout=holdout, group_by=group_by)

    assert orjson.loads(orjson.dumps(metrics)) == metrics
    assert all(fold["train_rows"] and fold["test_rows"] for fold in metrics["folds"])
