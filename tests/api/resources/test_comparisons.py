import csv
import io

import baycomp
import numpy as np
import pytest

from gaintree.api.schemas.results.comparisons import ComparisonSchema
from tests.support.tables import noisy_csv

WAIT = {"Prefer": "wait=120"}


def noisy_table(seed=0):
    return noisy_csv(600, seed=seed).decode()


@pytest.fixture
def experiment(client, upload, workers):
    def start(*datasets, **body):
        body["dataset_ids"] = [dataset["id"] for dataset in datasets or [upload(noisy_table())]]
        return client.post("/v1/experiments", json=body).headers["Location"]

    return start


def compare(client, *runs, **query):
    return client.get("/v1/comparison", query_string={"run": [run["id"] for run in runs], **query})


def test_one_post_and_one_get_compare_the_main_criteria(client, experiment):
    url = experiment(validation={"folds": 5, "repeats": 2}, options={"threshold_penalty": False})
    comparison = client.get(f"{url}/comparison", headers=WAIT).json

    assert ComparisonSchema().validate(comparison) == {}
    assert "information_gain and v_per_value built the same trees" in comparison["summary"]
    assert "every split here is binary" in comparison["summary"]
    assert compare(client, *comparison["runs"]).json == comparison
    pair = comparison["pairs"][0]
    a, b = (
        np.array([fold["accuracy"] for fold in client.get(f"/v1/runs/{pair[side]}").json["metrics"]["folds"]])
        for side in "ab"
    )
    assert pair["difference"] == pytest.approx((a - b).mean())
    assert list(pair["probabilities"].values()) == pytest.approx(baycomp.two_on_single(a, b, 0.01, runs=2))


def test_several_datasets_are_ranked(client, upload, experiment):
    url = experiment(
        *(upload(noisy_table(seed)) for seed in range(3)), criteria=["gini"], grid={"max_depth": [0, 3]}
    )
    comparison = client.get(f"{url}/comparison?metric=roc_auc", headers=WAIT).json

    assert ComparisonSchema().validate(comparison) == {}
    assert [method["label"] for method in comparison["ranks"]["methods"]] == [
        "gini (max_depth=3)",
        "gini (max_depth=0)",
    ]
    assert [pair["verdict"] for pair in comparison["pairs"]] == ["b_better"] * 3


def test_runs_made_apart_pair_up_in_the_order_asked(client, upload, build):
    dataset = upload(noisy_table())
    stump, full = (build(dataset, validation={}, options={"max_depth": depth}) for depth in (0, None))
    comparison = compare(client, full, stump).json

    assert (comparison["pairs"][0]["a"], comparison["pairs"][0]["verdict"]) == (full["id"], "a_better")
    assert comparison["differing_options"] == ["max_depth"]
    assert comparison["runs"][1]["mean"] == pytest.approx(comparison["runs"][1]["baseline"])


def test_a_test_dataset_decides_between_runs_after_its_rows_are_erased(client, upload, build):
    train, test = upload(noisy_table()), upload(noisy_table(1))
    validation = {"test_dataset_id": test["id"]}
    leaf, full = (build(train, validation=validation, options={"max_depth": depth}) for depth in (0, None))
    assert client.delete(f"/v1/datasets/{test['id']}/rows").status_code == 204
    comparison = compare(client, leaf, full, metric="roc_auc").json

    assert ComparisonSchema().validate(comparison) == {}
    assert comparison["pairs"][0]["verdict"] == "b_better"
    assert comparison["datasets"][0]["recommended"] == full["id"]


def test_runs_that_do_not_pair_are_refused_with_the_reason(client, upload, build):
    dataset = upload()
    usual, reseeded, bare = (build(dataset, validation=validation) for validation in ({}, {"seed": 1}, None))

    assert '"seed":1' in compare(client, usual, reseeded).json["detail"]
    assert compare(client, usual, bare).json["code"] == "not_validated"
    assert compare(client, usual, {"id": "nothing"}).status_code == 404
    assert compare(client, usual, metric="luck").json["option"] == "metric"


def test_an_unfinished_experiment_is_not_compared(idle_client, upload):
    body = {"dataset_ids": [upload(via=idle_client)["id"]]}
    answer = idle_client.get(
        f"{idle_client.post('/v1/experiments', json=body).headers['Location']}/comparison"
    )

    assert (answer.status_code, answer.json["code"]) == (409, "not_finished")


def test_a_failed_run_does_not_sink_the_rest(client, upload, experiment):
    sound, negative = (upload(f"x,w,y\n1,1,a\n2,1,a\n3,{weight},b\n4,1,b\n") for weight in (2, -2))
    url = experiment(sound, negative, criteria=["gini"], options={"weight_column": "w"})
    comparison = client.get(f"{url}/comparison", headers=WAIT).json

    (failed,) = comparison["left_out"]
    assert (failed["dataset_id"], failed["status"]) == (negative["id"], "failed")
    assert comparison["summary"].endswith("One run has no result and is left out.")
    assert (client.get(url).json["status"], client.get(url).json["run_counts"]["failed"]) == ("succeeded", 1)


def test_csv_has_the_same_figures_and_no_formulas(client, upload, experiment):
    url = f"{experiment(upload(noisy_table(), name='=1+1'), upload())}/comparison"
    comparison = client.get(url, headers=WAIT).json

    def sheet(**request):
        answer = client.get(url, **request)
        assert answer.mimetype == "text/csv"
        return list(csv.DictReader(io.StringIO(answer.text)))

    runs = sheet(headers={"Accept": "text/csv"})
    assert runs[0]["dataset"] == "'=1+1"
    assert [float(row["mean"]) for row in runs] == [run["mean"] for run in comparison["runs"]]
    pairs = sheet(query_string={"format": "csv", "table": "pairs"})
    assert [row["verdict"] for row in pairs] == [pair["verdict"] for pair in comparison["pairs"]]
    assert len(sheet(query_string={"format": "csv", "table": "ranks"})) == 3
