"""Runs and experiments on a numeric target."""

import pytest

WAIT = {"Prefer": "wait=120"}
PRICES = "area,town,price\n" + "".join(
    f"{30 + row // 4},{'ab'[row % 2]},{1000 * row + 9000 * (row % 2) + row * 37 % 11 * 100}\n"
    for row in range(80)
)


@pytest.fixture
def prices(upload):
    return upload(PRICES, task="regression")


def test_a_default_run_has_the_metrics_and_curves_of_regression(client, prices, workers):
    run = client.post("/v1/runs", json={"dataset_id": prices["id"]}, headers=WAIT).json

    assert run["metrics"]["r2"] > 0.9
    assert client.get(f"/v1/runs/{run['id']}/curves").json["task"] == "regression"
    assert [tree["task"] for tree in client.get("/v1/trees").json["items"]] == ["regression"]


def test_an_experiment_takes_the_criteria_of_its_task_and_its_runs_sort_by_its_metrics(
    client, prices, workers
):
    experiment = client.post("/v1/experiments", json={"dataset_ids": [prices["id"]]}, headers=WAIT).json

    offered = client.get("/v1/criteria?task=regression").json["items"]
    assert experiment["criteria"] == [criterion["name"] for criterion in offered]
    assert client.get(f"/v1/experiments/{experiment['id']}/comparison").json["metric"] == "r2"
    errors = [run["metrics"]["rmse"] for run in client.get("/v1/runs?sort=rmse").json["items"]]
    assert (len(errors), errors) == (3, sorted(errors))
    assert client.get("/v1/runs?sort=accuracy").json["items"] == []


def test_what_belongs_to_the_other_task_is_refused(client, prices, upload):
    quantity, classes = prices["id"], upload()["id"]
    for kind, body in [
        ("runs", {"dataset_id": quantity, "criterion": "gini"}),
        ("runs", {"dataset_id": classes, "criterion": "variance"}),
        ("runs", {"dataset_id": quantity, "options": {"costs": {"yes": 2}}}),
        ("experiments", {"dataset_ids": [quantity], "grid": {"subtree_raising": [False, True]}}),
        ("experiments", {"dataset_ids": [quantity, classes], "criteria": ["auto"]}),
    ]:
        assert client.post(f"/v1/{kind}", json=body).json["code"] == "wrong_task", body
