"""A run's curves, warnings, costs and time order, as a caller meets them."""

import pytest

LOANS = "day,branch,same,debt,default\n" + "".join(
    f"2026-01-{row % 28 + 1:02},b{row % 3},1,{row % 10},{'yes' if row % 10 > 6 and row % 4 else 'no'}\n"
    for row in range(200)
)


def test_curves_are_of_the_rarer_class_and_outlast_the_rows(client, build):
    run = build(LOANS, validation={"folds": 2})
    path = f"/v1/runs/{run['id']}/curves"
    curves = client.get(path).json

    assert (curves["class"], curves["rows"], curves["positives"]) == ("yes", 200, 50)
    assert client.get(path, query_string={"class": "no"}).json["positives"] == 150
    assert client.get(path, query_string={"class": "maybe"}).json["code"] == "unknown_class"
    assert client.delete(f"/v1/datasets/{run['dataset_id']}/rows").status_code < 300
    assert client.get(path).json == curves


@pytest.mark.parametrize(("table", "validation"), [("tennis", None), ("x,y\n1,a\n", {})])
def test_a_run_that_held_nothing_out_has_no_curves(client, build, table, validation):
    answer = client.get(f"/v1/runs/{build(table, validation=validation)['id']}/curves")

    assert (answer.status_code, answer.json["code"]) == (409, "not_validated")


def test_a_run_that_has_not_succeeded_has_no_curves_or_warnings(idle_client, upload):
    run = idle_client.post("/v1/runs", json={"dataset_id": upload(via=idle_client)["id"]}).json
    path = f"/v1/runs/{run['id']}"

    assert run["warnings"] == []
    assert idle_client.get(f"{path}/curves").json["code"] == "not_finished"
    idle_client.post(f"{path}/cancel")
    assert idle_client.get(f"{path}/curves").json["code"] == "no_curves"


def test_warnings_are_on_the_run_in_lists_and_on_the_trees_page(client, build):
    run = build("x,y\n1,<a>\n2,<a>\n")

    assert [warning["code"] for warning in run["warnings"]] == ["single_leaf"]
    assert client.get("/v1/runs").json["items"][0]["warnings"] == run["warnings"]
    assert "single leaf, which answers &#39;&lt;a&gt;&#39;" in client.get(f"/trees/{run['tree_id']}").text


def test_runs_are_compared_on_cost_only_under_the_same_costs(client, upload, build):
    dataset = upload(LOANS)
    short, full, none = (
        build(dataset, criterion="gain_ratio", options=options, validation={"folds": 3})["id"]
        for options in [{"costs": {"yes": 5}}, {"costs": {"yes": {"no": 5}}, "max_depth": 0}, {}]
    )

    def compare(metric, *run_ids):
        return client.get("/v1/comparison", query_string={"run": ",".join(run_ids), "metric": metric}).json

    assert compare("cost", short, full)["datasets"][0]["best"] == short
    assert compare("cost", short, none)["code"] == "costs_differ"
    for metric, sort in [("brier", "-brier"), ("average_precision", "average_precision")]:
        assert len(compare(metric, short, none)["pairs"]) == 1
        assert client.get("/v1/runs", query_string={"sort": sort}).json["items"][0]["id"] == full
    assert client.get("/v1/runs?sort=-cost").json["items"][0]["id"] == full


def test_a_run_in_time_order_ignores_its_time_column(build):
    run = build(LOANS, validation={"time_column": "day", "folds": 3})

    assert run["options"]["ignore"] == ["day"]
    assert [fold["train_rows"] for fold in run["metrics"]["folds"]] == [53, 102, 151]


@pytest.mark.parametrize(
    ("validation", "code", "cause"),
    [
        ({"time_column": "when"}, "invalid_time_column", "no such column"),
        ({"time_column": "default"}, "invalid_time_column", "the target"),
        ({"time_column": "branch"}, "invalid_time_column", "categories"),
        ({"time_column": "same"}, "invalid_time_column", "fewer than two"),
        ({"time_column": "day", "repeats": 2}, "conflicting_validation", "every repeat"),
        ({"time_column": "day", "group_by": "branch"}, "conflicting_validation", "groups"),
    ],
)
def test_a_time_order_that_cannot_be_had_is_refused(client, upload, validation, code, cause):
    answer = client.post("/v1/runs", json={"dataset_id": upload(LOANS)["id"], "validation": validation})

    assert (answer.status_code, answer.json["code"]) == (422, code)
    assert cause in answer.json["detail"]
