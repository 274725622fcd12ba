"""Retries, restarts, addresses and keys."""

import logging
import threading
import time
import traceback

import pytest

from gaintree_client import Client, GaintreeError
from tests.support.postgres import free_port
from tests.support.relay import Relay, answer_with, lose_answer, lose_request
from tests.support.service import Service
from tests.support.tables import TENNIS

pytestmark = pytest.mark.slow


def test_a_server_killed_in_the_middle_of_calls_ends_with_one_dataset_and_one_run(tmp_path, customers):
    """It dies at the worst moment, when it has stored the dataset or the run and the client does not know."""
    restarts = []

    def kill_and_restart(forward):
        assert forward().is_success
        service.kill()
        restarts.append(threading.Thread(target=service.start))
        restarts[-1].start()

    with Service(f"sqlite:///{tmp_path}/gaintree.db", takeover_seconds=3) as service, Relay(service) as relay:
        relay.spoil("POST /v1/datasets", kill_and_restart)
        relay.spoil("POST /v1/runs", kill_and_restart)
        with Client(relay.url) as client:
            dataset = client.upload(customers())
            restarts[0].join()
            tree = client.build(dataset)
            restarts[1].join()
            assert list(client.datasets()) == [dataset]
            assert list(client.runs()) == [tree.run]
            assert (tree.predict(customers())["class"] == customers()["churn"]).mean() > 0.95


def test_a_body_is_sent_again_after_each_kind_of_failure(relay, relayed, customers, name):
    relay.spoil("POST /v1/datasets", lose_request, answer_with(429), lose_answer, answer_with(503))
    dataset = relayed.upload(customers(), name=name)
    assert (len(relay.requests), dataset.rows) == (5, 600)
    assert list(relayed.datasets(name=name)) == [dataset]


def test_retry_after_is_obeyed(relay, relayed, monkeypatch):
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    relay.spoil("GET", answer_with(429, **{"Retry-After": "7"}))
    assert relayed.criteria()
    assert [int(pause) for pause in pauses] == [7]


def test_a_deletion_whose_answer_is_lost_is_no_error(relay, relayed):
    dataset = relayed.upload(TENNIS)
    relay.spoil("DELETE", lose_answer)
    dataset.delete()
    with pytest.raises(GaintreeError, match="not_found"):
        dataset.delete()


def test_retries_end_and_other_errors_are_not_retried(relay, keys):
    with Client(relay.url, keys["api_keys"], retry_seconds=0.2) as client:
        relay.spoil("GET /v1/runs", answer_with(500))
        with pytest.raises(GaintreeError, match="answered 500 Internal Server Error, and not as Gaintree"):
            next(client.runs())
        assert len(relay.requests) == 1
        relay.spoil("GET /v1/runs", answer_with(200, **{"Content-Type": "text/html"}))
        with pytest.raises(GaintreeError, match="unexpected_answer"):
            next(client.runs())
        relay.spoil("GET /v1/runs", *[answer_with(503)] * 50)
        with pytest.raises(GaintreeError) as raised:
            next(client.runs())
        assert raised.value.status == 503


def test_later_pages_are_asked_of_the_address_that_was_given(relay, relayed, name):
    """The service's links name its own port here, as they do behind a proxy that does not pass on Host."""
    for _ in range(3):
        relayed.upload(TENNIS, name=name)
    assert len(list(relayed.connection.items("datasets", name=name, limit=1))) == 3
    assert sum(request.startswith("GET") for request in relay.requests) == 3


def test_the_environment_gives_the_address_and_the_key(service, keys, monkeypatch):
    monkeypatch.setenv("GAINTREE_URL", f"{service.url}/v1/")
    monkeypatch.setenv("GAINTREE_KEY", f"{keys['api_keys']}\n")
    with Client() as client:
        assert client.criteria()
        assert repr(client) == f"Client('{service.url}')"


def test_a_key_never_shows(service, keys, caplog):
    caplog.set_level(logging.DEBUG)
    secret, nowhere = "hush" * 8, f"127.0.0.1:{free_port()}"
    attempts = {
        "unreachable": [(f"http://{nowhere}", secret), (f"http://me:{secret}@{nowhere}", None)],
        "invalid_key": [(service.url, f"{secret}\n{secret}")],
        "invalid_url": [(secret, service.url), (f"http://me:{secret}", None)],
        "unauthorized": [(service.url, secret)],
    }
    for code, clients in attempts.items():
        for url, key in clients:
            with pytest.raises(GaintreeError) as raised, Client(url, key, retry_seconds=0) as client:
                client.criteria()
            assert raised.value.code == code
            assert secret not in "".join(traceback.format_exception(raised.value)) + caplog.text

    with Client(service.url.replace("//", f"//me:{keys['api_keys']}@")) as client:
        dataset = client.upload(TENNIS)
        shown = [client, vars(client), vars(client.connection), dataset, vars(dataset)]
        assert keys["api_keys"] not in repr(shown) + caplog.text
