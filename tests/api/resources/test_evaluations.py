import pytest
from sqlalchemy import delete

from gaintree.jobs import states
from gaintree.jobs.worker import Worker
from gaintree.store.models import Evaluation
from tests.support.tables import noisy_csv

WAIT = {"Prefer": "wait=120"}


@pytest.fixture(autouse=True)
def forget_evaluations(client, idle_client):
    """They outlive the datasets and trees that the clients' fixtures delete."""
    yield
    for each in (client, idle_client):
        with each.application.extensions["backend"].write() as session:
            session.execute(delete(Evaluation))


def post(client, headers=None, **body):
    return client.post("/v1/evaluations", json=body, headers=headers)


def listed(client, **query):
    return [item["id"] for item in client.get("/v1/evaluations", query_string=query).json["items"]]


@pytest.fixture
def idle(idle_client, client, build, upload):
    """A request for an evaluation, in the database that no worker serves."""
    document = client.get(f"/v1/trees/{build()['tree_id']}").json
    tree_id = idle_client.post("/v1/trees", json=document).json["id"]
    return {"tree_ids": [tree_id], "dataset_id": upload(via=idle_client)["id"]}


def test_an_evaluation_scores_and_compares_trees_and_outlives_them(client, upload, build):
    train, test = (upload(noisy_csv(600, seed=seed).decode()) for seed in (0, 1))
    good = build(train, validation={"test_dataset_id": test["id"]})
    stump = build(train, options={"max_depth": 0})
    client.put("/v1/aliases/live", json={"tree_id": stump["tree_id"]})
    answer = post(client, WAIT, tree_ids=["@live", good["tree_id"]], dataset_id=test["id"], metric="roc_auc")

    evaluation, url = answer.json, answer.headers["Location"]
    assert (answer.status_code, evaluation["status"], evaluation["progress"]) == (201, "succeeded", 1)
    tree_ids = [stump["tree_id"], good["tree_id"]]
    assert evaluation["tree_ids"] == [result["tree_id"] for result in evaluation["results"]] == tree_ids
    assert evaluation["results"][1]["metrics"]["roc_auc"] == good["metrics"]["roc_auc"]
    assert (evaluation["pairs"][0]["verdict"], evaluation["best"]) == ("b_better", good["tree_id"])

    curves = client.get(f"{url}/curves", query_string={"tree_id": good["tree_id"]}).json
    assert curves["roc"] == client.get(f"/v1/runs/{good['id']}/curves").json["roc"]
    assert client.get(f"{url}/curves?tree_id=@live").json == client.get(f"{url}/curves").json
    assert client.get(f"{url}/curves?tree_id=other").json["code"] == "unknown_tree"

    assert client.delete(f"/v1/datasets/{test['id']}").status_code == 204
    assert client.delete(f"/v1/datasets/{train['id']}?cascade=true").status_code == 204
    assert client.get(url).json == evaluation
    assert listed(client, tree_id=good["tree_id"]) == [evaluation["id"]]


def test_a_tree_is_evaluated_after_its_training_rows_are_erased(client, upload, build):
    run = build()
    client.delete(f"/v1/datasets/{run['dataset_id']}/rows")
    evaluation = post(client, WAIT, tree_ids=[run["tree_id"]], dataset_id=upload()["id"]).json

    assert (evaluation["status"], evaluation["metric"], evaluation["pairs"]) == ("succeeded", "accuracy", [])
    assert evaluation["warnings"]  # the same fingerprint shows that these are the training rows


def test_what_can_be_refused_without_rows_is_refused_at_once(idle_client, idle, upload):
    other_target = upload(via=idle_client, target="wind")["id"]
    for change, status in [
        ({"tree_ids": []}, 422),
        ({"tree_ids": ["@nothing"]}, 404),
        ({"dataset_id": "nothing"}, 404),
        ({"dataset_id": other_target}, 422),
        ({"metric": "r2"}, 422),
        ({"rope": 5}, 422),
    ]:
        assert post(idle_client, **idle | change).status_code == status, change
    assert listed(idle_client) == []


def test_evaluations_are_labelled_listed_cancelled_and_deleted(idle_client, idle):
    first, second = (post(idle_client, **idle, name=name, tags=["all"]) for name in "ab")
    url, ids = first.headers["Location"], [second.json["id"], first.json["id"]]
    assert (first.status_code, first.json["status"], first.json["results"]) == (202, "queued", None)
    assert idle_client.get(f"{url}/curves").json["code"] == "not_finished"

    idle_client.patch(url, json={"tags": ["all", "kept"]})
    assert idle_client.post(f"{url}/cancel").json["status"] == "cancelled"
    assert listed(idle_client, tag="all") == listed(idle_client, dataset_id=idle["dataset_id"]) == ids
    assert listed(idle_client, tag="kept") == listed(idle_client, name="a") == ids[1:]
    assert listed(idle_client, tree_id=idle["tree_ids"][0], status="cancelled") == ids[1:]
    page = idle_client.get("/v1/evaluations", query_string={"tree_id": idle["tree_ids"][0], "limit": 1}).json
    assert [item["id"] for item in idle_client.get(page["next"]).json["items"]] == ids[1:]

    assert idle_client.delete(url).status_code == 204
    assert (idle_client.get(url).status_code, listed(idle_client)) == (404, ids[:1])


def test_a_retry_finds_its_evaluation_though_the_alias_has_gone(idle_client, idle):
    idle_client.put("/v1/aliases/live", json={"tree_id": idle["tree_ids"][0]})
    request, key = idle | {"tree_ids": ["@live"]}, {"Idempotency-Key": "once"}
    first = post(idle_client, key, **request).json
    idle_client.delete("/v1/aliases/live")

    assert post(idle_client, key, **request).json == first


@pytest.mark.parametrize("part", ["", "/rows"])
def test_losing_the_rows_needs_cascade_which_cancels_the_evaluation(idle_client, idle, part):
    url, rows = post(idle_client, **idle).headers["Location"], f"/v1/datasets/{idle['dataset_id']}{part}"

    assert "cancel 1 evaluation" in idle_client.delete(rows).json["detail"]
    assert idle_client.delete(f"{rows}?cascade=true").status_code == 204
    assert idle_client.get(url).json["status"] == "cancelled"
    assert post(idle_client, **idle).status_code in (404, 409)


def test_an_evaluation_whose_tree_is_deleted_first_fails_and_names_it(idle_client, idle):
    evaluation = post(idle_client, **idle).json
    assert idle_client.delete(f"/v1/trees/{idle['tree_ids'][0]}").status_code == 204
    jobs = idle_client.application.extensions["backend"].jobs
    Worker("worker", jobs).perform(states.claim(jobs.database, evaluation["id"], "worker"))

    error = idle_client.get(f"/v1/evaluations/{evaluation['id']}").json["error"]
    assert (error["code"], idle["tree_ids"][0] in error["message"]) == ("not_found", True)
