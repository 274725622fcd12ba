import gzip
import io
from unittest.mock import Mock

import pytest
from sqlalchemy import func, select

from gaintree.store import datasets
from gaintree.store.models import Chunk
from gaintree.table import codec
from tests.support.tables import ROOT

TENNIS = (ROOT / "examples/tennis.csv").read_bytes()


def post(client, data, query="", **request):
    return client.post(f"/v1/datasets?{query}", data=data, **request)


def count_chunks(client):
    with client.application.extensions["backend"].database.read() as session:
        return session.scalar(select(func.count()).select_from(Chunk))


def test_an_upload_says_how_it_was_read(client):
    answer = post(client, "Sales\nx;y\n1,5;b\n2;a\n;b\n", "name=sales&tags=q1,draft")
    dataset = answer.json
    assert answer.status_code == 201
    assert client.get(answer.location).json == dataset
    assert (dataset["name"], dataset["tags"], dataset["rows"]) == ("sales", ["q1", "draft"], 3)
    assert list(dataset["classes"].items()) == [("a", 1), ("b", 2)]
    assert dataset["columns"][0] == {
        "name": "x",
        "type": "numeric",
        "distinct": 2,
        "missing": 1,
        "min": 1.5,
        "max": 2,
    }
    assert (
        dataset["reading"].items()
        >= {"format": "csv", "delimiter": ";", "decimal": ",", "lines_skipped": 1}.items()
    )
    assert [warning["code"] for warning in dataset["warnings"]] == ["lines_skipped"]


def test_every_way_of_sending_a_file_gives_one_fingerprint(client, upload):
    rows = client.get(f"/v1/datasets/{(dataset := upload())['id']}/rows").json["items"]
    answers = [
        post(client, TENNIS, content_type="application/x-www-form-urlencoded"),
        post(client, gzip.compress(TENNIS), headers={"Content-Encoding": "gzip"}),
        post(client, TENNIS.decode().encode("utf-16"), content_type="text/csv; charset=UTF-16"),
        post(client, TENNIS, "format=csv", content_type="application/json"),
        post(client, {"file": (io.BytesIO(gzip.compress(TENNIS)), "tennis.csv.gz")}),
        post(client, None, "target=play", json={"rows": rows}),
    ]
    assert [answer.json.get("fingerprint") for answer in answers] == [dataset["fingerprint"]] * len(answers)
    assert answers[4].json["name"] == "tennis"


def test_options_come_from_the_query(upload):
    file = "y:a, b:c:d\nP:1:-:01\np:2:3:02\n"
    options = {"target": "y", "categorical": "a, b", "numeric": "c,d", "missing": "-", "fold_case": "true"}
    dataset = upload(file, delimiter=":", **options)
    assert [column["type"] for column in dataset["columns"]] == ["categorical"] * 2 + ["numeric"] * 2
    assert dataset["classes"] == {"P": 2}


