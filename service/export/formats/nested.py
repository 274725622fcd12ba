"""JSON in which each node holds its children."""

from collections.abc import Iterator
from typing import Any

import orjson

from ...errors import Refusal
from ..descriptions import describe
from ..traversal import Traversal

MAX_DEPTH = 100
"""A level of the tree is two levels of JSON, and many parsers give up at 256."""


def write_nested(traversal: Traversal) -> Iterator[str]:
    tree = traversal.tree
    if tree.depth > MAX_DEPTH:
        raise Refusal(
            "tree_too_deep",
            f"This tree is {tree.depth} levels deep, and JSON parsers fail on more than about {MAX_DEPTH}. "
            f"Trim it with max_depth={MAX_DEPTH}, or fetch the tree document, which is flat.",
            option="max_depth",
        )
    description = describe(tree)
    nodes: list[dict[str, Any]] = [{"id": node, **description.fields(node)} for node in range(len(tree))]
    for node, condition in traversal.conditions.items():
        nodes[node]["when"] = {"attribute": condition.attribute.name, **condition.as_json()}
        nodes[traversal.parents[node]].setdefault("children", []).append(nodes[node])
    yield orjson.dumps(description.head() | nodes[0]).decode()
