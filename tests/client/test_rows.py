"""Frames, records and files on their way in, and predictions on their way out."""

import datetime
import gzip
import io
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_index_equal, assert_series_equal

from gaintree.sklearn import TreeClassifier
from gaintree_client import Client, GaintreeError
from gaintree_client.rows import pandas_frame
from tests.support.tables import TENNIS

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::gaintree_client.GaintreeWarning")]

PLAIN = {"criterion": "gain_ratio", "validation": None}


@pytest.fixture(params=["with pyarrow", "without pyarrow"])
def either_way(request, monkeypatch):
    """test_install.py has an environment that really lacks pyarrow."""
    if request.param == "without pyarrow":
        monkeypatch.setattr(pandas_frame, "find_spec", lambda name: None)


def typed_frame():
    numbers = np.arange(24)
    columns = {
        "float": numbers / 7,
        "float32": (numbers / 10).astype("float32"),
        "nullable": pd.array([None, *numbers[1:]], dtype="Int64"),
        "codes": pd.Categorical(numbers % 3),
        "zip": [f"1000{number % 4}" for number in numbers],
        "flag": numbers % 2 == 0,
        "maybe": pd.array([None, *(numbers[1:] % 3 == 0)], dtype="boolean"),
        "country": ["NA", "a,b", 'say "hi"', "two\nlines", "ü", None] * 4,
        "day": pd.date_range("2024-01-01", periods=24),
        "moment": pd.date_range("2024-01-01", periods=24, freq="90min", tz="Europe/Paris"),
        "took": pd.to_timedelta(numbers, unit="m"),
        "band": pd.cut(numbers, [-1, 10, 30]),
        "month": pd.period_range("2024-01", periods=24, freq="Q"),
        "start": pd.Categorical(pd.to_datetime(["2024-01-01", "2025-01-01"] * 12)),
        "mixed": pd.array([1, "one", 2.5] * 8, dtype=object),
        "sparse": pd.arrays.SparseArray(numbers % 2),
        7: numbers,
        "y": numbers % 2,
    }
    return pd.DataFrame(columns, index=pd.Index(numbers * 10, name="id"))


def types_of(dataset):
    return {column["name"]: column["type"] for column in dataset.columns}


def test_a_pandas_frame_keeps_its_types_with_pyarrow_or_without(client, monkeypatch):
    frame = typed_frame()
    with_arrow = client.upload(frame)
    monkeypatch.setattr(pandas_frame, "find_spec", lambda name: None)
    without = client.upload(frame)

    numeric = dict.fromkeys(["float", "float32", "nullable", "took", "sparse", "7"], "numeric")
    expected = dict.fromkeys(map(str, frame), "categorical") | numeric | {"day": "date", "moment": "date"}
    assert types_of(with_arrow) == types_of(without) == expected
    assert list(with_arrow.records()) == list(without.records())
    assert (with_arrow.reading["format"], without.reading["format"]) == ("parquet", "csv")
    assert (with_arrow.fingerprint, with_arrow.target) == (without.fingerprint, "y")
    assert frame.equals(typed_frame())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["band", "month", "start", "moment", "took", "float32", "codes", "zip", 7])
def test_an_estimators_tree_predicts_the_same_in_the_service(client, name):
    rows = pd.concat([typed_frame()[[name]]] * 2)
    labels = (rows[name] == rows[name].iloc[-1]).map({False: " <=50K", True: " >50K"})
    model = TreeClassifier("gini", pruning="none", threshold_penalty=False).fit(rows, labels)
    served = client.import_tree(model.document()).predict(rows).filter(like="probability")
    assert model.get_n_leaves() > 1
    assert served.to_numpy() == pytest.approx(model.predict_proba(rows))


def test_no_tree_learns_from_an_index(client, customers):
    frame = customers().set_index(["churn", "plan"]).assign(left=customers()["churn"].to_numpy())
    assert list(types_of(client.upload(frame))) == ["calls", "minutes", "left"]


def test_columns_may_be_named_by_numbers_or_tuples(client, customers):
    frame = customers().set_axis(range(4), axis=1)
    tree = client.build(client.upload(frame, target=3), "gini", ignore=0, group_by=1, folds=2)
    assert (tree.target, tree.run.validation["group_by"], len(tree.predict(frame))) == ("3", "1", 600)
    nested = pd.concat({"a": customers()}, axis=1)
    assert client.upload(nested, target=("a", "plan")).target == "('a', 'plan')"


