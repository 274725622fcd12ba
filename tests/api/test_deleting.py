"""What a deletion takes along, and what it must leave."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.tables import TENNIS

HELD_OUT = TENNIS.decode().rsplit("\n", 3)[0]
WAIT = {"Prefer": "wait=120"}


def name(client, tree_id, *aliases):
    for alias in aliases:
        assert client.put(f"/v1/aliases/{alias}", json={"tree_id": tree_id}).status_code == 201


def at_once(client, *requests):
    """The answers to requests that start together, each a function of a client."""
    barrier = Barrier(len(requests))

    def send(request):
        own_client = client.application.test_client()
        barrier.wait()
        return request(own_client)

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


@pytest.mark.parametrize("query", ["", "?cascade=true"])
def test_a_run_outlives_its_test_dataset(client, upload, build, query):
    held_out = upload(HELD_OUT)["id"]
    run = build(validation={"test_dataset_id": held_out})
    name(client, run["tree_id"], "live")
    assert client.delete(f"/v1/datasets/{held_out}{query}").status_code == 204
    assert client.get(f"/v1/datasets/{held_out}").status_code == 404
    assert client.get(f"/v1/runs/{run['id']}").json == run
    assert client.get("/v1/trees/@live").json["id"] == run["tree_id"]
    assert client.get(f"/runs/{run['id']}", follow_redirects=True).status_code == 200


def test_an_experiment_outlives_its_test_dataset(client, upload, workers):
    held_out = upload(HELD_OUT)["id"]
    body = {"dataset_ids": [upload()["id"]], "validation": {"test_dataset_id": held_out}}
    url = client.post("/v1/experiments", json=body, headers=WAIT).location
    before = [client.get(path).json for path in (url, f"{url}/comparison")]
    assert client.delete(f"/v1/datasets/{held_out}?cascade=true").status_code == 204
    assert [client.get(path).json for path in (url, f"{url}/comparison")] == before


def test_a_run_that_waits_for_its_test_dataset_is_cancelled_only_with_cascade(idle_client, upload):
    training, held_out = (upload(table, via=idle_client)["id"] for table in ("tennis", HELD_OUT))
    body = {"dataset_id": training, "validation": {"test_dataset_id": held_out}}
    run = idle_client.post("/v1/runs", json=body).location
    assert "will cancel 1 run" in idle_client.delete(f"/v1/datasets/{held_out}").json["detail"]
    assert idle_client.get(run).json["status"] == "queued"
    assert idle_client.delete(f"/v1/datasets/{held_out}?cascade=true").status_code == 204
    assert idle_client.get(run).json["status"] == "cancelled"


def test_each_refusal_names_the_aliases_that_would_go(client, upload, build):
    dataset_id = upload()["id"]
    body = {"dataset_ids": [dataset_id], "validation": None}
    experiment = client.post("/v1/experiments", json=body, headers=WAIT).json
    run = client.get(f"/v1/runs/{experiment['run_ids'][0]}").json
    name(client, run["tree_id"], "live", "canary")
    name(client, build()["tree_id"], "unrelated")
    for path in (f"datasets/{dataset_id}", f"experiments/{experiment['id']}", f"runs/{run['id']}"):
        refusal = client.delete(f"/v1/{path}")
        assert (refusal.status_code, refusal.json["option"]) == (409, "cascade")
        assert "delete the aliases @canary, @live" in refusal.json["detail"]
        assert "unrelated" not in refusal.json["detail"]


@pytest.mark.slow
@pytest.mark.parametrize("role", ["training", "test", "experiment"])
def test_of_a_run_and_the_erasure_of_its_rows_one_is_refused(idle_client, upload, role):
    training = upload(via=idle_client)["id"]

    def race(erased):
        path, body = {
            "training": ("/v1/runs", {"dataset_id": erased}),
            "test": ("/v1/runs", {"dataset_id": training, "validation": {"test_dataset_id": erased}}),
            "experiment": ("/v1/experiments", {"dataset_ids": [training, erased]}),
        }[role]
        answers = at_once(
            idle_client,
            lambda client: client.post(path, json=body),
            lambda client: client.delete(f"/v1/datasets/{erased}/rows"),
        )
        return tuple(answer.status_code for answer in answers)

    assert {race(upload(HELD_OUT, via=idle_client)["id"]) for _ in range(15)} <= {(202, 409), (409, 204)}


@pytest.mark.slow
def test_of_an_alias_and_the_deletion_of_its_run_one_is_refused(client, upload, build):
    dataset = upload()

    def race(run):
        answers = at_once(
            client,
            lambda client: client.put(f"/v1/aliases/{run['id']}", json={"tree_id": run["tree_id"]}),
            lambda client: client.delete(f"/v1/runs/{run['id']}"),
        )
        return tuple(answer.status_code for answer in answers)

    assert {race(build(dataset)) for _ in range(10)} <= {(201, 409), (409, 204), (404, 204)}
