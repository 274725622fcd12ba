from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

LIVE = "/v1/aliases/live"


@pytest.fixture
def runs(upload, build):
    dataset = upload()
    return [build(dataset) for _ in range(4)]


@pytest.fixture
def trees(runs):
    return [run["tree_id"] for run in runs]


def put(client, tree_id, **headers):
    return client.put(LIVE, json={"tree_id": tree_id}, headers=headers)


def roll_back(client, **headers):
    return client.post(f"{LIVE}/rollback", headers=headers)


def history(client):
    return [move["tree_id"] for move in client.get(f"{LIVE}/history").json["items"]]


def statuses_of_race(client, send, arguments):
    start = Barrier(len(arguments))

    def race(argument):
        own = client.application.test_client()
        start.wait()
        return send(own, argument).status_code

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(race, arguments))


def test_an_alias_serves_as_an_id_and_moves(client, build):
    old, new = build()["tree_id"], build("signals")["tree_id"]
    assert client.put("/v1/aliases/live", json={"tree_id": old}).status_code == 201
    before = client.get("/v1/trees/@live")
    assert client.put("/v1/aliases/live", json={"tree_id": new}).status_code == 200
    after = client.get("/v1/trees/@live", headers={"If-None-Match": before.headers["ETag"]})
    assert (before.json["id"], after.json["id"], client.get("/v1/aliases/live").json["tree_id"]) == (
        old,
        new,
        new,
    )


def test_aliases_are_listed_and_deleted_without_their_tree(client, build):
    tree_id = build()["tree_id"]
    client.put("/v1/aliases/a", json={"tree_id": tree_id})
    client.put("/v1/aliases/модель-1.0", json={"tree_id": "@a"})
    first = client.get("/v1/aliases?limit=1&tree_id=@a").json
    assert [page["items"][0]["name"] for page in (first, client.get(first["next"]).json)] == [
        "модель-1.0",
        "a",
    ]
    assert client.delete("/v1/aliases/a").status_code == 204
    assert (client.get("/v1/trees/@a").status_code, client.get(f"/v1/trees/{tree_id}").status_code) == (
        404,
        200,
    )


@pytest.mark.parametrize(("name", "status"), [("@live", 422), ("two words", 422), ("live", 404)])
def test_an_alias_needs_a_plain_name_and_a_tree(client, name, status):
    assert client.put(f"/v1/aliases/{name}", json={"tree_id": "gone"}).status_code == status


def test_a_tree_with_an_alias_is_deleted_only_with_cascade(client, build):
    run = build()
    client.put("/v1/aliases/live", json={"tree_id": run["tree_id"]})
    refused = client.delete(f"/v1/runs/{run['id']}")
    assert (refused.status_code, refused.json["code"]) == (409, "has_dependents")
    assert client.delete(f"/v1/runs/{run['id']}?cascade=true").status_code == 204
    assert client.get("/v1/aliases").json["items"] == []


def test_the_history_lists_each_real_move_newest_first(client, trees):
    a, b, *_ = trees
    answers = [put(client, tree_id) for tree_id in (a, b, b, a)]
    assert answers[1].headers["ETag"] == answers[2].headers["ETag"]
    first = client.get(f"{LIVE}/history?limit=2").json
    moves = first["items"] + client.get(first["next"]).json["items"]
    assert [move["tree_id"] for move in moves] == [a, b, a]
    assert moves[0]["moved_at"] == answers[-1].json["updated_at"]


def test_an_alias_is_as_old_as_its_latest_move(client, trees):
    first = put(client, trees[0]).json["updated_at"]
    put(client, trees[1])
    for bound, found in [("created_after", 1), ("created_before", 0)]:
        assert len(client.get("/v1/aliases", query_string={bound: first}).json["items"]) == found


def test_each_rollback_goes_further_back(client, trees):
    a, b, c, d = trees
    for tree_id in (a, b, c):
        put(client, tree_id)
    assert roll_back(client).json["tree_id"] == client.get("/v1/trees/@live").json["id"] == b
    put(client, d)
    assert [roll_back(client).json["tree_id"] for _ in range(2)] == [b, a]
    refused = roll_back(client)
    assert (refused.status_code, refused.json["code"]) == (409, "no_earlier_tree")
    assert history(client) == [a, b, d, b, c, b, a]
    marks = [move["rollback"] for move in client.get(f"{LIVE}/history").json["items"]]
    assert marks == [True, True, False, True, False, False, False]


