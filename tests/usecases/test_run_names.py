import io

import pytest

from gaintree.errors import Refusal
from gaintree.table import ReadOptions
from gaintree.usecases import datasets
from gaintree.usecases.jobs.run_names import with_clean_names
from gaintree.usecases.jobs.run_spec import plan_run

COMPOSED, COMBINING = "caf\u00e9", "cafe\u0301"


def test_a_run_finds_names_however_they_are_typed(backend):
    text = f"{COMBINING},shop,kg,drink\na,n,1,{COMBINING}\nb,s,2,tea\n"
    dataset = datasets.upload(backend, io.BytesIO(text.encode()), ReadOptions(header=True))
    options = {"ignore": [COMBINING], "weight_column": " kg", "class_weights": {COMBINING: 2}}
    with backend.write() as session:
        run = plan_run(session, dataset["id"], "gini", options, {"group_by": "shop "})
    assert run.options["ignore"] == [COMPOSED, "shop"]
    assert run.options["weight_column"] == "kg"
    assert run.options["class_weights"] == {COMPOSED: 2}
    assert run.validation["group_by"] == "shop"


def test_names_are_cleaned_at_any_depth_and_nothing_else_is():
    given = {"costs": {COMBINING: {COMBINING: 0, "tea ": 3}}, "weight_column": None, "test_dataset_id": " x"}
    assert with_clean_names(given) == given | {"costs": {COMPOSED: {COMPOSED: 0, "tea": 3}}}


def test_two_spellings_of_one_class_are_refused():
    with pytest.raises(Refusal, match="twice") as raised:
        with_clean_names({"class_weights": {COMPOSED: 1, COMBINING: 2}})
    assert raised.value.place == {"option": "class_weights"}


def test_a_class_is_found_as_in_a_test_dataset():
    options = {"costs": {"yes": {"0.0": 5}}, "class_weights": "balanced"}
    found = with_clean_names(options, ["Yes", "0", "Balanced"])
    assert found == {"costs": {"Yes": {"0": 5}}, "class_weights": "balanced"}
