"""Why a row got its prediction."""

from itertools import pairwise
from typing import Any

import numpy as np

from ..table import format_date
from .predict import find_paths
from .tree import LEAF, NO_CHILD, Tree

MOST_PATHS = 100
"""A row with many missing values can reach every leaf. Only its heaviest paths are spelled out."""


def explain(tree: Tree, row: np.ndarray) -> dict[str, Any]:
    """The paths that one row of cells takes, and the missing and unseen values that mattered."""
    ends = sorted(find_paths(tree, row), key=lambda end: (-end[1], end[0]))
    paths = [_path(tree, row, node, share) for node, share in ends[:MOST_PATHS]]
    missing = (test["attribute"] for path in paths for test in path["tests"] if test["missing"])
    unseen = (_name(tree, node) for node, _ in ends if tree.nodes.attribute[node] != LEAF)
    return {
        "paths": paths,
        "omitted_paths": len(ends) - len(paths),
        "missing": list(dict.fromkeys(missing)),
        "unseen": list(dict.fromkeys(unseen)),
    }


def _name(tree: Tree, node: int) -> str:
    return tree.attributes[tree.nodes.attribute[node]].name


def _path(tree: Tree, row: np.ndarray, end: int, share: float) -> dict[str, Any]:
    counts, support = tree.nodes.counts[end], float(tree.weights[end])
    return {
        "weight": share,
        "tests": [_test(tree, row, node, child) for node, child in pairwise(tree.path(end))],
        "node": end,
        "leaf": bool(tree.nodes.attribute[end] == LEAF),
        "class": tree.classes[tree.labels[end]],
        "support": support,
        "counts": counts.tolist(),
        "probabilities": dict(zip(tree.classes, (counts / support).tolist(), strict=True)),
    }


def _test(tree: Tree, row: np.ndarray, node: int, child: int) -> dict[str, Any]:
    nodes, attribute = tree.nodes, tree.attributes[tree.nodes.attribute[node]]
    missing = bool(np.isnan(row[tree.input_of[node]]))
    test: dict[str, Any] = {"node": node, "attribute": attribute.name}
    if attribute.type == "categorical":
        routes = slice(nodes.first_route[node], nodes.first_route[node + 1])
        taken = nodes.route_category[routes][nodes.route_child[routes] == child]
        test |= {"op": "in", "values": [attribute.categories[category] for category in taken]}
    else:
        threshold = float(nodes.threshold[node])
        test["op"] = "<=" if child == nodes.first_child[node] else ">"
        test["value"] = format_date(threshold) if attribute.type == "date" else threshold
    blended = missing and nodes.missing_child[node] == NO_CHILD
    share = float(tree.weights[child] / tree.weights[node]) if blended else 1.0
    return test | {"missing": missing, "share": share}
