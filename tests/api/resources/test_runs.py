import time
from dataclasses import fields
from importlib.metadata import version

import pytest

from gaintree import learn
from gaintree.api.schemas.options import OptionsSchema
from gaintree.api.schemas.runs import ValidationSchema
from gaintree.evaluate import Validation
from gaintree.learn import Options


def test_a_request_may_set_every_option_of_the_learner_and_of_validation():
    assert set(OptionsSchema().fields) == {field.name for field in fields(Options)}
    assert set(ValidationSchema().fields) == {field.name for field in fields(Validation)}


@pytest.fixture
def queue(idle_client, upload):
    dataset_id = upload(via=idle_client)["id"]

    def queue(headers=None, **body):
        return idle_client.post("/v1/runs", json={"dataset_id": dataset_id, **body}, headers=headers)

    return queue


def test_a_queued_run_shows_every_default(queue, idle_client):
    answer = queue(criterion="gain_ratio")
    run = answer.json
    assert (answer.status_code, run["status"], run["progress"]) == (202, "queued", 0)
    assert (run["criterion"], run["validation"]) == ("gain_ratio", {"folds": 10, "repeats": 1, "seed": 0})
    assert run["options"].items() >= {"min_cases": 2, "pruning": "error_based", "confidence": 0.25}.items()
    assert (run["tree_id"], run["metrics"], run["error"], run["tags"]) == (None, None, None, {})
    assert run["created_at"].endswith("Z")
    assert idle_client.get(answer.location).json == run


def test_auto_is_the_default_and_keeps_open_the_options_that_were_not_given(queue):
    run = queue(options={"max_depth": 3}).json
    assert (run["criterion"], run["options"]) == ("auto", {"max_depth": 3})


@pytest.mark.parametrize("costs", [10, {"yes": -1}, {"yes": "high"}, {"yes": {"no": [1]}}, {"maybe": 2}])
def test_bad_costs_are_refused(queue, costs):
    answer = queue(options={"costs": costs})
    assert (answer.status_code, answer.json["option"]) == (422, "costs")


def test_a_tree_shows_its_probabilities_and_the_class_that_costs_choose(build, client):
    run = build(criterion="auto", options={"costs": {"no": {"yes": 50}}})
    nodes = client.get(f"/v1/trees/{run['tree_id']}").json["nodes"]
    row = {"outlook": "overcast", "humidity": 65, "wind": "no"}
    (answer,) = client.post(f"/v1/trees/{run['tree_id']}/predictions", json={"rows": [row]}).json[
        "predictions"
    ]
    assert (nodes[1]["counts"], nodes[1]["class"], answer["class"]) == ([0, 4], "no", "no")
    assert list(answer["probabilities"].values()) == nodes[1]["probabilities"]


def test_the_column_that_groups_folds_is_never_tested(queue):
    assert queue(validation={"group_by": "outlook", "folds": 3}).json["options"]["ignore"] == ["outlook"]


