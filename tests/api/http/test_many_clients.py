"""Through real gunicorn. These services have no workers, so their runs stay queued."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from select import select

import httpx
import pytest

from tests.support.service import Service, eventually
from tests.support.tables import TENNIS, noisy_csv

pytestmark = pytest.mark.slow

FEW_THREADS = 8


@pytest.fixture(scope="module")
def service(new_database_url):
    with Service(new_database_url(), workers=0, web_processes=2) as running:
        yield running


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('cramped')}/gaintree.db"
    with Service(url, workers=0, web_processes=1, threads=FEW_THREADS) as running:
        yield running


def at_once(clients, action):
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(lambda _: action(), range(clients)))


@pytest.mark.parametrize("kind", ["datasets", "runs", "experiments"])
def test_one_key_sent_by_sixteen_clients_at_once_makes_one_resource(service, kind):
    dataset_id = service.upload(TENNIS)
    body, other_body = {
        "datasets": [{"content": TENNIS.replace(b"sunny", word)} for word in (b"clear", b"bright")],
        "runs": [{"json": {"dataset_id": dataset_id, "name": name}} for name in "ab"],
        "experiments": [{"json": {"dataset_ids": [dataset_id], "name": name}} for name in "ab"],
    }[kind]

    def post(body):
        return service.client.post(f"/v1/{kind}", headers={"Idempotency-Key": kind}, **body).json()

    def stored():
        return {item["id"] for item in service.get(f"/v1/{kind}")["items"]}

    before, answers = stored(), at_once(16, lambda: post(body))
    [made] = stored() - before
    assert [answer.get("id") for answer in answers] == [made] * 16
    assert post(other_body)["code"] == "idempotency_key_reused"


def test_every_process_reports_the_requests_of_all(service):
    def on_a_new_connection(path):
        return service.client.get(path, headers={"Connection": "close"})

    def processes():
        return {entry["pid"] for entry in service.logged("request", route="/healthz")}

    sent = 0
    while len(processes()) < 2:
        sent += len(at_once(8, lambda: on_a_new_connection("/healthz")))
    line = f'gaintree_http_requests_total{{method="GET",route="/healthz",status="200"}} {sent}.0'
    assert all(line in answer.text for answer in at_once(8, lambda: on_a_new_connection("/metrics")))


def send(service, text):
    """A connection that has sent this much of a request."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(service.url).port), timeout=60)
    connection.sendall(text.replace("\n", "\r\n").encode())
    return connection


def status_of(connection):
    return int(connection.recv(12).split()[1])


