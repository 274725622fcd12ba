"""The document holds the whole tree, and predictions follow it."""

import json
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.learn import Learner
from gaintree.table import UNSEEN
from gaintree.tree import explain, find_unseen, predict, read_document, write_document
from tests.learn.tables import outline, tables
from tests.support.tables import make_table

ID3 = {"min_cases": 1, "pruning": "none"}
options = st.sampled_from(
    [{}, ID3, ID3 | {"missing_values": "best_side"}, ID3 | {"categorical_splits": "grouped"}]
)


def walk(document, row, node=0):
    """Predict from the JSON alone, as a client would."""
    here = document["nodes"][node]
    counts, branches = np.array(here["counts"]), here.get("split", {}).get("branches", [])
    value = row[here["split"]["attribute"]] if branches else None
    for branch in branches:
        if value is None:
            taken = branch.get("missing")
        else:
            taken = (
                value in branch["values"]
                if branch["op"] == "in"
                else (value > branch["value"]) == (branch["op"] == ">")
            )
        if taken:
            return walk(document, row, branch["node"])
    if branches and value is None:
        children = [branch["node"] for branch in branches]
        return (
            sum(sum(document["nodes"][child]["counts"]) * walk(document, row, child) for child in children)
            / counts.sum()
        )
    return counts / counts.sum()


@settings(max_examples=50)
@given(table=tables, options=options)
def test_a_document_reads_back_as_the_same_tree(table, options):
    tree = Learner(table, "gain_ratio", options).fit()
    document = write_document(tree, id="t")
    assert outline(read_document(document)) == outline(tree)
    assert write_document(read_document(document), id="t") == document


@settings(max_examples=50)
@given(table=tables, options=options)
def test_walking_the_document_gives_the_predictions_and_the_explanations(table, options):
    tree = Learner(table, "gain_ratio", options).fit(np.arange(0, table.rows, 2))
    document, cells = json.loads(write_document(tree)), table.cells(tree.inputs)
    labels, probabilities = predict(tree, cells)
    for row in range(min(table.rows, 20)):
        values = {each.name: [*each.values.tolist(), None][each.codes[row]] for each in table.columns}
        assert probabilities[row] == pytest.approx(walk(document, values))
        assert probabilities[row, labels[row]] == pytest.approx(probabilities[row].max(), abs=1e-6)
        paths = explain(tree, cells[:, row])["paths"]
        blended = sum(path["weight"] * np.array([*path["probabilities"].values()]) for path in paths)
        assert blended == pytest.approx(probabilities[row])


@settings(max_examples=30)
@given(table=tables, depth=st.integers(0, 3))
def test_trimming_gives_the_tree_grown_to_that_depth(table, depth):
    trimmed = Learner(table, "gain_ratio", ID3).fit().trimmed(depth)
    assert outline(trimmed) == outline(Learner(table, "gain_ratio", ID3 | {"max_depth": depth}).fit())


def test_an_unseen_category_gets_the_nodes_proportions_and_is_flagged():
    tree = Learner(
        make_table({"colour": ["red", "red", "red", "blue"], "y": list("aaab")}), "gain_ratio", ID3
    ).fit()
    cells = np.array([[0, UNSEEN]])
    assert predict(tree, cells)[1].tolist() == [[0, 1], [0.75, 0.25]]
    assert find_unseen(tree, cells) == {1: ["colour"]}
    assert explain(tree, cells[:, 1])["unseen"] == ["colour"]


def test_smoothing_adds_one_to_each_count():
    tree = Learner(make_table({"x": [1, 1, 2, 2], "y": list("aabb")}), "gain_ratio", ID3).fit()
    assert predict(tree, np.array([[1.0]]), smooth=True)[1].tolist() == [[0.75, 0.25]]


def test_awkward_text_and_dates_are_kept_whole():
    names = ['R&D <"x">', "a\\b", "line\nbreak", "Париж, 🌳"]
    days = [date(2020, 1, 1), date(2020, 3, 1)]
    table = make_table(
        {'job "title"': names * 2, "day": [days[0]] * 4 + [days[1]] * 4, "y": [*names, *names[:2], "p", "p"]}
    )
    text = write_document(Learner(table, "information_gain", ID3).fit())
    splits = [node["split"] for node in json.loads(text)["nodes"] if "split" in node]
    assert [branch["values"] for branch in splits[0]["branches"]] == [[name] for name in sorted(names)]
    assert splits[1]["branches"][0]["value"] == "2020-01-01"
    assert write_document(read_document(text)) == text
