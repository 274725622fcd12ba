"""Why a row got its prediction."""

from math import isnan
from typing import Any

import numpy as np

from .condition import Condition
from .predict import find_paths
from .tree import LEAF, Tree

MOST_PATHS = 100
"""A row with many missing values can reach every leaf. Only its heaviest paths are spelled out."""


def explain(tree: Tree, row: np.ndarray) -> dict[str, Any]:
    """The paths that one row of cells takes, and the missing and unseen values that mattered."""
    ends = sorted(find_paths(tree, row), key=lambda end: (-end[1], end[0]))
    paths = [_path(tree, row, node, share) for node, share in ends[:MOST_PATHS]]
    missing = (test["attribute"] for path in paths for test in path["tests"] if test["missing"])
    unseen = (attribute.name for node, _ in ends if (attribute := tree.attribute(node)))
    return {
        "paths": paths,
        "omitted_paths": len(ends) - len(paths),
        "missing": list(dict.fromkeys(missing)),
        "unseen": list(dict.fromkeys(unseen)),
    }


def _path(tree: Tree, row: np.ndarray, end: int, share: float) -> dict[str, Any]:
    path = tree.path(end)
    steps = zip(path[:-1], tree.conditions(path[1:]), strict=True)
    return {
        "weight": share,
        "tests": [_test(tree, row, node, branch) for node, branch in steps],
        "node": end,
        "leaf": bool(tree.nodes.attribute[end] == LEAF),
        "support": float(tree.weights[end]),
        **_answer(tree, end),
    }


def _answer(tree: Tree, node: int) -> dict[str, Any]:
    if tree.estimates:
        _, deviation, value, *interval = (float(each[node]) for each in tree.estimates)
        return {"value": value, "interval": interval, "deviation": deviation}
    # Unless they are adjusted, `tree.probabilities` would double the memory that the tree takes.
    counts = tree.nodes.counts[node]
    probabilities = tree.probabilities[node] if tree.adjusted else counts / tree.weights[node]
    return {
        "class": tree.classes[tree.labels[node]],
        "counts": counts.tolist(),
        "probabilities": dict(zip(tree.classes, probabilities.tolist(), strict=True)),
    }


def _test(tree: Tree, row: np.ndarray, node: int, branch: Condition) -> dict[str, Any]:
    """Here `missing` says whether this row lacks the value, not whether the branch takes such rows."""
    missing = isnan(row[tree.input_of[node]])
    blended = missing and not branch.takes_missing
    share = float(tree.weights[branch.node] / tree.weights[node]) if blended else 1.0
    test = {"attribute": branch.attribute.name, **branch.as_json()}
    return {"node": node, **test, "missing": missing, "share": share}