@pytest.mark.parametrize("kind", ["waiting", "uploading"])
def test_more_idle_clients_than_threads_starve_nobody(cramped, kind):
    dataset_id = cramped.upload(TENNIS)
    run_id = cramped.submit(dataset_id=dataset_id)["id"]
    request, turned_away = {
        "waiting": (f"GET /v1/runs/{run_id} HTTP/1.1\nHost: localhost\nPrefer: wait=600\n\n", 200),
        "uploading": ("POST /v1/datasets HTTP/1.1\nHost: localhost\nContent-Length: 9000000\n\nx,y\n", 429),
    }[kind]
    with ExitStack() as cleanup:
        idle = [cleanup.enter_context(send(cramped, request)) for _ in range(FEW_THREADS + 2)]
        assert cramped.upload(TENNIS)
        eventually(lambda: len(select(idle, [], [], 0)[0]) == len(idle) - FEW_THREADS // 4)
        assert {status_of(answered) for answered in select(idle, [], [], 0)[0]} == {turned_away}
        assert cramped.client.post(f"/v1/runs/{run_id}/cancel").json()["status"] == "cancelled"


def test_more_stalled_readers_than_threads_starve_nobody(cramped):
    path = f"/v1/datasets/{cramped.upload(noisy_csv(150_000))}/rows.csv"
    with ExitStack() as cleanup:
        request = f"GET {path} HTTP/1.1\nHost: localhost\n\n"
        readers = [cleanup.enter_context(send(cramped, request)) for _ in range(FEW_THREADS + 2)]
        assert sorted(map(status_of, readers)) == [200] * 2 + [429] * FEW_THREADS
        assert cramped.client.get("/healthz", timeout=10).is_success
    assert eventually(lambda: cramped.client.get(path).is_success, seconds=10)


def test_waiting_clients_that_hang_up_give_back_their_places(cramped):
    run_id = cramped.submit(dataset_id=cramped.upload(TENNIS))["id"]

    def is_kept_waiting():
        """And then hangs up."""
        with send(cramped, f"GET /v1/runs/{run_id} HTTP/1.1\nHost: localhost\nPrefer: wait=600\n\n") as each:
            return not select([each], [], [], 0.2)[0]

    for _ in range(FEW_THREADS // 4 + 2):
        assert eventually(is_kept_waiting, seconds=10)


def test_a_client_that_sends_its_whole_body_before_it_reads_gets_its_refusal(cramped):
    connection = HTTPConnection("127.0.0.1", httpx.URL(cramped.url).port)
    for _ in range(2):  # the connection stays usable
        connection.request("POST", "/v1/datasets", bytes(20 << 20), {"Origin": "https://example.com"})
        assert json.load(connection.getresponse())["code"] == "cross_site_request"
    connection.close()


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGTERM"])
def test_requests_in_flight_are_answered_when_the_service_stops(tmp_path, stop):
    def post(path, body, more=""):
        head = f"POST {path} HTTP/1.1\nHost: localhost\nContent-Length: {len(body)}\nPrefer: wait=600\n\n"
        return send(service, head + body.removesuffix(more))

    with Service(f"sqlite:///{tmp_path}/gaintree.db", workers=0, web_processes=1) as service:
        run = json.dumps({"dataset_id": service.upload(TENNIS)})
        with post("/v1/datasets", "x,y\r1,a\r2,b", more="2,b") as uploading, post("/v1/runs", run) as waiting:
            eventually(lambda: service.get("/v1/runs")["items"])
            service.client.close()
            service.signal_all(signal.SIGINT) if stop == "Ctrl-C" else service.process.terminate()
            assert status_of(waiting) == 202
            uploading.sendall(b"2,b")
            assert status_of(uploading) == 201
        assert service.process.wait(30) == 0


@pytest.mark.parametrize(
    "rest",
    [
        "Content-Length: 100\n\nx,y\n1,a\n2,b\n",
        "Transfer-Encoding: chunked\n\nf\nx,y\n1,a\n2,b\n\n",
        "Transfer-Encoding: chunked\n\nf\nx,y\n1,a\n2,b\n\nnonsense\n",
    ],
)
def test_a_body_that_breaks_off_is_not_taken_for_a_shorter_one(service, rest):
    with send(service, f"POST /v1/datasets?name=broken HTTP/1.1\nHost: localhost\n{rest}") as connection:
        connection.shutdown(socket.SHUT_WR)
        assert status_of(connection) == 400
    assert service.get("/v1/datasets", name="broken")["items"] == []


def test_a_body_past_the_limit_is_refused_before_it_is_sent(service):
    with send(service, f"POST /v1/datasets HTTP/1.1\nHost: localhost\nContent-Length: {3 << 30}\n\n") as each:
        assert status_of(each) == 413


def test_a_client_that_does_not_hang_up_delays_nobody(cramped):
    with send(cramped, "GET /healthz HTTP/1.1\nHost: localhost\nConnection: close\n\n") as lingering:
        assert b'"ok"' in lingering.makefile("rb").read()
        assert cramped.get("/healthz")
        # The server is still waiting for it. Had it given up first, these bytes would meet a reset.
        for _ in range(3):
            lingering.sendall(b" ")
            cramped.get("/healthz")


@pytest.mark.parametrize(
    ("line", "status"), [("GET /a secret", 400), (f"GET /{'secret' * 6000}", 414)], ids=["space", "long"]
)
def test_what_is_not_http_gets_a_problem_document_and_stays_out_of_the_log(cramped, line, status):
    with send(cramped, f"{line} HTTP/1.1\n\n") as connection:
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert (b"application/problem+json" in head, json.loads(body)["status"]) == (True, status)
    assert "secret" not in cramped.log


def test_a_query_in_any_script_is_read_as_curl_sends_it(cramped):
    head = "POST /v1/datasets?name=Погода HTTP/1.1\nHost: localhost\nContent-Length: 15\n\n"
    with send(cramped, f"{head}x,y\n1,a\n2,b\n") as connection:
        assert status_of(connection) == 201
    assert len(cramped.get("/v1/datasets", name="Погода")["items"]) == 1