@pytest.mark.parametrize(
    ("data", "query", "code"),
    [
        (None, "", "empty_file"),
        ("x,y\n1,a\n1,2,b\n", "", "too_many_cells_in_row"),
        (TENNIS, "target=nope", "unknown_column"),
        (TENNIS, "seperator=,", "unknown_parameter"),
        (TENNIS, "date_format=%25Q", "bad_option"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_upload_stores_nothing(client, data, query, code):
    answer = post(client, data, query)
    assert (answer.status_code, answer.json["code"]) == (422, code)
    assert client.get("/v1/datasets").json["items"] == []
    assert count_chunks(client) == 0


@pytest.mark.parametrize(
    ("setting", "status"),
    [
        ({"max_body_bytes": 300}, 413),
        ({"max_cells": 20}, 413),
        ({"max_columns": 4}, 422),
        ({"max_classes": 1}, 422),
        ({"max_cell_bytes": 5}, 422),
    ],
)
def test_each_limit_is_a_setting(make_client, setting, status):
    assert post(make_client(**setting), gzip.compress(TENNIS)).status_code == status


def test_an_idempotency_key_stores_one_dataset(client):
    first, again, other = (
        post(client, data, headers={"Idempotency-Key": "k"}) for data in (TENNIS, TENNIS, "x,y\n1,a\n")
    )
    assert first.json == again.json
    assert other.status_code in (409, 422)
    assert len(client.get("/v1/datasets").json["items"]) == 1


def test_datasets_are_listed_newest_first_and_found_by_their_labels(client, upload):
    old, new = upload(name="old"), upload("signals")
    assert client.patch(f"/v1/datasets/{new['id']}", json={"tags": ["keep"]}).json["tags"] == ["keep"]

    def found(query):
        return [item["id"] for item in client.get(f"/v1/datasets?{query}").json["items"]]

    assert found("") == [new["id"], old["id"]]
    assert found("tag=keep") == [new["id"]]
    assert found("name=old") == found(f"fingerprint={old['fingerprint']}") == [old["id"]]


def test_rows_come_in_pages_in_the_files_order(client, upload, monkeypatch):
    monkeypatch.setattr(codec, "CHUNK_BYTES", 50)
    dataset = upload("x,day,y\n3,2024-01-05,a\n,,b\n1.5,2023-01-05,a\n")
    first = client.get(f"/v1/datasets/{dataset['id']}/rows?limit=2").json
    assert first["items"] == [{"x": 3, "day": "2024-01-05", "y": "a"}, {"x": None, "day": None, "y": "b"}]
    assert client.get(first["next"]).json == {
        "items": [{"x": 1.5, "day": "2023-01-05", "y": "a"}],
        "next": None,
    }


def test_paging_unpacks_a_table_once_and_still_notices_that_it_is_gone(client, upload, monkeypatch):
    monkeypatch.setattr(datasets, "unpack", unpack := Mock(wraps=datasets.unpack))
    dataset = f"/v1/datasets/{upload()['id']}"
    second = client.get(f"{dataset}/rows?limit=5").json["next"]
    assert len(client.get(second).json["items"]) == 5
    assert unpack.call_count == 1
    client.delete(f"{dataset}/rows")
    assert client.get(second).json["code"] == "rows_erased"
    client.delete(dataset)
    assert client.get(second).status_code == 404


def test_a_table_is_encoded_before_its_transaction_begins(client, upload, monkeypatch):
    writer, writers, pack_column = (
        client.application.extensions["backend"].database.writer,
        set(),
        codec._pack_column,
    )

    def watched(*column):
        writers.add(writer.pool.checkedout())
        return pack_column(*column)

    monkeypatch.setattr(codec, "_pack_column", watched)
    upload()
    assert writers == {0}


def test_rows_come_whole_as_safe_csv_or_as_parquet_that_uploads_again(client, upload):
    dataset = upload("y,=code\n-1,=1+1\n+,7\n", target="y")
    rows = f"/v1/datasets/{dataset['id']}/rows"
    assert client.get(rows, headers={"Accept": "text/csv"}).text == "y,'=code\n-1,'=1+1\n+,7\n"
    parquet = client.get(f"{rows}?format=parquet")
    assert (
        post(client, parquet.data, content_type=parquet.mimetype).json["fingerprint"]
        == dataset["fingerprint"]
    )


def test_a_dataset_with_runs_is_deleted_only_with_cascade(client, build):
    run = build()
    dataset = f"/v1/datasets/{run['dataset_id']}"
    assert client.delete(dataset).status_code == 409
    assert client.delete(f"{dataset}?cascade=true").status_code == 204
    for path in (dataset, f"{dataset}/rows", f"/v1/runs/{run['id']}", f"/v1/trees/{run['tree_id']}"):
        assert client.get(path).status_code == 404
    assert count_chunks(client) == 0


def test_an_experiment_goes_with_the_last_of_its_datasets(idle_client, upload):
    ids = [upload(via=idle_client)["id"] for _ in range(2)]
    experiment = idle_client.post("/v1/experiments", json={"dataset_ids": ids}).location
    for dataset_id, status in zip(ids, [200, 404], strict=True):
        idle_client.delete(f"/v1/datasets/{dataset_id}?cascade=true")
        assert idle_client.get(experiment).status_code == status


def test_erasing_rows_leaves_no_cell_and_keeps_the_trees(client, build):
    run = build()
    dataset = f"/v1/datasets/{run['dataset_id']}"
    row = client.get(f"{dataset}/rows").json["items"][0]
    assert client.delete(f"{dataset}/rows").status_code == 204
    assert count_chunks(client) == 0
    assert client.get(dataset).json["rows_erased"]
    assert "sunny" not in client.get(dataset).text
    assert (
        client.get(f"{dataset}/rows").json["code"]
        == client.get(f"{dataset}/gains").json["code"]
        == "rows_erased"
    )
    assert client.post(f"/v1/trees/{run['tree_id']}/predictions", json={"rows": [row]}).status_code == 200


def test_rows_that_a_run_waits_for_are_erased_only_with_cascade(idle_client, upload):
    dataset_id = upload(via=idle_client)["id"]
    run = idle_client.post("/v1/runs", json={"dataset_id": dataset_id}).location
    assert idle_client.delete(f"/v1/datasets/{dataset_id}/rows").status_code == 409
    assert idle_client.delete(f"/v1/datasets/{dataset_id}/rows?cascade=true").status_code == 204
    assert idle_client.get(run).json["status"] == "cancelled"


def test_multipart_must_hold_the_file_and_nothing_else(client):
    for data in (
        {"table": (io.BytesIO(TENNIS), "t.csv")},
        {"file": (io.BytesIO(TENNIS), "t.csv"), "target": "wind"},
    ):
        assert post(client, data).json["code"] == "bad_multipart"
