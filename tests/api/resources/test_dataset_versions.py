import io

import pytest

FIRST, MORE = "x,note,y\n1,a,no\n2,b,yes\n", "x,note,y\n3,c,maybe\n"


@pytest.fixture
def version(client):
    def version(parent, rows=None, headers=None, **query):
        return client.post(
            f"/v1/datasets/{parent['id']}/versions", data=rows, query_string=query, headers=headers
        )

    return version


def listed(client, path="datasets", **query):
    return [item["id"] for item in client.get(f"/v1/{path}", query_string=query).json["items"]]


def test_a_version_is_a_dataset_that_outlives_its_parent(client, upload, version):
    parent = upload(FIRST, name="weekly", tags="old")
    answer = version(parent, MORE, tags="new")
    made, whole = answer.json, upload(FIRST + "3,c,maybe\n")
    assert (answer.status_code, answer.headers["Location"]) == (201, f"/v1/datasets/{made['id']}")
    assert (made["parent_id"], made["name"], made["tags"]) == (parent["id"], "weekly", ["new"])
    for field in ("rows", "classes", "columns", "fingerprint", "stored_bytes"):
        assert made[field] == whole[field]
    assert client.get(f"/v1/datasets/{parent['id']}").json == parent

    assert client.delete(f"/v1/datasets/{parent['id']}").status_code == 204
    assert listed(client, parent_id=parent["id"]) == [made["id"]]
    assert len(client.get(f"/v1/datasets/{made['id']}/rows").json["items"]) == 3
    assert version(parent).status_code == 404


def test_a_version_needs_no_rows(client, upload, version):
    made = version(upload(FIRST), target="x", task="regression", drop="note", keep_last=1, name="last").json
    assert (made["task"], made["classes"], made["name"]) == ("regression", {}, "last")
    assert client.get(f"/v1/datasets/{made['id']}/rows").json["items"] == [{"x": 2, "y": "yes"}]
    assert listed(client, task="regression") == [made["id"]]


def test_a_retry_adds_the_rows_once(upload, version):
    parent, key = upload(FIRST), {"Idempotency-Key": "week-1"}
    assert version(parent, MORE, key).json == version(parent, MORE, key).json
    assert version(parent, FIRST, key).json["code"] == "idempotency_key_reused"


def test_rows_may_come_as_a_multipart_file(upload, version):
    parent = upload(FIRST)
    assert version(parent, {"file": (io.BytesIO(MORE.encode()), "more.csv")}).json["rows"] == 3
    assert version(parent, {"file": (io.BytesIO(), "more.csv")}).json["code"] == "empty_file"


def test_erased_rows_take_no_space_and_have_no_versions(client, upload, version):
    parent = upload(FIRST)
    client.delete(f"/v1/datasets/{parent['id']}/rows")
    assert parent["stored_bytes"] > client.get(f"/v1/datasets/{parent['id']}").json["stored_bytes"] == 0
    assert version(parent, MORE).json["code"] == "rows_erased"


def test_lists_filter_on_age(idle_client, upload):
    client = idle_client
    datasets = [upload(FIRST, via=client, tags="kept") for _ in range(3)]
    runs = [
        client.post("/v1/runs", json={"dataset_id": each["id"], "validation": None, "tags": ["kept"]}).json
        for each in datasets
    ]
    for path, (old, middle, new) in {"datasets": datasets, "runs": runs}.items():
        assert listed(client, path, created_before=middle["created_at"]) == [old["id"]]
        assert listed(client, path, created_after=middle["created_at"], tag="kept") == [new["id"]]
        between = {"created_after": old["created_at"], "created_before": new["created_at"]}
        assert listed(client, path, **between) == [middle["id"]]
        assert len(listed(client, path, created_after="1950-01-01", created_before="3000-01-01")) == 3
    assert client.get("/v1/datasets?created_before=yesterday").json["option"] == "created_before"