def test_a_polars_frame_keeps_its_types(client):
    frame = pl.DataFrame(
        {
            "^a.*$": [1.5, None, 3.0, 4.0],
            "zip": ["10001", "10002", None, "10001"],
            "size": pl.Series(["1", "2", "2", "1"], dtype=pl.Enum(["1", "2"])),
            "day": [datetime.date(2024, 1, day) for day in range(1, 5)],
            "y": [True, False, True, False],
        }
    )
    expected = ["numeric", "categorical", "categorical", "date", "categorical"]
    assert list(types_of(client.upload(frame.lazy())).values()) == expected
    assert types_of(client.upload(frame, numeric="zip"))["zip"] == "numeric"


def test_text_that_a_csv_reader_left_unread_is_read_by_the_service(client, either_way):
    frame = pd.DataFrame({"day": ["2024-01-01", "2024-01-02"], "price": ["$5", "$7"], "paid": ["1.5", " "]})
    types = types_of(client.upload(frame.assign(y=["a", "b"])))
    assert types == {"day": "date", "price": "numeric", "paid": "numeric", "y": "categorical"}
    assert client.upload(frame.assign(y=["1", "2"]), task="regression").task == "regression"


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([0, 1], dtype="int8"),
        pd.Series([False, True]),
        pd.Series([-1.0, 1.0]),
        pd.Series(["0", "1"]),
        pd.Series([" <=50K", " >50K"]),
        pd.Series(["=SUM(A1)", "NA"]),
        pd.Series([True, False], dtype="boolean"),
        pd.Series([3, 5], dtype=pd.CategoricalDtype([5, 4, 3], ordered=True)),
    ],
    ids=lambda labels: f"{labels.dtype} {labels[0]}",
)
def test_the_class_is_what_the_target_was(client, either_way, labels):
    frame = pd.DataFrame({"x": range(8), "y": labels.repeat(4).array}, index=list("hgfeddba"))
    tree = client.build(client.upload(frame), **PLAIN)
    assert_series_equal(tree.predict(frame)["class"], frame["y"], check_names=False)
    assert_series_equal(client.tree(tree.id).predict(frame)["class"], frame["y"], check_names=False)
    assert tree.predict({"x": 7})["class"] == labels[1]


@pytest.mark.parametrize(
    "labels",
    [
        pl.Series([0, 1], dtype=pl.UInt8),
        pl.Series([False, True]),
        pl.Series(["1", "@"], dtype=pl.Enum(["@", "1"])),
    ],
)
def test_the_class_is_what_a_polars_target_was(client, labels):
    frame = pl.DataFrame({"x": range(8), "y": labels.gather([0] * 4 + [1] * 4)})
    tree = client.build(client.upload(frame), **PLAIN)
    predicted = tree.predict(frame)["class"]
    assert (predicted.dtype, predicted.to_list()) == (labels.dtype, frame["y"].to_list())
    assert tree.predict(pd.DataFrame({"x": range(8)}))["class"].tolist() == frame["y"].to_list()


@pytest.mark.parametrize(
    ("spelt", "values"),
    [("0 1", [0, 1]), ("False True", [False, True]), ("0.5 2", [0.5, 2.0]), ("01 1", ["01", "1"])],
)
def test_the_class_of_a_file_is_what_its_spelling_shows(client, spelt, values):
    low, high = spelt.split()
    tree = client.build(client.upload(f"x,y\n1,{low}\n2,{low}\n3,{high}\n4,{high}\n".encode()), **PLAIN)
    predicted = tree.predict(pd.DataFrame({"x": [1, 4]}))["class"].tolist()
    assert [(type(value), value) for value in predicted] == [(type(value), value) for value in values]


def test_predictions_are_the_services_own_on_the_same_index(client, service, customers, either_way):
    tree = client.build(client.upload(customers()), validation=None)
    new = customers(50, seed=1).drop(columns="churn")
    new.index = pd.MultiIndex.from_arrays([new["plan"], range(50)], names=["plan", None])
    new.iloc[0, 0], new.iloc[1, 2] = "family", np.nan
    new.iloc[0, 1] = 0
    rows = new.astype(object).where(new.notna(), None).to_dict("records")
    own = service.client.post(f"/v1/trees/{tree.id}/predictions", json=rows).json()["predictions"]

    predicted = tree.predict(new)
    assert_index_equal(predicted.index, new.index)
    assert list(predicted) == ["class", "probability_no", "probability_yes", "unseen"]
    assert predicted["class"].tolist() == [each["class"] for each in own]
    assert predicted["probability_yes"].tolist() == [each["probabilities"]["yes"] for each in own]
    assert predicted["unseen"].dropna().tolist() == ["plan"]
    assert tree.predict(new.to_dict("records")) == own
    assert tree.predict(new.iloc[1]) == own[1]
    assert (
        tree.predict(pl.DataFrame(rows))["probability_yes"].to_list() == predicted["probability_yes"].tolist()
    )


