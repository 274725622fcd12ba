import polars as pl

from tests.support.in_use import customers


def frame(rows, seed):
    return pl.DataFrame(customers(rows, seed), nan_to_null=True)


def test_drift_names_a_changed_and_an_absent_column_after_the_rows_are_erased(client, upload, build):
    dataset = upload(frame(3000, 0).write_csv())
    tree_id = build(dataset, criterion="auto")["tree_id"]
    assert client.delete(f"/v1/datasets/{dataset['id']}/rows").status_code == 204
    fresh, path = frame(300, 1), f"/v1/trees/{tree_id}/drift"

    assert client.post(path, data=fresh.write_csv(), content_type="text/csv").json["drifted"] == []
    changed = fresh.drop("churn", "calls").with_columns(pl.col("minutes") * 60)
    drift = client.post(path, json=changed.to_dicts()).json
    changes = {each["name"]: each["change"] for each in drift["attributes"] if each["drifted"]}
    assert changes == {"minutes": "values", "calls": "absent"}
    assert (drift["tree_id"], drift["note"]) == (tree_id, None)


def test_rows_with_none_of_the_tested_columns_are_refused(client, build):
    answer = client.post(f"/v1/trees/{build()['tree_id']}/drift", json=[{"colour": "red"}])

    assert (answer.status_code, answer.json["code"]) == (422, "missing_column")
