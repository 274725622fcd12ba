from gaintree.api.schemas.results.analysis import BiasSchema


def test_the_probe_covers_every_criterion(client, upload):
    probe = client.get(f"/v1/datasets/{upload()['id']}/bias?trials=20&seed=3&ignore=outlook").json

    assert BiasSchema().validate(probe) == {}
    assert probe["best_real"]["information_gain"]["attribute"] == "humidity"
    assert {"information_gain", "gain_ratio", "v_per_value", "mdl"} <= set(probe["noise"][0]["wins"])
    assert probe["noise"][-1]["wins"]["information_gain"] == 1


def test_the_probe_needs_the_rows(client, upload):
    url = f"/v1/datasets/{upload()['id']}"
    client.delete(f"{url}/rows")

    assert client.get(f"{url}/bias").json["code"] == "rows_erased"
    assert client.get("/v1/datasets/nothing/bias").status_code == 404
