import errno
import json
import logging
import tempfile

import pytest
from prometheus_client.parser import text_string_to_metric_families

from gaintree.api import datasets
from gaintree.app import create_app
from gaintree.logs import JsonFormatter
from gaintree.settings import Settings
from gaintree.store import runs

KEYS = {"api_keys": ("writer-1", "writer-2"), "read_keys": ("reader",)}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def every_operation(client):
    for rule in client.application.url_map.iter_rules():
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        yield from ((method, path) for method in rule.methods)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_without_keys_loopback_names_are_served(client, host):
    assert client.get("/v1/runs", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:8000"])
def test_without_keys_other_names_are_refused(client, host):
    answer = client.get("/v1/runs", headers={"Host": host})
    assert (answer.status_code, answer.json["code"]) == (403, "foreign_host")


def test_with_keys_any_name_is_served(make_client):
    headers = {"Host": "example.test", **bearer("writer-2")}
    assert make_client(**KEYS).get("/v1/runs", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost"}, 201),
        ({"Origin": "https://in-front-of-a-proxy.test", "Sec-Fetch-Site": "same-origin"}, 201),
    ],
)
@pytest.mark.parametrize("keys", [{}, KEYS])
def test_only_the_services_own_pages_may_write(make_client, keys, headers, status):
    client, request = make_client(**keys), {"headers": headers, "auth": ("", "writer-1")}
    assert client.post("/v1/datasets", data="x,y\n1,a\n2,b\n", **request).status_code == status
    assert client.get("/v1/datasets", **request).status_code == 200


def test_with_keys_only_the_health_checks_are_open(make_client):
    client = make_client(**KEYS)
    statuses = {each: client.open(each[1], method=each[0]).status_code for each in every_operation(client)}
    assert {path for (_, path), status in statuses.items() if status != 401} == {"/healthz", "/readyz"}


@pytest.mark.parametrize("given", ["Bearer writer", "Bearer ", "Bearer é", "Basic !!", "Digest writer-1"])
def test_a_wrong_key_makes_a_browser_ask(make_client, given):
    answer = make_client(**KEYS).get("/v1/runs", headers={"Authorization": given})
    assert (answer.status_code, answer.www_authenticate.type) == (401, "basic")


def test_a_key_may_be_any_text_as_token_or_password(make_client):
    client = make_client(api_keys=("a=b+c/==",))
    assert client.get("/v1/runs", headers=bearer("a=b+c/==")).status_code == 200
    assert client.get("/v1/runs", auth=("anyone", "a=b+c/==")).status_code == 200


def test_a_read_key_may_only_read_and_predict(make_client):
    client = make_client(**KEYS)
    allowed = {
        (method, path)
        for method, path in every_operation(client)
        if client.open(path, method=method, headers=bearer("reader")).status_code not in (401, 403)
    }
    reads = {each for each in every_operation(client) if each[0] in ("GET", "HEAD", "OPTIONS")}
    assert allowed == reads | {("POST", "/v1/trees/1/predictions")}


def test_read_keys_alone_do_not_leave_the_service_open(make_client):
    assert make_client(read_keys=("reader",)).get("/v1/runs").status_code == 401


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "gaintree")
    caplog.handler.setFormatter(JsonFormatter())
    return caplog


def test_keys_and_data_stay_out_of_the_log(make_client, log, capfd):
    client, key = make_client(api_keys=("secret-key",)), bearer("secret-key")
    client.post("/v1/datasets?name=secret-name", data="secret,y\nsecret-cell,a\nb,b\n", headers=key)
    client.get("/v1/aliases/secret-alias", headers=key)
    client.get("/secret-path", headers=key)
    refused = client.get("/v1/runs", headers=bearer("secret-guess"))
    lines = capfd.readouterr().err
    assert json.loads(lines.splitlines()[-1])["request_id"] == refused.headers["X-Request-Id"]
    assert "secret" not in lines + log.text + refused.text


def test_a_fault_is_logged_under_its_request_id_without_its_text(client, log, monkeypatch):
    def fail(_session, run_id):
        raise ValueError(run_id)

    monkeypatch.setattr(runs, "with_metrics", fail)
    answer = client.get("/v1/runs/secret")
    assert (answer.status_code, answer.json["code"]) == (500, "internal_error")
    [line] = [line for line in log.text.splitlines() if "ValueError" in line]
    assert answer.json["request_id"] in line
    assert "secret" not in log.text + answer.text


def test_an_unreachable_database_gives_503_and_keeps_its_password(tmp_path, log):
    url = f"postgresql://user:secret@/name?host={tmp_path}"
    client = create_app(Settings(database_url=url)).test_client()
    for path in ("/readyz", "/v1/runs", "/v1/trees/any"):
        answer = client.get(path)
        assert (answer.status_code, answer.json["code"]) == (503, "database_unavailable")
        assert int(answer.headers["Retry-After"]) > 0
        assert "secret" not in answer.text + log.text
    assert client.get("/healthz").status_code == 200
    assert "gaintree_database_up 0" in client.get("/metrics").text


def test_a_full_temporary_folder_gives_503(client, monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", fail)
    answer = client.post("/v1/datasets", data=b"x,y\n" * 100_000)
    assert (answer.status_code, answer.json["code"]) == (503, "disk_full")
    assert int(answer.headers["Retry-After"]) > 0


def test_metrics_show_the_queue_the_workers_and_the_run_times(client, build):
    build()
    families = text_string_to_metric_families(client.get("/metrics").text)
    values = {
        (each.name, *each.labels.values()): each.value for family in families for each in family.samples
    }
    assert (values["gaintree_queue_depth",], values["gaintree_live_workers",]) == (0, 1)
    assert values["gaintree_runs", "succeeded"] == 1
    assert values["gaintree_run_seconds", "0.5", "build"] > 0


def test_work_on_a_large_table_needs_a_place_and_gives_it_back(make_client, upload, monkeypatch):
    monkeypatch.setattr(datasets, "HEAVY_CELLS", 10)
    client, url = make_client(threads=4), f"/v1/datasets/{upload()['id']}/gains"
    with client.application.extensions["lanes"].large_bodies.enter():
        assert client.get(url).status_code == 429
    assert [client.get(url).status_code for _ in range(3)] == [200] * 3
