"""A branch's condition, the rule of a path, and a node's class."""

import json
from dataclasses import replace
from datetime import date

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.learn import Learner
from gaintree.table import Attribute, Table, parse_date
from gaintree.tree import Condition, choose_classes, write_document
from tests.learn.tables import tables
from tests.support.tables import make_table


def grow(columns, **options):
    options = {"min_cases": 1, "pruning": "none", "threshold_penalty": False, **options}
    return Learner(make_table(columns), "information_gain", options).fit()


def test_a_condition_is_written_as_json_without_a_tree():
    size, day, city = Attribute("size", "numeric"), Attribute("day", "date"), Attribute("city", "categorical")

    assert Condition(size, at_most=0.0).as_json() == {"op": "<=", "value": 0}
    assert Condition(day, above=parse_date("2020-01-05")).as_json() == {"op": ">", "value": "2020-01-05"}
    assert Condition(city, categories=["Oslo"], takes_missing=True).as_json() == {
        "op": "in",
        "values": ["Oslo"],
        "missing": True,
    }


def test_branches_name_their_nodes_and_a_leaf_has_none():
    tree = grow({"day": [date(2020, 1, 5), date(2020, 2, 1)], "y": ["a", "b"]})

    assert [(branch.node, branch.op) for branch in tree.branches(0)] == [(1, "<="), (2, ">")]
    assert tree.branches(1) == []


def test_a_rule_merges_the_tests_on_one_attribute():
    tree = grow({"x": [1, 2, 3, 4, 4, 4], "y": list("abbaab")}, max_depth=2)
    (leaf,) = [node for node in range(len(tree)) if not tree.children(node) and tree.labels[node] == 1]
    (condition,) = tree.rule(leaf).values()

    assert (condition.above, condition.at_most) == (1, 3)
    assert tree.rule(0) == {}


def test_the_first_of_the_classes_that_tie_is_chosen():
    assert choose_classes(np.array([[1, 3, 2], [2, 2, 1], [1, 2, 2 + 1e-9]])).tolist() == [1, 0, 1]


@settings(max_examples=25)
@given(table=tables, sided=st.booleans(), grouped=st.booleans())
def test_the_document_writes_each_branch_as_its_condition_does(table, sided, grouped):
    first = table.columns[0]
    if first.type == "numeric":
        first = replace(first, type="date", values=first.values * 86_400_000)
    options = {
        "pruning": "none",
        "missing_values": "best_side" if sided else "fractional",
        "categorical_splits": "grouped" if grouped else "multiway",
    }
    tree = Learner(Table([first, *table.columns[1:]], "y"), "gain_ratio", options).fit()

    for node in json.loads(write_document(tree))["nodes"]:
        expected = [branch.as_json() | {"node": branch.node} for branch in tree.branches(node["id"])]
        assert node.get("split", {}).get("branches", []) == expected