@pytest.mark.parametrize(("header", "again"), [("Idempotency-Key", 200), ("If-Match", 412)])
def test_a_retried_rollback_goes_back_once(client, trees, header, again):
    etag = [put(client, tree_id) for tree_id in trees][-1].headers["ETag"]
    statuses = statuses_of_race(client, lambda own, _: roll_back(own, **{header: etag}), range(4))
    assert sorted(statuses) == [200, again, again, again]
    assert roll_back(client, **{header: etag}).status_code == again
    assert client.get(LIVE).json["tree_id"] == trees[-2]


def test_a_rollback_to_a_deleted_tree_is_refused(client, runs, trees):
    put(client, trees[0])
    put(client, trees[1])
    assert client.delete(f"/v1/runs/{runs[0]['id']}").status_code == 204
    refused = roll_back(client)
    assert (refused.status_code, refused.json["code"]) == (409, "tree_deleted")
    assert trees[0] in refused.json["detail"]
    assert history(client) == [trees[1], trees[0]]


def test_an_alias_that_went_with_its_tree_can_be_rolled_back(client, runs, trees):
    put(client, trees[0])
    put(client, trees[1])
    client.delete(f"/v1/runs/{runs[1]['id']}?cascade=true")
    assert (client.get(LIVE).status_code, history(client)) == (404, [trees[1], trees[0]])
    assert roll_back(client).json["tree_id"] == client.get(LIVE).json["tree_id"] == trees[0]


def test_deleting_an_alias_deletes_its_history(client, trees):
    stale = put(client, trees[0]).headers["ETag"]
    assert client.delete(LIVE, headers={"If-Match": '"other"'}).status_code == 412
    assert client.delete(LIVE, headers={"If-Match": stale}).status_code == 204
    gone = [client.get(f"{LIVE}/history"), roll_back(client), client.delete(LIVE)]
    assert [answer.status_code for answer in gone] == [404] * 3
    put(client, trees[0])
    assert history(client) == [trees[0]]
    assert put(client, trees[1], **{"If-Match": stale}).status_code == 412


def test_a_move_is_made_only_if_its_condition_holds(client, trees):
    a, b, c, _ = trees
    assert put(client, a, **{"If-Match": "*"}).status_code == 412
    assert [put(client, a, **{"If-None-Match": "*"}).status_code for _ in range(2)] == [201, 412]
    etag = client.get(LIVE).headers["ETag"]
    assert client.get(LIVE, headers={"If-None-Match": etag}).status_code == 304
    assert put(client, b, **{"If-Match": ""}).json["code"] == "precondition_failed"
    assert put(client, b, **{"If-Match": f'"other", {etag}'}).status_code == 200
    assert put(client, a, **{"If-Match": "*"}).status_code == 200
    assert put(client, c, **{"If-Match": etag}).status_code == 412, "it has moved away and back"
    assert history(client) == [a, b, a]


def test_of_promotions_that_race_only_one_wins(client, trees):
    condition, won = {"If-None-Match": "*"}, 201
    challengers = trees
    for _ in range(5):
        statuses = statuses_of_race(
            client, lambda own, tree, sent=condition: put(own, tree, **sent), challengers
        )
        assert sorted(statuses) == [won] + [412] * (len(challengers) - 1)
        alias = client.get(LIVE)
        assert alias.json["tree_id"] == challengers[statuses.index(won)]
        condition, won = {"If-Match": alias.headers["ETag"]}, 200
        challengers = [tree_id for tree_id in trees if tree_id != alias.json["tree_id"]]


def test_equal_puts_of_a_new_alias_all_succeed(client, build):
    tree_id = build()["tree_id"]
    for _ in range(3):
        assert sorted(statuses_of_race(client, put, [tree_id] * 6)) == [200] * 5 + [201]
        assert history(client) == [tree_id]
        client.delete(LIVE)


def test_an_alias_that_is_not_found_says_why(client, runs, trees):
    put(client, trees[0])
    assert "without the @" in client.post("/v1/aliases/@live/rollback").json["detail"]
    assert "write @live" in client.get("/v1/trees/live").json["detail"]

    client.delete(f"/v1/runs/{runs[0]['id']}?cascade=true")
    assert "deleted with its tree" in client.get(LIVE).json["detail"]
