import pytest
from sqlalchemy import Text, cast, func, select

from gaintree.store.models import Experiment, Run

WAIT = {"Prefer": "wait=120"}


def post(client, headers=None, **body):
    return client.post("/v1/experiments", json=body, headers=headers)


def runs_of(client, experiment):
    return [client.get(f"/v1/runs/{run_id}").json for run_id in experiment["run_ids"]]


def test_an_experiment_runs_the_main_criteria_on_shared_folds(client, upload, workers):
    answer = post(client, WAIT, dataset_ids=[upload()["id"]])

    experiment = answer.json
    assert answer.status_code == 201
    assert client.get(answer.headers["Location"]).json == experiment
    assert (experiment["status"], experiment["progress"]) == ("succeeded", 1)
    assert experiment["validation"] == {"folds": 10, "repeats": 1, "seed": 0}
    runs = runs_of(client, experiment)
    assert [run["criterion"] for run in runs] == ["information_gain", "gain_ratio", "v_per_value"]
    assert {run["experiment_id"] for run in runs} == {experiment["id"]}
    assert len({run["metrics"]["folds_fingerprint"] for run in runs}) == 1


def test_there_is_a_run_for_each_dataset_criterion_and_point(idle_client, upload):
    datasets = [upload(name, via=idle_client)["id"] for name in ("tennis", "signals")]
    grid = {"min_cases": [2, 10], "max_depth": [None, 1]}
    answer = post(
        idle_client, dataset_ids=datasets, criteria=["gini", "mdl"], grid=grid, options={"confidence": 0.1}
    )

    assert (answer.status_code, answer.json["status"], answer.json["progress"]) == (202, "queued", 0)
    assert [
        (
            run["dataset_id"],
            run["criterion"],
            *map(run["options"].get, ["min_cases", "max_depth", "confidence"]),
        )
        for run in runs_of(idle_client, answer.json)
    ] == [
        (d, c, m, depth, 0.1)
        for d in datasets
        for c in ("gini", "mdl")
        for m in (2, 10)
        for depth in (None, 1)
    ]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"dataset_ids": []}, "invalid_value"),
        ({"dataset_ids": ["nothing"]}, "not_found"),
        ({"dataset_ids": list(map(str, range(70_000)))}, "too_many_runs"),
        ({"criteria": ["gini", "gini"]}, "invalid_value"),
        ({"criteria": ["gini", "genie"]}, "unknown_criterion"),
        ({"grid": {"min_case": [1]}}, "unknown_field"),
        ({"grid": {"min_cases": []}}, "invalid_value"),
        ({"grid": {"min_cases": 2}}, "invalid_value"),
        ({"grid": {"confidence": [0.1, 0.9]}}, "invalid_value"),
        ({"grid": {"min_cases": [1]}, "options": {"min_cases": 2}}, "conflicting_options"),
        (
            {"grid": {name: list(range(1, 1000)) for name in ("min_cases", "max_depth", "max_leaves")}},
            "too_many_runs",
        ),
        ({"grid": {"ignore": [["wind"], ["nothing"]], "min_cases": [1, 2]}}, "unknown_column"),
        ({"grid": {"complexity": [None, 0.1]}}, "conflicting_options"),
        ({"validation": {"group_by": "nothing"}}, "invalid_group"),
    ],
)
def test_a_faulty_experiment_is_refused_and_stores_nothing(client, upload, body, code):
    answer = post(client, **{"dataset_ids": [upload()["id"]], **body})

    assert answer.json["code"] == code
    assert client.get("/v1/experiments").json["items"] == client.get("/v1/runs").json["items"] == []


def test_what_the_runs_share_is_stored_once(idle_client, upload):
    names = [f"column{number}" for number in range(500)]
    table = "\n".join([",".join([*names, "y"]), "1," * 500 + "a", "2," * 500 + "b", ""])
    grid = {"min_cases": list(range(1, 51)), "ignore": [names[:400], names[100:]]}
    dataset_ids = [upload(table, via=idle_client)["id"]]
    run_ids = post(idle_client, dataset_ids=dataset_ids, criteria=["gini"], grid=grid).json["run_ids"]

    options = idle_client.get(f"/v1/runs/{run_ids[-1]}").json["options"]
    assert (options["min_cases"], options["ignore"]) == (50, names[100:])
    listed = idle_client.get("/v1/runs?limit=2").json["items"]
    assert [run["options"]["ignore"] for run in listed] == [names[100:], names[:400]]
    with idle_client.application.extensions["backend"].read() as session:
        assert session.scalar(select(func.max(func.length(cast(Run.options, Text))))) < 1_000
        assert session.scalar(select(Experiment.shared_values)) == grid["ignore"]


