import errno
import json
import logging
import tempfile

import pytest
from prometheus_client.parser import text_string_to_metric_families

from gaintree.app import create_app
from gaintree.logs import JsonFormatter
from gaintree.settings import Settings
from gaintree.store import runs


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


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
