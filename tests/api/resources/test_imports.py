import json

import pytest

from gaintree.export import FORMATS
from tests.support.imports import without_origin
from tests.support.stored import STORED
from tests.support.tables import TENNIS
from tests.tree import fuzz


@pytest.fixture
def run(build):
    return build(name="built", tags=["both"])


@pytest.fixture
def document(client, run):
    return client.get(f"/v1/trees/{run['tree_id']}").json


def listed(client, query=""):
    return [entry["id"] for entry in client.get(f"/v1/trees?{query}").json["items"]]


def test_an_imported_tree_serves_like_the_original(client, run, document):
    answer = client.post("/v1/trees?name=copy", data=json.dumps(document, sort_keys=True, indent=1))
    entry, original = answer.json, f"/v1/trees/{run['tree_id']}"
    assert (answer.status_code, answer.location) == (201, f"/v1/trees/{entry['id']}")
    assert (entry["name"], entry["run_id"], entry["dataset_id"]) == ("copy", None, None)
    assert entry["id"] != document["id"]
    assert client.get(answer.location).json == document | {
        "id": entry["id"],
        "run_id": None,
        "dataset_id": None,
    }

    client.put("/v1/aliases/live", json={"tree_id": entry["id"]})
    for path in ["?max_depth=1", *(f"/export?format={format}" for format in FORMATS)]:
        ours, theirs = client.get(f"/v1/trees/@live{path}"), client.get(original + path)
        assert (
            without_origin(ours.json) == without_origin(theirs.json)
            if ours.is_json
            else ours.text == theirs.text
        )
    ours, theirs = (
        client.post(f"{url}/predictions", data=TENNIS).json for url in (answer.location, original)
    )
    assert ours["predictions"] == theirs["predictions"]
    diff = client.get(f"/v1/trees/@live/diff/{run['tree_id']}").json
    assert (diff["identical"], diff["disagreement"]["dataset_id"]) == (True, run["dataset_id"])


def test_what_needs_the_training_rows_is_refused(client, document):
    url = client.post("/v1/trees", json=document).location
    refused = client.get(f"{url}/nodes/0/gains")
    assert (refused.status_code, refused.json["code"]) == (409, "imported_tree")
    assert "imported" in client.get(f"{url}/diff/{url.rpartition('/')[2]}").json["note"]


def test_an_import_is_made_once_for_a_key(client, document):
    def send(body):
        return client.post("/v1/trees", json=body, headers={"Idempotency-Key": "release-7"})

    assert send(document).json == send(document).json
    assert send(document | {"criterion": "other"}).json["code"] == "idempotency_key_reused"
    assert len(listed(client)) == 2


def test_lists_hold_built_and_imported_trees_in_one_order(client, build, run, document):
    first = client.post("/v1/trees?name=copy&tags=both", json=document).json["id"]
    later = build()["tree_id"]
    last = client.post("/v1/trees", json=document | {"criterion": "theirs"}).json["id"]
    for limit in (1, 2, 3, 4):
        page, seen = {"next": f"/v1/trees?limit={limit}"}, []
        while page["next"]:
            page = client.get(page["next"]).json
            seen += [entry["id"] for entry in page["items"]]
        assert seen == [last, later, first, run["tree_id"]]
    both = client.get("/v1/trees?tag=both").json["items"]
    assert [(entry["name"], entry["tags"]) for entry in both] == [("copy", ["both"]), ("built", ["both"])]
    assert (listed(client, "name=copy"), listed(client, "criterion=theirs")) == ([first], [last])
    assert listed(client, f"dataset_id={run['dataset_id']}") == [run["tree_id"]]
    assert listed(client, "created_before=2020-01-01") == listed(client, "status=failed") == []


def test_a_tree_of_either_kind_can_be_renamed(client, run, document):
    copy = client.post("/v1/trees", json=document).json["id"]
    for tree_id in (run["tree_id"], copy):
        assert client.patch(f"/v1/trees/{tree_id}", json={"name": "new", "tags": ["x"]}).json["name"] == "new"
    assert listed(client, "name=new&tag=x") == [copy, run["tree_id"]]
    assert client.get(f"/v1/runs/{run['id']}").json["name"] == "new"


def test_only_an_imported_tree_is_deleted_by_itself(client, run, document):
    copy = client.post("/v1/trees?tags=a", json=document).json["id"]
    assert client.delete(f"/v1/trees/{run['tree_id']}").json["code"] == "has_run"
    client.delete(f"/v1/datasets/{run['dataset_id']}?cascade=true")
    client.put("/v1/aliases/live", json={"tree_id": copy})
    assert "@live" in client.delete(f"/v1/trees/{copy}").json["detail"]
    assert client.delete(f"/v1/trees/{copy}?cascade=true").status_code == 204
    assert (listed(client), client.get("/v1/trees/@live").status_code) == ([], 404)


def test_a_document_needs_no_ids(client, document):
    for body in (without_origin(document), document | {"id": None, "run_id": None, "dataset_id": None}):
        assert client.post("/v1/trees", json=body).status_code == 201


def test_a_document_may_be_larger_than_other_json_bodies(client, document):
    assert client.post("/v1/trees", data=json.dumps(document) + " " * (5 << 20)).status_code == 201


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"format": 2, "forest": []}, "invalid_tree"),
        ({"nodes": []}, "invalid_tree"),
        ({"training": {"rows": "many"}}, "invalid_value"),
        ({"criterion": "a\0b"}, "invalid_value"),
        ({"options": {"shrinkage": "<b>"}}, "invalid_value"),
        ({"clases": []}, "unknown_field"),
    ],
)
def test_a_bad_document_is_refused_and_nothing_is_stored(client, document, change, code):
    refused = client.post("/v1/trees", json=document | change)
    assert (refused.status_code, refused.json["code"], len(listed(client))) == (422, code, 1)


@pytest.mark.parametrize("stored", sorted(STORED.glob("*")), ids=lambda folder: folder.name)
def test_the_documents_of_earlier_releases_predict_as_they_did(client, stored):
    answers = json.loads((stored / "sqlite/answers.json").read_text())
    documents = [answer for (path, table), answer in answers if path.startswith("/v1/trees/@") and not table]
    predictions = [(table, answer) for (path, table), answer in answers if path.endswith("/predictions")]
    assert documents
    for document, (table, then) in zip(documents, predictions, strict=True):
        url = client.post("/v1/trees", json=document).location
        assert client.post(f"{url}/predictions", data=table).json["predictions"] == then["predictions"]


@pytest.mark.slow
def test_a_damaged_document_is_refused_or_works_everywhere(client):
    accepted = sum(fuzz.try_case(client, seed) for seed in range(60))
    assert 5 < accepted < 55


def test_drift_is_measured_for_a_tree_of_any_weight(client, document):
    del document["training"]
    for node in document["nodes"]:
        node["counts"] = [count * 1e30 for count in node["counts"]]
    url = client.post("/v1/trees", json=document).location
    assert client.post(f"{url}/drift", data=TENNIS).json["drifted"] == []
