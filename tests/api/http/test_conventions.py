from unittest.mock import Mock

import pytest
from polars.exceptions import PanicException

from gaintree.usecases import datasets

PROBLEM = "application/problem+json"


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/v1/nothing", 404, "not_found"),
        ("GET", "/v1//runs", 404, "not_found"),
        ("GET", "/v1/runs/gone", 404, "not_found"),
        ("GET", "/v1/runs/a%00b", 404, "not_found"),
        ("GET", "/v1/trees/@gone", 404, "not_found"),
        ("PUT", "/v1/runs", 405, "method_not_allowed"),
        ("POST", "/v1/runs", 400, "invalid_json"),
        ("GET", "/v1/runs?name=%CA%EB", 400, "invalid_query"),
        ("GET", "/v1/runs?limit=0", 422, "invalid_value"),
        ("GET", "/v1/runs?tag=a%00", 422, "invalid_value"),
        ("GET", "/v1/runs?status=done", 422, "invalid_value"),
        ("GET", "/v1/runs?criterion=gini&criterion=mdl", 422, "repeated_parameter"),
        ("GET", "/v1/runs?sort=accuracy&cursor=abc", 422, "invalid_cursor"),
        ("GET", "/v1/aliases?cursor=0001-01-01T00:00%2B05:00~a", 422, "invalid_cursor"),
        ("GET", "/v1/criteria?limit=1", 422, "unknown_parameter"),
    ],
)
def test_every_error_is_a_problem_document(client, method, path, status, code):
    answer = client.open(path, method=method)
    assert (answer.status_code, answer.content_type) == (status, PROBLEM)
    assert (answer.json["status"], answer.json["code"]) == (status, code)
    assert answer.json["detail"]
    assert answer.json["request_id"] == answer.headers["X-Request-Id"]


def test_a_wrong_method_is_told_the_right_ones(client):
    assert {"GET", "POST"} <= set(client.put("/v1/runs").allow)


def test_a_misspelt_parameter_is_named_with_its_likely_spelling(client):
    problem = client.get("/v1/runs?dataset=1").json
    assert (problem["code"], problem["option"]) == ("unknown_parameter", "dataset")
    assert "'dataset_id'" in problem["detail"]


@pytest.mark.parametrize(
    ("body", "wrong", "right"),
    [
        ({"datset_id": "1"}, "datset_id", "dataset_id"),
        ({"dataset_id": "1", "options": {"min_case": 1}}, "min_case", "min_cases"),
        ({"dataset_id": "1", "validation": {"fold": 3}}, "fold", "folds"),
    ],
)
def test_a_misspelt_field_is_named_with_its_likely_spelling(client, body, wrong, right):
    problem = client.post("/v1/runs", json=body).json
    assert (problem["code"], problem["option"]) == ("unknown_field", wrong)
    assert repr(right) in problem["detail"]


def test_broken_json_is_refused_with_its_line(client):
    problem = client.post("/v1/runs", data='{\n"dataset_id": 1,,\n}').json
    assert (problem["code"], problem["line"]) == ("invalid_json", 2)


def test_json_is_read_as_curl_and_windows_send_it(client, upload):
    body = f'\ufeff{{"dataset_id": "{upload()["id"]}"}}\r\n'
    answer = client.post("/v1/runs", data=body, content_type="application/x-www-form-urlencoded")
    assert answer.status_code in (201, 202)


def test_a_json_body_has_a_small_limit(client):
    answer = client.post("/v1/runs", data=b" " * (5 << 20))
    assert (answer.status_code, answer.json["code"]) == (413, "body_too_large")


def test_a_request_keeps_its_own_id_unless_that_is_unsafe_to_log(client):
    def echoed(given):
        return client.get("/healthz", headers={"X-Request-Id": given}).headers["X-Request-Id"]

    assert echoed("trace-17") == "trace-17"
    assert echoed('"<b>').isalnum()


def walk(client, url):
    while url:
        page = client.get(url).json
        yield [item["name"] for item in page["items"]]
        url = page["next"]


def test_lists_are_paged_newest_first_and_keep_their_filters(client, upload):
    dataset_id = upload()["id"]
    for name in "abcdefg":
        client.post(
            "/v1/runs", json={"dataset_id": dataset_id, "name": name, "tags": ["x & y"] * (name != "e")}
        )
    assert list(walk(client, "/v1/runs?limit=3")) == [["g", "f", "e"], ["d", "c", "b"], ["a"]]
    assert list(walk(client, "/v1/runs?limit=3&tag=x+%26+y")) == [["g", "f", "d"], ["c", "b", "a"]]


