"""The few leaves that a reader should see first. The `rules` export has them all."""

from typing import Any

import numpy as np

from ...tree import LEAF, Tree
from .drawing import rule

MOST_RULES = 10


def of_class(tree: Tree, label: int) -> list[dict[str, Any]]:
    """The leaves in which the class is likeliest, if it is commoner there than in all rows."""
    leaves = np.flatnonzero(tree.nodes.attribute == LEAF)
    hits, weights = tree.nodes.counts[:, label], tree.weights
    shares = hits / weights
    likelihood = shares if tree.adjusted_probabilities is None else tree.adjusted_probabilities[:, label]
    leaves = leaves[(shares[leaves] > shares[0]) | (shares[leaves] == 1)]
    best = leaves[np.lexsort((-weights[leaves], -likelihood[leaves]))][:MOST_RULES]
    best = best[np.argsort(-shares[best], kind="stable")]
    return [
        _describe(tree, node)
        | {"share": shares[node], "lift": shares[node] / shares[0], "recall": hits[node] / hits[0]}
        for node in best.tolist()
    ]


def of_values(tree: Tree) -> list[dict[str, Any]]:
    """A regression tree's leaves with the highest values, and those with the lowest."""
    assert tree.estimates
    leaves = np.flatnonzero(tree.nodes.attribute == LEAF)
    ranked = leaves[np.argsort(-tree.estimates.value[leaves], kind="stable")].tolist()
    ends = dict.fromkeys([*ranked[: MOST_RULES // 2], *ranked[-MOST_RULES // 2 :]])
    return [
        _describe(tree, node) | {name: each[node] for name, each in tree.estimates._asdict().items()}
        for node in ends
    ]


def _describe(tree: Tree, node: int) -> dict[str, Any]:
    return {"node": node, "conditions": rule(tree, node), "rows": float(tree.weights[node])}
