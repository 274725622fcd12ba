from gaintree.api.schemas.results.analysis import DiffSchema


def diff(client, a, b, **query):
    return client.get(f"/v1/trees/{a['tree_id']}/diff/{b['tree_id']}", query_string=query)


def test_a_diff_shows_the_partings_and_the_disputed_rows(client, upload, build):
    dataset = upload()
    full, stump = build(dataset), build(dataset, options={"max_depth": 1, "pruning": "none"})
    found = diff(client, full, stump, limit=1).json

    assert DiffSchema().validate(found) == {}
    assert (found["parting_count"], [parting["kind"] for parting in found["partings"]]) == (2, ["leaf"])
    rows = found["disagreement"]
    assert (rows["count"], rows["a_right"], len(rows["examples"])) == (4, 4, 1)


def test_a_tree_is_identical_to_its_alias(client, build):
    run = build()
    client.put("/v1/aliases/live", json={"tree_id": run["tree_id"]})
    found = diff(client, run, {"tree_id": "@live"}).json

    assert (found["b"], found["identical"], found["disagreement"]["share"]) == (run["tree_id"], True, 0)


def test_without_rows_the_partings_still_come(client, upload, build):
    dataset = upload()
    a, b = build(dataset), build(dataset, options={"max_depth": 0})
    client.delete(f"/v1/datasets/{dataset['id']}/rows")
    found = diff(client, a, b).json

    assert (found["partings"][0]["kind"], found["disagreement"]) == ("leaf", None)
    assert "erased" in found["note"]
    assert diff(client, a, b, dataset_id=upload()["id"]).json["disagreement"]["rows"] == 14


def test_the_other_trees_rows_serve_when_the_first_lacks_a_column(client, build):
    old, new = build("x,y\n1,a\n2,a\n3,b\n"), build("x,z,y\n1,p,a\n1,p,a\n1,q,b\n1,q,b\n")

    assert diff(client, old, new).json["disagreement"]["dataset_id"] == new["dataset_id"]
    assert diff(client, old, new, dataset_id=old["dataset_id"]).json["code"] == "dataset_does_not_fit"


def test_trees_with_different_targets_are_refused(client, build):
    assert diff(client, build("tennis"), build("signals")).json["code"] == "targets_differ"
