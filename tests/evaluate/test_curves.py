import numpy as np
import orjson
import pytest
from sklearn import metrics as sk

from gaintree.errors import Refusal
from gaintree.evaluate import Validation, draw_curves, evaluate_tree, new_curves, validate
from gaintree.evaluate.classification.curves import CALIBRATION_POINTS, MAX_POINTS
from gaintree.evaluate.validation.folds import Folds
from gaintree.learn import Learner
from gaintree.tree import predict
from tests.support.tables import make_table


def sample(rows, classes=2, seed=0):
    """The first class is the rarest."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=(2, rows)).max(axis=0)
    columns = {name: labels + random.normal(size=rows) for name in "ab"}
    return make_table({**columns, "weight": random.integers(1, 4, rows), "y": [f"c{y:03}" for y in labels]})


def stored_counts(table, learner, validation):
    curves = new_curves(table)
    validate(learner, table, validation, curves=curves)
    return orjson.loads(orjson.dumps(curves.write()))


def column(points, name):
    return [point[name] for point in points]


@pytest.mark.parametrize(("classes", "name", "label"), [(2, None, 0), (2, "c001", 1), (4, "c002", 2)])
def test_every_point_is_exact_at_its_threshold(classes, name, label):
    table, validation = sample(600, classes), Validation(folds=3)
    learner = Learner(table, "gain_ratio", {"weight_column": "weight", "shrinkage": 5})
    curves = draw_curves(stored_counts(table, learner, validation), name)

    scores, truth = np.empty(table.rows), table.labels == label
    for tested in Folds(table, validation).test_masks():
        tree = learner.fit(np.flatnonzero(~tested))
        scores[tested] = predict(tree, table.cells(tree.inputs, np.flatnonzero(tested)))[1][:, label]
    (weights,) = table.cells([table.by_name["weight"].attribute])
    share = np.average(truth, weights=weights)

    assert curves["class"] == table.classes[label]
    assert (curves["rows"], curves["positives"]) == (weights.sum(), weights[truth].sum())
    for roc, precise, lift in zip(curves["roc"][1:], curves["precision_recall"], curves["lift"], strict=True):
        chosen = scores >= roc["threshold"]
        precision = np.average(truth[chosen], weights=weights[chosen])
        recall = np.average(chosen[truth], weights=weights[truth])
        assert roc["false_positive_rate"] == pytest.approx(
            np.average(chosen[~truth], weights=weights[~truth])
        )
        assert [roc["true_positive_rate"], precise["recall"], lift["recall"]] == pytest.approx([recall] * 3)
        assert [precise["precision"], lift["lift"]] == pytest.approx([precision, precision / share])
        assert lift["share"] == pytest.approx(np.average(chosen, weights=weights))
    area = sk.auc(column(curves["roc"], "false_positive_rate"), column(curves["roc"], "true_positive_rate"))
    assert area == pytest.approx(sk.roc_auc_score(truth, scores, sample_weight=weights), abs=0.001)

    groups = curves["calibration"]
    rows, predicted = column(groups, "rows"), column(groups, "predicted")
    assert predicted == sorted(predicted)
    assert np.average(predicted, weights=rows) == pytest.approx(np.average(scores, weights=weights))
    assert np.average(column(groups, "observed"), weights=rows) == pytest.approx(share)


@pytest.mark.parametrize("classes", [2, 100])
def test_the_curves_of_a_large_tree_stay_small(classes):
    table = sample(6000, classes)
    learner = Learner(table, "gain_ratio", {"pruning": "none", "threshold_penalty": False, "shrinkage": 20})
    stored = stored_counts(table, learner, Validation(folds=2))
    curves = draw_curves(stored, table.classes[-1])

    assert len(orjson.dumps(stored)) < 150_000
    assert 10 < len(curves["lift"]) <= MAX_POINTS
    assert len(curves["calibration"]) <= CALIBRATION_POINTS
    assert curves["lift"][-1] | {"threshold": 0} == {"threshold": 0, "share": 1, "recall": 1, "lift": 1}


def test_a_class_that_the_test_dataset_lacks_has_no_recall():
    train, test = (
        make_table({"x": [1, 1, 2, 2], "y": list("aabb")}),
        make_table({"x": [1, 2], "y": list("ac")}),
    )
    curves = new_curves(train)
    evaluate_tree(Learner(train, "gain_ratio", {}).fit(), train, test, 0, curves)

    assert column(draw_curves(curves.write(), "a")["precision_recall"], "precision") == [1, 0.5]
    assert column(draw_curves(curves.write(), "b")["precision_recall"], "recall") == [None, None]


@pytest.mark.parametrize(("name", "code"), [(None, "class_needed"), ("c009", "unknown_class")])
def test_a_refusal_lists_the_classes(name, code):
    table = sample(60, classes=3)
    stored = stored_counts(table, Learner(table, "gain_ratio", {}), Validation(folds=2))

    with pytest.raises(Refusal, match="'c000', 'c001' and 'c002'") as refusal:
        draw_curves(stored, name)
    assert refusal.value.code == code
