"""With default options the builder gives Weka's J48 tree, node for node."""

import json

import pytest

from gaintree.learn import Learner
from gaintree.table import read_table


def differences(tree, node, expected, path="root"):
    branches = tree.branches(node)
    if "class" in expected:
        leaf = not branches and tree.classes[tree.labels[node]] == expected["class"]
        return [] if leaf and tree.weights[node] == pytest.approx(expected["weight"], abs=1e-3) else [path]
    children = {branch.categories[0] if branch.op == "in" else branch.op: branch.node for branch in branches}
    if (
        children.keys() != expected["branches"].keys()
        or tree.attributes[tree.nodes.attribute[node]].name != expected["attribute"]
        or branches[0].threshold != expected.get("threshold")
    ):
        return [path]
    return [
        difference
        for key, child in children.items()
        for difference in differences(tree, child, expected["branches"][key], f"{path}/{key}")
    ]


def test_default_trees_equal_j48s(reference_data):
    found = {}
    for path in sorted(reference_data.glob("*.csv")):
        with path.open("rb") as file:
            tree = Learner(read_table(file).table, "gain_ratio", {}).fit()
        found[path.stem] = differences(tree, 0, json.loads(path.with_suffix(".j48.json").read_text()))
    assert len(found) == 36
    assert {name: paths for name, paths in found.items() if paths} == {}
