"""Predictions and gain tables for a numeric target."""

import csv

import numpy as np
import pytest

PRICES = {"flat": [10, 12, 14, 16] * 5, "house": [100, 104, 108, 112] * 5}
TABLE = "kind,value\n" + "".join(f"{kind},{price}\n" for kind in PRICES for price in PRICES[kind])
ROWS = {"rows": [{"kind": kind, "value": 1} for kind in ("flat", "house", None, "boat")]}


@pytest.fixture
def run(build, upload):
    options = {"shrinkage": 0, "subtree_raising": False}
    return build(upload(TABLE, task="regression"), criterion="variance", options=options)


def test_a_prediction_has_a_value_and_an_interval_in_json_and_csv(client, run):
    url = f"/v1/trees/{run['tree_id']}/predictions"
    answers = client.post(f"{url}?explain=true", json=ROWS).json["predictions"]
    assert [each["value"] for each in answers] == pytest.approx([13, 106, 59.5, 59.5])
    assert all(each["interval"][0] < each["value"] < each["interval"][1] for each in answers)
    assert [each.get("unseen") for each in answers] == [None, None, None, ["kind"]]
    blended = [(path["weight"], path["value"]) for path in answers[2]["explanation"]["paths"]]
    assert blended == [(0.5, 13), (0.5, 106)]

    header, *lines = csv.reader(client.post(f"{url}.csv?keep=value", json=ROWS).text.splitlines())
    assert header == ["kept_value", "value", "lower", "upper", "unseen"]
    in_csv = [[float(cell) for cell in line[1:4]] for line in lines]
    assert in_csv == [[each["value"], *each["interval"]] for each in answers]


def test_gain_tables_give_variances_and_a_node_its_reasons(client, run):
    gains = client.get(f"/v1/datasets/{run['dataset_id']}/gains").json
    (kind,) = gains["attributes"]
    assert gains["variance"] == pytest.approx(np.var([*PRICES.values()]))
    assert [(each["mean"], each["variance"]) for each in kind["branches"]] == [(13, 5), (106, 20)]
    assert kind["scores"]["variance"] == pytest.approx(46.5**2)

    root, leaf = (client.get(f"/v1/trees/{run['tree_id']}/nodes/{node}/gains").json for node in (0, 1))
    assert root["attributes"][0]["decision"]["outcome"] == "won"
    assert (leaf["mean"], leaf["attributes"][0]["decision"]["outcome"]) == (13, "one_value")
