"""JSON in which each node holds its children."""

from collections.abc import Iterator
from math import inf
from typing import Any

import numpy as np
import orjson

from ..errors import Refusal
from ..table import format_date
from .outline import Condition, Outline

MAX_DEPTH = 100
"""A level of the tree is two levels of JSON, and many parsers give up at 256."""


def write_nested(outline: Outline) -> Iterator[str]:
    tree = outline.tree
    if tree.depth > MAX_DEPTH:
        raise Refusal(
            "tree_too_deep",
            f"This tree is {tree.depth} levels deep, and JSON parsers fail on more than about {MAX_DEPTH}. "
            f"Trim it with max_depth={MAX_DEPTH}, or fetch the tree document, which is flat.",
            option="max_depth",
        )
    nodes: list[dict[str, Any]] = [
        {"id": node, "class": tree.classes[label], "counts": counts}
        for node, (label, counts) in enumerate(
            zip(outline.labels, np.ascontiguousarray(tree.nodes.counts), strict=True)
        )
    ]
    for node, condition in outline.conditions.items():
        nodes[node]["when"] = _test(condition)
    for entry, children in zip(nodes, outline.children, strict=True):
        if children:
            entry["children"] = nodes[children.start : children.stop]
    document = {"target": tree.target, "classes": list(tree.classes), **nodes[0]}
    yield orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _test(condition: Condition) -> dict[str, Any]:
    attribute = condition.attribute
    test: dict[str, Any]
    if attribute.type == "categorical":
        test = {"attribute": attribute.name, "op": "in", "values": condition.categories}
    else:
        op, threshold = ("<=", condition.at_most) if condition.at_most < inf else (">", condition.above)
        value = format_date(threshold) if attribute.type == "date" else threshold
        test = {"attribute": attribute.name, "op": op, "value": value}
    if condition.takes_missing:
        test["missing"] = True
    return test