@pytest.mark.parametrize(
    ("body", "option"),
    [
        ({"criterion": "entropy"}, "criterion"),
        ({"options": {"min_cases": 0}}, "min_cases"),
        ({"options": {"max_depth": 1.5}}, "max_depth"),
        ({"options": {"confidence": 0.6}}, "confidence"),
        ({"options": {"pruning": "some"}}, "pruning"),
        ({"options": {"ignore": ["outlok"]}}, "ignore"),
        ({"options": {"ignore": "outlook"}}, "ignore"),
        ({"options": {"weight_column": "outlook"}}, "weight_column"),
        ({"options": {"class_weights": "equal"}}, "class_weights"),
        ({"options": {"class_weights": {"yes": -1}}}, "class_weights"),
        ({"options": {"class_weights": {"maybe": 2}}}, "class_weights"),
        ({"validation": {"folds": 1}}, "folds"),
        ({"validation": {"folds": 5, "holdout": 0.2}}, "folds"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_stored(queue, idle_client, body, option):
    answer = queue(**body)
    assert (answer.status_code, answer.json["option"]) == (422, option)
    assert idle_client.get("/v1/runs").json["items"] == []


def test_a_broken_plugin_is_reported_and_refused(queue, idle_client, monkeypatch):
    monkeypatch.setattr(learn, "broken_plugins", lambda: {"mine": "ImportError"})
    criteria = idle_client.get("/v1/criteria").json
    assert criteria["broken"] == [{"name": "mine", "reason": "ImportError"}]
    assert "gain_ratio" in [each["name"] for each in criteria["items"] if each["formula"]]
    assert queue(criterion="mine").json["code"] == "broken_plugin"


def test_erased_rows_cannot_be_built_from(queue, idle_client):
    run = queue().json
    idle_client.post(f"/v1/runs/{run['id']}/cancel")
    idle_client.delete(f"/v1/datasets/{run['dataset_id']}/rows")
    assert queue().status_code == 409


def test_waiting_ends_when_the_time_is_up(queue):
    started = time.monotonic()
    assert queue(headers={"Prefer": "respond-async, wait=0.2"}).status_code == 202
    assert time.monotonic() - started >= 0.2


def test_a_full_queue_says_when_to_come_back(make_client, unserved_url, upload):
    client = make_client(database_url=unserved_url, max_queued_runs=1)
    body = {"dataset_id": upload(via=client)["id"]}
    first, second = client.post("/v1/runs", json=body), client.post("/v1/runs", json=body)
    assert (first.status_code, second.status_code, second.json["code"]) == (202, 429, "queue_full")
    assert int(second.headers["Retry-After"]) > 0


def test_a_queued_run_can_be_cancelled(queue, idle_client):
    url = queue().location
    assert idle_client.post(f"{url}/cancel").json["status"] == "cancelled"
    assert idle_client.get(url, headers={"Prefer": "wait=600"}).json["status"] == "cancelled"


def test_an_ended_run_stays_as_it_is(client, build):
    run = build()
    assert client.post(f"/v1/runs/{run['id']}/cancel").json == run


def test_waiting_gives_the_ended_run_with_its_held_out_metrics(client, upload, workers):
    answer = client.post("/v1/runs", json={"dataset_id": upload()["id"]}, headers={"Prefer": "wait=120"})
    run = answer.json
    assert (answer.status_code, run["status"], run["progress"]) == (201, "succeeded", 1)
    assert sum(fold["test_rows"] for fold in run["metrics"]["folds"]) == 14
    assert run["timing"]["build_seconds"] > 0
    assert client.get("/v1/runs").json["items"][0]["metrics"]["accuracy"] == run["metrics"]["accuracy"]


def test_runs_and_trees_are_found_by_what_they_were_built_from(client, upload, build):
    tennis, signals = upload(), upload("signals")
    runs = [build(tennis, tags=["a"]), build(tennis, criterion="gini", name="g"), build(signals, tags=["a"])]
    expected = {
        f"dataset_id={tennis['id']}": [1, 0],
        "criterion=gini": [1],
        "name=g": [1],
        "tag=a&status=succeeded": [2, 0],
        f"tag=a&dataset_id={signals['id']}": [2],
        "status=failed": [],
        "experiment_id=none": [],
    }
    for query, indices in expected.items():
        for kind, key in [("runs", "id"), ("trees", "tree_id")]:
            found = client.get(f"/v1/{kind}?{query}").json["items"]
            assert [item["id"] for item in found] == [runs[index][key] for index in indices], (kind, query)


def test_runs_are_sorted_by_a_metric_across_pages_and_ties(client, upload, build):
    dataset = upload()
    build(dataset)
    runs = [build(dataset, validation={}, options={"max_depth": depth}) for depth in (1, 0, 3, 0, 0)]
    ascending = [run["id"] for run in sorted(runs, key=lambda run: run["metrics"]["leaves"])]
    for sort, expected in [("leaves", ascending), ("-leaves", ascending[::-1])]:
        url, found = f"/v1/runs?sort={sort}&limit=2&status=succeeded&dataset_id={dataset['id']}", []
        while url:
            page = client.get(url).json
            url, found = page["next"], found + [run["id"] for run in page["items"]]
        assert found == expected


def test_a_run_and_its_tree_say_what_built_them(build, client):
    run = build()

    assert run["built_with"] == {"gaintree": version("gaintree")}
    assert client.get(f"/v1/trees/{run['tree_id']}").json["built_with"] == run["built_with"]


def test_a_retry_finds_its_run_though_the_rows_have_been_erased_since(idle_client, upload):
    dataset_id = upload(via=idle_client)["id"]
    request = {"json": {"dataset_id": dataset_id}, "headers": {"Idempotency-Key": "once"}}
    first = idle_client.post("/v1/runs", **request).json
    assert idle_client.delete(f"/v1/datasets/{dataset_id}/rows?cascade=true").status_code == 204

    assert idle_client.post("/v1/runs", **request).json["id"] == first["id"]