def test_shared_options_reach_the_trees_and_the_comparison(client, upload, workers):
    grid = {"ignore": [["outlook"], ["humidity"]]}
    experiment = post(client, WAIT, dataset_ids=[upload()["id"]], criteria=["gini"], grid=grid).json

    trees = [client.get(f"/v1/trees/{run['tree_id']}").json for run in runs_of(client, experiment)]
    assert [tree["options"]["ignore"] for tree in trees] == grid["ignore"]
    assert client.get(f"/v1/experiments/{experiment['id']}/comparison").json["differing_options"] == [
        "ignore"
    ]


def test_cancelling_ends_every_run(idle_client, upload):
    url = post(idle_client, dataset_ids=[upload(via=idle_client)["id"]]).headers["Location"]
    cancelled = idle_client.post(f"{url}/cancel").json

    assert (cancelled["status"], cancelled["progress"]) == ("cancelled", 0)
    assert {run["status"] for run in runs_of(idle_client, cancelled)} == {"cancelled"}
    assert idle_client.get(f"{url}/comparison").json["code"] == "nothing_to_compare"


def test_cancelling_one_run_advances_the_experiment(idle_client, upload):
    experiment = post(idle_client, dataset_ids=[upload(via=idle_client)["id"]]).json
    idle_client.post(f"/v1/runs/{experiment['run_ids'][0]}/cancel")

    now = idle_client.get(f"/v1/experiments/{experiment['id']}").json
    assert (now["status"], now["progress"]) == ("running", pytest.approx(1 / 3))
    assert (now["run_counts"]["cancelled"], now["run_counts"]["queued"]) == (1, 2)


def test_an_experiment_that_has_ended_cannot_be_cancelled(client, upload, workers):
    experiment = post(client, WAIT, dataset_ids=[upload()["id"]], criteria=["gini"]).json

    assert client.post(f"/v1/experiments/{experiment['id']}/cancel").json == experiment


def test_experiments_are_named_tagged_and_found(idle_client, upload):
    dataset_ids = [upload(via=idle_client)["id"]]
    first, second = (
        post(idle_client, dataset_ids=dataset_ids, name=name, tags=["all"]).json for name in "ab"
    )
    idle_client.patch(f"/v1/experiments/{first['id']}", json={"tags": ["all", "kept"]})

    def found(**query):
        return [item["id"] for item in idle_client.get("/v1/experiments", query_string=query).json["items"]]

    assert found(tag="all") == [second["id"], first["id"]]
    assert found(tag="kept") == found(name="a") == [first["id"]]


def test_the_same_idempotency_key_makes_one_experiment(idle_client, upload):
    dataset_ids, key = [upload(via=idle_client)["id"]], {"Idempotency-Key": "once"}

    assert (
        post(idle_client, key, dataset_ids=dataset_ids).json
        == post(idle_client, key, dataset_ids=dataset_ids).json
    )
    assert len(idle_client.get("/v1/runs").json["items"]) == 3


def test_deleting_takes_the_runs_along_only_with_cascade(client, upload, workers):
    answer = post(client, WAIT, dataset_ids=[upload()["id"]], criteria=["gini"])
    url, (run,) = answer.headers["Location"], runs_of(client, answer.json)
    assert client.delete(url).status_code == 409

    client.put("/v1/aliases/live", json={"tree_id": run["tree_id"]})
    assert client.delete(f"{url}?cascade=true").status_code == 204
    assert {client.get(path).status_code for path in (url, f"/v1/runs/{run['id']}", "/v1/trees/@live")} == {
        404
    }


def test_an_experiment_outlives_its_runs(idle_client, upload):
    answer = post(idle_client, dataset_ids=[upload(via=idle_client)["id"]], criteria=["gini"])
    url = answer.headers["Location"]
    idle_client.delete(f"/v1/runs/{answer.json['run_ids'][0]}?cascade=true")

    assert idle_client.get(url).json["run_ids"] == []
    assert idle_client.get(f"{url}/comparison").json["code"] == "no_runs"
    assert idle_client.delete(url).status_code == 204
