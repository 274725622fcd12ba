"""Small tables of kinds that have broken other tree tools, from upload to prediction."""

import csv
import io
import math
import random

import pytest

WHOLE_TREE = {"min_cases": 1, "pruning": "none"}


@pytest.fixture
def grow(client, build):
    return lambda table: client.get(f"/v1/trees/{build(table, options=WHOLE_TREE)['tree_id']}").json


def predict(client, tree, rows, query=""):
    return client.post(f"/v1/trees/{tree['id']}/predictions?{query}", json={"rows": rows}).json["predictions"]


@pytest.mark.parametrize(("low", "high"), [(1e-9, 3e-9), (16777216, 16777217), (1.5e308, 1.7e308)])
def test_tiny_close_and_huge_numbers_are_told_apart(client, grow, low, high):
    tree = grow(f"x,y\n{low},a\n{low},a\n{high},b\n{high},b\n")
    below, above = tree["nodes"][0]["split"]["branches"]
    assert tree["summary"]["leaves"] == 2
    assert math.isfinite(below["value"])
    by_hand = [tree["nodes"][(below if x <= below["value"] else above)["node"]]["class"] for x in (low, high)]
    assert by_hand == [row["class"] for row in predict(client, tree, [{"x": low}, {"x": high}])] == ["a", "b"]


def test_of_two_identical_columns_the_first_is_used_in_any_order_of_rows(grow):
    rows = [f"{x},{x},{'ab'[x > 3]}\n" for x in range(8)]
    trees = [grow("z,a,y\n" + "".join(random.Random(seed).sample(rows, 8)))["nodes"] for seed in range(3)]
    assert trees[0] == trees[1] == trees[2]
    assert trees[0][0]["split"]["attribute"] == "z"


def test_a_target_of_numbers_gives_a_classifier(grow):
    assert grow("x,y\np,0\nq,1\nq,1\np,0\n")["classes"] == ["0", "1"]


def test_an_unseen_category_gets_the_nodes_proportions_and_a_flag(client, grow):
    [answer] = predict(client, grow("colour,y\nred,a\nred,a\nred,a\nblue,b\n"), [{"colour": "teal"}])
    assert answer == {"class": "a", "probabilities": {"a": 0.75, "b": 0.25}, "unseen": ["colour"]}


def test_the_paths_of_a_row_with_null_at_the_root_add_up_to_its_prediction(client, grow):
    tree = grow("colour,y\nred,a\nred,a\nred,a\nblue,b\n")
    [answer] = predict(client, tree, [{"colour": None}], "explain=true")
    weights = {
        tree["nodes"][path["node"]]["class"]: path["weight"] for path in answer["explanation"]["paths"]
    }
    assert weights == answer["probabilities"] == {"a": 0.75, "b": 0.25}


def test_awkward_text_is_kept_whole_in_the_document(client, grow):
    words = ["Paris, TX", "D'Arcy", "a\\b", 'R&D <"x">', "two\nlines"]
    csv.writer(file := io.StringIO()).writerows([["job title", "y"], *([word, word] for word in words * 2)])
    tree = grow(file.getvalue())
    split = tree["nodes"][0]["split"]
    assert (split["attribute"], [branch["values"][0] for branch in split["branches"]]) == (
        "job title",
        sorted(words),
    )
    assert [row["class"] for row in predict(client, tree, [{"job title": word} for word in words])] == words


@pytest.mark.parametrize("name", ["^a.*$", "*"])
def test_a_name_that_looks_like_a_pattern_is_only_a_name(client, grow, name):
    text = f"{name},ab,y\np,1,{name}\nq,1,b\n"
    tree = grow(text)
    url, query = f"/v1/trees/{tree['id']}/predictions", {"keep": name}
    for format in ("csv", "parquet"):
        file = client.get(f"/v1/datasets/{tree['dataset_id']}/rows?format={format}").data
        first = client.post(url, data=file, query_string=query).json["predictions"][0]
        assert (first["kept"], first["class"]) == ({name: "p"}, name)
        as_csv = client.post(url, data=file, query_string=query, headers={"Accept": "text/csv"})
        assert as_csv.text.startswith(f"{name},class,probability_{name},probability_b,unseen\np,{name},")
