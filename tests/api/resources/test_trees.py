import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gaintree.store import trees as cache_module

GZIP = {"Accept-Encoding": "gzip"}


def test_a_tree_names_where_it_came_from(client, build):
    run = build()
    tree = client.get(f"/v1/trees/{run['tree_id']}").json
    assert (tree["id"], tree["run_id"], tree["dataset_id"]) == (run["tree_id"], run["id"], run["dataset_id"])
    assert tree["summary"] == {"nodes": 8, "leaves": 5, "depth": 2}
    assert client.get(f"/v1/trees?run_id={run['id']}").json["items"][0]["summary"] == tree["summary"]


@pytest.mark.parametrize("query", ["", "?max_depth=1"])
def test_a_tree_is_compressed_and_revalidated_on_request(client, build, query):
    url = f"/v1/trees/{build()['tree_id']}{query}"
    plain, packed = client.get(url), client.get(url, headers=GZIP)
    assert (plain.content_encoding, packed.content_encoding) == (None, "gzip")
    assert json.loads(gzip.decompress(packed.data)) == plain.json
    assert client.get(url, headers={"Accept-Encoding": "gzip;q=0"}).data == plain.data
    unchanged = client.get(url, headers={"If-None-Match": plain.headers["ETag"]})
    assert (unchanged.status_code, unchanged.data) == (304, b"")


def test_a_trimmed_tree_is_another_document(client, build):
    url = f"/v1/trees/{build()['tree_id']}"
    whole = client.get(url)
    trimmed = client.get(f"{url}?max_depth=1", headers={"If-None-Match": whole.headers["ETag"]}).json
    assert trimmed["summary"] == {"nodes": 4, "leaves": 3, "depth": 1}
    assert trimmed["nodes"][0] == whole.json["nodes"][0]
    assert client.get(f"{url}?max_depth=99").json == whole.json


def test_a_deleted_tree_is_not_served_from_the_cache_of_another_process(client, make_client, build):
    run, other = build(), make_client()
    url = f"/v1/trees/{run['tree_id']}"
    etag = {"If-None-Match": other.get(url).headers["ETag"]}
    row = {"rows": [{"outlook": "overcast", "humidity": 1, "wind": "no"}]}

    def statuses():
        gets = (other.get(url, headers=headers) for headers in ({}, GZIP, etag))
        return [answer.status_code for answer in (*gets, other.post(f"{url}/predictions", json=row))]

    assert statuses() == [200, 200, 304, 200]
    assert client.delete(f"/v1/runs/{run['id']}").status_code == 204
    assert statuses() == [404] * 4


def test_the_cache_stays_within_its_bytes_and_still_serves_every_tree(make_client, build):
    tree_ids = [build()["tree_id"] for _ in range(3)]
    for max_bytes in (1, 40_000):
        client = make_client(tree_cache_bytes=max_bytes)
        assert [client.get(f"/v1/trees/{tree_id}").json["id"] for tree_id in tree_ids] == tree_ids
        assert client.application.extensions["backend"].trees.size <= max_bytes


def test_the_cache_lets_go_of_deleted_trees(make_client, build, monkeypatch):
    client = make_client(tree_cache_bytes=1 << 20)  # an app of its own, whose cache starts empty
    monkeypatch.setattr(cache_module, "SWEEP_SECONDS", 0)
    sizes = []
    for _ in range(3):
        run = build()
        client.get(f"/v1/trees/{run['tree_id']}")
        sizes.append(client.application.extensions["backend"].trees.size)
        client.delete(f"/v1/runs/{run['id']}")
    assert sizes[0] == sizes[-1] > 0


def test_a_node_says_which_attribute_won_there(client, build):
    url = f"/v1/trees/{build()['tree_id']}"
    for node in client.get(url).json["nodes"]:
        gains = client.get(f"{url}/nodes/{node['id']}/gains").json
        assert gains["rows"] == sum(node["counts"])
        winners = [each["name"] for each in gains["attributes"] if each["decision"]["outcome"] == "won"]
        assert winners == ([node["split"]["attribute"]] if "split" in node else [])
    assert client.get(f"{url}/nodes/8/gains").status_code == 404


def test_a_tree_outlives_its_rows_but_its_gain_tables_do_not(client, build):
    run = build()
    url = f"/v1/trees/{run['tree_id']}"
    assert client.get(f"{url}/nodes/0/gains").status_code == 200
    client.delete(f"/v1/datasets/{run['dataset_id']}/rows")
    assert (client.get(url).status_code, client.get(f"{url}/nodes/0/gains").status_code) == (200, 409)


def test_a_shared_lookup_never_answers_with_what_was_true_before_the_request(client, build):
    trees, backend = [build()["tree_id"] for _ in range(2)], client.application.extensions["backend"]
    client.put("/v1/aliases/live", json={"tree_id": trees[0]})
    done = threading.Event()

    def keep_asking():
        while not done.is_set():
            backend.trees.find("@live")

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        seen = []
        for tree_id in trees * 10:
            client.put("/v1/aliases/live", json={"tree_id": tree_id})
            seen.append(backend.trees.find("@live"))
        done.set()
    assert (seen, [asker.result() for asker in askers]) == (trees * 10, [None] * 3)
