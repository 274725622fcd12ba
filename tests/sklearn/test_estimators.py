"""The estimators keep scikit-learn's conventions, and take frames as they are."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from gaintree.sklearn import TreeClassifier, TreeRegressor

pytestmark = pytest.mark.filterwarnings(r"ignore:.*\((single_leaf|probable_leak)\)")


@pytest.fixture(scope="module")
def frame():
    random, rows = np.random.default_rng(0), 600
    frame = pd.DataFrame(
        {
            "plan": pd.Categorical(random.choice([10, 20, 30], rows)),
            "town": random.choice(np.array(["Ayr", "Ely", "Rye", None]), rows),
            "minutes": np.where(random.random(rows) < 0.1, np.nan, random.random(rows)).astype("float32"),
            "calls": pd.array(random.choice([1, 2, 3, None], rows), "Int64"),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(300, size=rows), "D"),
            "paperless": random.random(rows) < 0.5,
        }
    )
    signal = (
        4 * (frame.plan == 20) + 3 * frame.town.isna() + 2 * (frame.joined > "2024-06-01") + frame.paperless
    )
    return frame.assign(bill=signal + (frame.minutes > 0.5))


def inputs(frame):
    return frame.drop(columns="bill")


@pytest.mark.slow
@pytest.mark.parametrize("estimator", [TreeClassifier(), TreeRegressor()], ids=repr)
def test_every_check_of_scikit_learn_passes(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 50
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


@pytest.mark.parametrize("convert", [lambda frame: frame, pl.from_pandas], ids=["pandas", "polars"])
def test_a_frame_is_taken_as_it_is(frame, convert):
    model = TreeRegressor().fit(convert(inputs(frame)), frame.bill)
    types = {each["name"]: each["type"] for each in model.document()["attributes"]}
    assert [types[name] for name in ("town", "minutes", "calls", "joined", "paperless")] == [
        *("categorical", "numeric", "numeric", "date", "categorical")
    ]
    assert model.score(convert(inputs(frame)), frame.bill) > 0.99
    lower, upper = model.predict_interval(convert(inputs(frame))).T
    assert np.mean((lower <= frame.bill) & (frame.bill <= upper)) > 0.85
    assert model.feature_importances_.argmax() == 0
    assert model.document()["target"] == "bill"


def test_numbered_categories_stay_categories(frame):
    model = TreeClassifier("gain_ratio").fit(frame[["plan"]], frame.plan == 20)
    assert model.document()["attributes"][0]["categories"] == ["10", "20", "30"]
    assert model.predict(pd.DataFrame({"plan": [20.0, 30.0]})).tolist() == [True, False]


def test_an_array_of_objects_keeps_its_numbers_and_its_words():
    rows = [[size, colour] for size in range(20) for colour in ("red", "blue", None)]
    labels = [int(size > 9 and colour == "red") for size, colour in rows]
    model = TreeClassifier(min_cases=1).fit(rows, labels)
    assert [each["type"] for each in model.document()["attributes"]] == ["numeric", "categorical"]
    assert model.predict([[15, "red"], [15, "blue"], [3, "red"]]).tolist() == [1, 0, 0]


def test_classes_keep_their_type_and_order():
    cells, labels = np.repeat([[0.0], [1], [2]], 20, axis=0), np.repeat([10, 9, -1], 20)
    model = TreeClassifier("gain_ratio").fit(cells, labels)
    assert model.classes_.tolist() == [-1, 9, 10]
    assert model.predict([[0], [1], [2]]).tolist() == [10, 9, -1]
    assert model.predict_proba([[0], [1], [2]]).tolist() == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([False, True], dtype="boolean"),
        pd.Series([False, True], dtype="category"),
        pd.Series([0, 1], dtype="Int64"),
        pd.Series([" <=50K", " >50K"]),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_classes_come_back_as_the_target_held_them_even_from_a_pickle(labels):
    classes = labels.tolist()
    model = TreeClassifier("gini", costs={classes[1]: 2}).fit(np.arange(8)[:, None], labels.repeat(4))
    predicted = pickle.loads(pickle.dumps(model)).predict([[0], [7]]).tolist()
    assert [(type(each), each) for each in predicted] == [(type(each), each) for each in classes]
    assert "precision" in model.export("rules", class_=classes[1])


@pytest.mark.parametrize(
    ("names", "labels", "message"),
    [
        (["a", "a "], ["no", "yes"], "X has two columns named 'a'"),
        (["a", "b"], ["no", "no "], "y has two classes named 'no'"),
        (["a", "b"], ["no", " "], "y has blank values"),
        (["a", "b"], ["no", None], "y has missing values"),
    ],
)
def test_names_that_a_document_cannot_hold_are_refused(names, labels, message):
    with pytest.raises(ValueError, match=message):
        TreeClassifier().fit(pd.DataFrame(np.eye(2), columns=names), pd.Series(labels))


def test_an_export_takes_a_depth_and_names_the_formats(frame):
    model = TreeRegressor("variance").fit(inputs(frame), frame.bill)
    assert len(model.export(max_depth=1)) < len(model.export()) / 4
    with pytest.raises(ValueError, match=r"no format 'png'\. Use one of: text"):
        model.export("png")


def test_a_fit_warns_of_a_column_that_it_left_out():
    rows = pd.DataFrame({"id": range(200), "x": [0, 1] * 100})
    with pytest.warns(UserWarning, match=r"\(ids_left_out\)") as caught:
        TreeClassifier().fit(rows, rows["id"] < 100)
    [warning] = [each for each in caught if "left out 'id'" in str(each.message)]
    assert warning.filename == __file__


def test_costs_name_classes_as_the_target_holds_them():
    cells, labels = np.zeros((50, 1)), np.arange(50) < 10
    assert TreeClassifier().fit(cells, labels).predict([[0]]).tolist() == [False]
    assert TreeClassifier(costs={True: 10}).fit(cells, labels).predict([[0]]).tolist() == [True]


def test_a_weight_counts_as_so_many_rows():
    cells, targets, weights = np.arange(8.0)[:, None], np.arange(8.0) ** 2, [3, 0, 1, 2, 5, 1, 1, 4]
    weighted = TreeRegressor("variance").fit(cells, targets, sample_weight=weights)
    repeated = TreeRegressor("variance").fit(cells.repeat(weights, axis=0), targets.repeat(weights))
    assert weighted.get_n_leaves() > 2
    assert weighted.predict(cells) == pytest.approx(repeated.predict(cells))


def test_a_search_over_a_pipeline_pickles_and_predicts_the_same(frame):
    scaling = make_column_transformer((StandardScaler(), ["minutes"]), remainder="passthrough")
    pipeline = make_pipeline(scaling.set_output(transform="pandas"), TreeClassifier("gain_ratio"))
    search = GridSearchCV(pipeline, {"treeclassifier__max_depth": np.array([1, 6])}, cv=3)
    search.fit(inputs(frame), frame.bill > 5)
    assert search.best_params_ == {"treeclassifier__max_depth": 6}
    copy = pickle.loads(pickle.dumps(search))
    assert np.array_equal(copy.predict_proba(inputs(frame)), search.predict_proba(inputs(frame)))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (TreeClassifier("variance"), "criterion for regression"),
        (TreeClassifier("entropy"), "no criterion named 'entropy'"),
        (TreeRegressor(costs={1: 2}), "option for classification"),
        (TreeRegressor(pruning="hard"), "pruning must be one of"),
        (TreeRegressor(max_depth=2.5), "max_depth takes a whole number"),
        (TreeClassifier(class_weights={1: -1}), "class_weights takes a number above 0"),
        (TreeClassifier(ignore=["age"]), "not a column"),
    ],
)
def test_a_parameter_that_cannot_be_followed_is_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit([[0], [1]], [0, 1])


def test_infinity_is_refused_by_its_column():
    with pytest.raises(ValueError, match="'ratio' holds infinity"):
        TreeRegressor().fit(pd.DataFrame({"ratio": [1, np.inf]}), [0, 1])


@pytest.mark.slow
def test_importing_and_fitting_change_no_setting_and_load_no_server():
    program = """
import gc, logging, os, sys
import numba, numpy, polars, sklearn.tree

def settings():
    numba_settings = {name: value for name, value in vars(numba.config).items() if name.isupper()}
    return dict(os.environ), numba_settings, numpy.geterr(), gc.get_threshold(), logging.root.handlers[:]

before = settings()
from gaintree.sklearn import TreeClassifier
TreeClassifier().fit([[0], [1]], [0, 1])
assert settings() == before
print(sorted({"flask", "sqlalchemy", "dbos"} & set(sys.modules)))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "[]\n", result.stderr
