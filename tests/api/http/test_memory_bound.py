"""What requests are charged, and for how long. `benchmarks/reliability/memory.py` tries real sizes."""

import pytest

from gaintree import memory
from gaintree.memory import Account
from tests.support.tables import TENNIS, noisy_csv

TABLE = noisy_csv(20_000).decode()


def budget_of(client):
    return client.application.extensions["backend"].budget


@pytest.mark.parametrize("path", ["rows.csv", "rows.parquet", "gains", "bias?trials=1"])
def test_work_on_a_table_is_refused_while_others_hold_the_memory(client, upload, monkeypatch, path):
    monkeypatch.setattr(memory.budget, "PATIENCE_SECONDS", 0)
    url, budget = f"/v1/datasets/{upload(TABLE)['id']}/{path}", budget_of(client)
    others = Account(budget)
    with monkeypatch.context() as patch:
        patch.setattr(budget, "small", 0)
        others.charge(budget.largest)
        refused = client.get(url)
        assert client.get("/v1/datasets").status_code == 200
        others.close()
    assert (refused.status_code, refused.json["code"]) == (429, "too_busy")
    assert refused.headers["Retry-After"]
    assert client.get(url, buffered=True).status_code == 200


@pytest.mark.parametrize("ending", ["read", "hung up"])
def test_a_download_is_charged_until_its_last_byte(make_client, upload, ending):
    client = make_client(web_memory_bytes=1 << 30)
    answer = client.get(f"/v1/datasets/{upload(TABLE)['id']}/rows.csv")
    assert budget_of(client).used > len(TABLE)
    if ending == "read":
        assert answer.text.count("\n") == TABLE.count("\n")
    else:
        answer.close()
    assert budget_of(client).used == 0


def test_large_predictions_need_a_place_but_small_ones_do_not(make_client, build):
    client, url = make_client(threads=4), f"/v1/trees/{build()['tree_id']}/predictions"
    header, _, rows = TENNIS.partition(b"\n")
    many = header + b"\n" + rows * 200
    unread = client.post(f"{url}.csv", data=many + rows * 400)
    assert [client.post(url, data=body).status_code for body in (many, TENNIS)] == [429, 200]
    unread.close()
    assert client.post(url, data=many).status_code == 200


def test_a_request_that_could_never_fit_names_the_setting(make_client, upload):
    answer = make_client(web_memory_bytes=4 << 20).get(f"/v1/datasets/{upload(TABLE)['id']}/rows.csv")
    assert (answer.status_code, answer.json["code"]) == (413, "memory_limit")
    assert "GAINTREE_WEB_MEMORY_BYTES" in answer.json["detail"]


@pytest.mark.parametrize("field", [lambda name: {name: 1}, lambda name: {"options": {"ignore": [name]}}])
def test_a_huge_name_is_not_echoed_whole(client, upload, field):
    answer = client.post("/v1/runs", json={"dataset_id": upload()["id"], **field("x" * 3_000_000)})
    assert (answer.status_code, len(answer.data) < 5000) == (422, True)