def test_every_row_gets_a_prediction_even_if_it_is_blank_or_like_a_total(client, either_way):
    training = pd.DataFrame({"shop": ["a", "b"] * 4, "x": range(8), "y": [0] * 4 + [1] * 4})
    tree = client.build(client.upload(training), **PLAIN)
    new = pd.DataFrame({"shop": ["a", None, "b", "Total"], "x": [1, None, 6, 7]})
    assert tree.predict(new)["probability_1"].tolist() == [0, 0.5, 1, 1]
    assert tree.predict(new[["x"]])["probability_1"].tolist() == [0, 0.5, 1, 1]

    nothing = tree.predict(new.head(0))
    assert (len(nothing), nothing.dtypes.to_dict()) == (0, tree.predict(new).dtypes.to_dict())
    assert tree.predict(pl.DataFrame({"x": [1]}).head(0)).shape == (0, 4)
    assert tree.predict([]) == []


def test_a_regression_tree_gives_a_value_between_two_bounds(client, customers, either_way):
    frame = customers().assign(bill=lambda frame: frame["minutes"] / 3 + frame["calls"])
    tree = client.build(client.upload(frame, task="regression"), "variance", validation=None)
    predicted = tree.predict(frame.tail(100))
    assert_index_equal(predicted.index, frame.index[-100:])
    assert predicted["value"].between(predicted["lower"], predicted["upper"]).all()
    assert predicted["value"].corr(frame["bill"]) > 0.95
    last = predicted[["value", "lower", "upper"]].iloc[-1].to_dict()
    assert last.items() <= tree.predict(frame.iloc[-1].to_dict()).items()
    assert last.items() <= tree.predict(pl.from_pandas(frame)).row(-1, named=True).items()


def test_a_file_may_be_a_path_bytes_or_open(client, tmp_path):
    path = tmp_path / 'теннис "1".csv.gz'
    path.write_bytes(gzip.compress(TENNIS))
    records = pd.read_csv(path).to_dict("records")
    forms = [path, str(path), TENNIS, io.BytesIO(TENNIS), io.StringIO(TENNIS.decode()), iter(records)]
    datasets = [client.upload(form, target="play") for form in forms]
    assert len({dataset.fingerprint for dataset in datasets}) == 1
    assert datasets[0].name == 'теннис "1"'
    predicted = client.build(datasets[0], **PLAIN).predict(path, keep="play", explain=True)
    assert all(each["class"] == each["kept"]["play"] and each["explanation"] for each in predicted)


def test_a_large_frame_is_not_held_in_memory_a_second_time(service, keys):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(1_000_000, 8)))
    tracemalloc.start()
    with Client(service.url, keys["api_keys"]) as client, pytest.raises(GaintreeError, match="not_found"):
        client.predict("@nothing", frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frame.memory_usage().sum() / 2


def test_rows_that_cannot_be_sent_are_explained(client, customers):
    with pytest.raises(TypeError, match="a list of dicts, a path or an open file, which this ndarray is not"):
        client.upload(np.zeros((3, 2)))
    with pytest.raises(ValueError, match="two columns named 'plan'"):
        client.upload(customers()[["plan", "plan", "churn"]])
    with pytest.raises(TypeError, match=r"not a DataFrame\. client\.upload"):
        client.build(customers())
    with pytest.raises(TypeError, match=r"not 'rows\.csv'\. client\.upload"):
        client.build("rows.csv")
    with pytest.raises(TypeError, match="target takes the name of one column of the rows, not a Series"):
        client.upload(customers(), target=customers()["churn"])
    with pytest.raises(TypeError, match="keep and explain are for records and files"):
        client.predict("@any", customers(), explain=True)


def test_integers_too_long_for_a_file_travel_as_text(client):
    frame = pd.DataFrame({"account": [10**24 + row % 2 for row in range(8)], "y": ["a", "b"] * 4})
    assert client.build(client.upload(frame), **PLAIN).predict(frame)["class"].tolist() == ["a", "b"] * 4