def test_behind_a_tls_proxy_the_next_page_is_not_asked_for_in_clear(client, upload):
    upload(), upload()
    page = client.get("/v1/datasets?limit=1", headers={"X-Forwarded-Proto": "https"}).json
    assert page["next"].startswith("https://localhost/v1/datasets?")


def test_a_page_is_not_shifted_by_what_was_added_or_deleted_since(client, upload):
    body = {"dataset_id": upload()["id"]}
    runs = [client.post("/v1/runs", json={**body, "name": name}).json for name in "abcd"]
    following = client.get("/v1/runs?limit=2").json["next"]
    client.post("/v1/runs", json=body)
    client.delete(f"/v1/runs/{runs[2]['id']}")
    assert list(walk(client, following)) == [["b", "a"]]


def test_patch_changes_only_what_it_names_and_lists_follow(client, upload):
    run = client.post("/v1/runs", json={"dataset_id": upload()["id"], "name": "first", "tags": ["old"]}).json
    url = f"/v1/runs/{run['id']}"

    def found(query):
        return len(client.get(f"/v1/runs?{query}").json["items"])

    changed = client.patch(url, json={"tags": {"team": "risk", "stage": "live"}}).json
    assert (changed["name"], changed["tags"]) == ("first", {"team": "risk", "stage": "live"})
    assert (found("tag=team"), found("tag=team:risk&tag=stage"), found("name=first")) == (1, 1, 1)
    assert (found("tag=old"), found("tag=team:risk&tag=stage:test"), found("name=other")) == (0, 0, 0)

    changed = client.patch(url, json={"name": None}).json
    assert (changed["name"], changed["tags"]["team"]) == (None, "risk")


@pytest.mark.parametrize(
    "changes",
    [
        {"status": "failed"},
        {"_schema": 1},
        {"name": "a\0"},
        {"name": "x" * 201},
        {"tags": "a"},
        {"tags": [1]},
        [],
    ],
)
def test_patch_refuses_anything_but_a_name_and_tags(client, changes):
    assert client.patch("/v1/runs/any", json=changes).status_code == 422


def test_an_idempotency_key_repeats_the_first_answer(client, upload):
    dataset_id, key = upload()["id"], {"Idempotency-Key": "k"}
    first = client.post("/v1/runs", json={"dataset_id": dataset_id, "name": "a"}, headers=key)
    again = client.post("/v1/runs", data=f'{{ "name": "a", "dataset_id": "{dataset_id}" }}', headers=key)
    other = client.post("/v1/runs", json={"dataset_id": dataset_id, "name": "b"}, headers=key)
    assert (again.json["id"], again.location) == (first.json["id"], first.location)
    assert (other.status_code, other.json["code"]) == (422, "idempotency_key_reused")
    assert len(client.get("/v1/runs").json["items"]) == 1


def test_a_refused_request_does_not_spend_its_key(client, upload):
    key = {"Idempotency-Key": "k"}
    assert client.post("/v1/runs", json={"dataset_id": "gone"}, headers=key).status_code == 404
    assert client.post("/v1/runs", json={"dataset_id": upload()["id"]}, headers=key).status_code in (201, 202)


def test_a_repeated_request_does_not_bring_back_what_was_deleted(client, upload):
    request = {"json": {"dataset_id": upload()["id"]}, "headers": {"Idempotency-Key": "k"}}
    client.delete(client.post("/v1/runs", **request).location)
    assert client.post("/v1/runs", **request).status_code == 404
    assert client.get("/v1/runs").json["items"] == []


def test_a_panic_in_polars_gets_an_answer(client, monkeypatch):
    monkeypatch.setattr("gaintree.usecases.datasets.read_table", Mock(side_effect=PanicException("a cell")))
    answer = client.post("/v1/datasets", data="x,y\n1,a\n")
    assert (answer.status_code, answer.json["code"]) == (500, "internal_error")


def test_a_form_that_werkzeug_finds_too_large_has_the_same_code_and_title(client):
    answer = client.post("/v1/datasets", data={"rows": "x" * 600_000}, content_type="multipart/form-data")
    assert (answer.json["code"], answer.json["title"]) == ("body_too_large", "Request Entity Too Large")


def test_the_test_client_notices_an_undeclared_field(client, monkeypatch):
    monkeypatch.setattr("gaintree.usecases.datasets._FIELDS", (*datasets._FIELDS, "__tablename__"))
    with pytest.raises(AssertionError, match="__tablename__"):
        client.post("/v1/datasets", data="x,y\n1,a\n")
