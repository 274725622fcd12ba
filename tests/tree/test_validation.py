"""A document from outside is refused with the place of its fault, or else is a sound tree."""

import json

import pytest

from gaintree.errors import Refusal
from gaintree.learn import Learner
from gaintree.table import Limits, read_table
from gaintree.tree import write_document
from gaintree.tree.validation import read_untrusted
from tests.export.probes import mixed_prices
from tests.support.tables import ROOT

ROOT_BRANCH, THRESHOLDS = "nodes.0.split.branches.0", "nodes.3.split.branches"


@pytest.fixture(scope="module")
def tennis():
    with (ROOT / "examples/tennis.csv").open("rb") as file:
        return write_document(Learner(read_table(file).table, "gain_ratio", {"shrinkage": 1}).fit())


@pytest.fixture(scope="module")
def prices():
    return write_document(Learner(mixed_prices(), "variance", {"max_depth": 1, "pruning": "none"}).fit())


def changed(text, path, value):
    owner = document = json.loads(text)
    *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in keys:
        owner = owner[key]
    owner[last] = value(owner[last]) if callable(value) else value
    return document


def refusal(document, **limits):
    with pytest.raises(Refusal) as raised:
        read_untrusted(document, Limits(**limits))
    assert raised.value.code == "invalid_tree"
    return str(raised.value)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("nodes", lambda nodes: nodes[:-1], "has 7 items, but a branch leads to node 7"),
        ("nodes", lambda nodes: [*nodes, nodes[-1] | {"id": 8}], "nodes[8] has no branch that leads to it"),
        ("nodes.1.id", True, "nodes[1].id must be 1"),
        ("nodes.1.counts", [4], "nodes[1].counts must be a list of 2 numbers"),
        ("nodes.1.counts", [-1, 5], "nodes[1].counts must be from 0"),
        ("nodes.1.counts", [0, 0], "nodes[1].counts must come to more than 0"),
        ("nodes.1.counts", [0, 5], "nodes[0].counts must be the sum of its children's"),
        ("nodes.1.probabilities", [0.5, 0.6], "nodes[1].probabilities must add up to 1"),
        ("nodes.1.class", "no", "nodes[1].class must be the one with the least expected cost"),
        ("nodes.1.value", 1, 'nodes[1] has "value"'),
        ("nodes.0.split.attribute", "play", "must be the name of one of the attributes"),
        (f"{ROOT_BRANCH}.node", 0, "branches[0].node must be 1"),
        (f"{ROOT_BRANCH}.node", 2**40, "branches[0].node must be 1"),
        (f"{ROOT_BRANCH}.values", ["foggy"], 'must list only categories of "outlook"'),
        (f"{ROOT_BRANCH}.values", ["sunny"], "has a branch already"),
        (THRESHOLDS, lambda both: [each | {"missing": True} for each in both], "more than one branch"),
        (f"{THRESHOLDS}.0.op", ">", 'must be "<=" and then ">"'),
        (f"{THRESHOLDS}.0.value", "75", "branches[0].value must be a number"),
        (f"{THRESHOLDS}.0.value", 76, "must both have the same value"),
        ("attributes.2.type", "date", "must be a date"),
        ("attributes.1.name", "play", 'must not have "play" twice'),
        ("classes", ["no", "y\0es"], "no cell is read as that text"),
        ("options.costs", {"yes": {"maybe": 2}}, 'names "maybe"'),
        ("reading.date_format", "%Y", "reading.date_format must give"),
        ("reading.units", {"humidity": "(("}, "is not a unit"),
        ("summary.leaves", 9, "summary is not that of the nodes"),
    ],
)
def test_a_fault_is_named(tennis, path, value, message):
    assert message in refusal(changed(tennis, path, value))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("nodes.1.interval", lambda bounds: bounds[::-1], "nodes[1].interval must hold the value"),
        ("nodes.1.deviation", -1, "must be 0 or more"),
        ("nodes.1.value", 1e200, "nodes[1].value must be within"),
        ("nodes.1.weight", 1, "nodes[0].weight must be the sum"),
        ("classes", ["a"], "the task is regression"),
        ("task", "classification", "classes must have from 1"),
    ],
)
def test_a_fault_of_a_regression_tree_is_named(prices, path, value, message):
    assert message in refusal(changed(prices, path, value))


@pytest.mark.parametrize(
    ("limit", "message"),
    [("columns", "over 1 items"), ("classes", "from 1 to 1"), ("cell_bytes", "over 1 bytes")],
)
def test_the_limits_of_an_upload_hold(tennis, limit, message):
    assert message in refusal(json.loads(tennis), **{limit: 1})


@pytest.mark.parametrize("path", [f"{ROOT_BRANCH}.missing", "nodes.0.split.raised"])
def test_a_false_flag_is_no_flag(tennis, path):
    assert write_document(read_untrusted(changed(tennis, path, False), Limits())) == tennis
