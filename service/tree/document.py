"""The tree document: the stored and served form of a tree, with all that a prediction needs."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import orjson

from .. import memory
from ..table import Attribute, Conventions, parse_date
from .node_json import write_nodes
from .tree import LEAF, NO_CHILD, Estimates, Nodes, Tree, informative_value, offsets

FORMAT = 1

_BLOCK_BYTES = 1 << 20
_NODES, _NODE = b',"nodes":[', b'{"id":'
"""How the list of nodes and each node begin. Neither can lie within a string, where quotes are escaped."""
_BYTES_PER_PARSED_BYTE, _BYTES_PER_PARSED_NODE = 30, 1200


def write_document(tree: Tree, **ids: str | None) -> bytes:
    head = {
        "format": FORMAT,
        **ids,
        "criterion": tree.criterion,
        "options": tree.options,
        **({"selection": tree.selection} if tree.selection else {}),
        **({"built_with": tree.built_with} if tree.built_with else {}),
        "task": tree.task,
        "target": tree.target,
        **({} if tree.estimates else {"classes": tree.classes}),
        "reading": asdict(tree.conventions),
        "attributes": _attributes(tree),
        **({"training": tree.training} if tree.training else {}),
        "summary": tree.summary,
        "information": _information(tree),
    }
    return b"".join([orjson.dumps(head)[:-1], _NODES, write_nodes(tree), b"]}"])


def _attributes(tree: Tree) -> list[dict[str, Any]]:
    described: list[dict[str, Any]] = [
        {"name": attribute.name, "type": attribute.type, "importance": share}
        for attribute, share in zip(tree.attributes, tree.importances.tolist(), strict=True)
    ]
    for index, attribute in zip(tree.tested, tree.inputs, strict=True):
        if attribute.type == "categorical":
            described[index]["categories"] = attribute.categories
    return described


def _information(tree: Tree) -> list[dict[str, Any]]:
    """For each depth, the impurity that is left if the tree is cut off there."""
    removed_above, whole = (
        np.append(0, np.cumsum(tree.impurity_removed))[tree.levels[:-1]],
        tree.impurities[0],
    )
    # Rounding clears what is left of the sum's error where the leaves are pure.
    if tree.estimates:
        shares = np.round(removed_above / (whole or 1), 14).clip(max=1).tolist()
        return [
            {"depth": depth, "residual_variance": float(whole * (1 - share)), "explained_share": share}
            for depth, share in enumerate(shares)
        ]
    residuals = np.abs(np.round(whole - removed_above, 14))
    values = informative_value(residuals, len(tree.classes))
    return [
        {"depth": depth, "residual_entropy": residual, "informative_value": value}
        for depth, (residual, value) in enumerate(zip(residuals.tolist(), values.tolist(), strict=True))
    ]


def read_document(text: bytes) -> Tree:
    """The request is charged for the parsing. The tree that results is the caller's to charge."""
    start = text.rfind(_NODES + _NODE) if len(text) > _BLOCK_BYTES else -1
    if start < 0:
        with memory.charged(_BYTES_PER_PARSED_BYTE * len(text)):
            document = orjson.loads(text)
            return _read_tree(document, len(document["nodes"]), [document["nodes"]])
    size = text.count(_NODE, start)
    with memory.charged(_BYTES_PER_PARSED_BYTE * (start + _BLOCK_BYTES) + _BYTES_PER_PARSED_NODE * size):
        return _read_tree(orjson.loads(text[:start] + b"}"), size, _parse_blocks(text, start + len(_NODES)))


def _parse_blocks(text: bytes, start: int) -> Iterator[list[dict[str, Any]]]:
    """The nodes, some at a time. As Python lists, the counts of many classes take far more than as arrays."""
    while (end := text.find(b"," + _NODE, start + _BLOCK_BYTES)) >= 0:
        yield orjson.loads(b"[%s]" % text[start:end])
        start = end + 1
    yield orjson.loads(b"[" + text[start : text.rindex(b"}")])


def _read_tree(document: dict[str, Any], size: int, blocks: Iterable[list[dict[str, Any]]]) -> Tree:
    nodes: list[dict[str, Any]] = []
    by_class: dict[str, np.ndarray] = {}
    for block in blocks:
        for key in block[0].keys() & {"counts", "probabilities"}:
            if key not in by_class:
                by_class[key] = np.empty((size, len(document["classes"])))
            by_class[key][len(nodes) : len(nodes) + len(block)] = [node.pop(key) for node in block]
        nodes += block
    attributes = [
        Attribute(attribute["name"], attribute["type"], attribute.get("categories", ()))
        for attribute in document["attributes"]
    ]
    is_regression = document.get("task") == "regression"
    counts = np.array([[node["weight"]] for node in nodes], float) if is_regression else by_class["counts"]
    return Tree(
        _read_nodes(nodes, attributes, counts),
        attributes,
        document["target"],
        () if is_regression else document["classes"],
        Conventions(**document["reading"]),
        document["criterion"],
        document["options"],
        document.get("selection"),
        by_class.get("probabilities"),
        document.get("built_with"),
        document.get("training"),
        _read_estimates(nodes) if is_regression else None,
    )


def _read_estimates(nodes: list[dict[str, Any]]) -> Estimates:
    figures = [
        (node.get("mean", node["value"]), node["deviation"], node["value"], *node["interval"])
        for node in nodes
    ]
    return Estimates(*np.array(figures, np.float64).T.copy())


def _read_nodes(nodes: list[dict[str, Any]], attributes: list[Attribute], counts: np.ndarray) -> Nodes:
    index_of = {attribute.name: index for index, attribute in enumerate(attributes)}
    split_ids = [node["id"] for node in nodes if "split" in node]
    splits = [nodes[node]["split"] for node in split_ids]
    tested = [index_of[split["attribute"]] for split in splits]
    routes = [
        sorted((codes[value], branch["node"]) for branch in split["branches"] for value in branch["values"])
        if (codes := attributes[attribute].positions)
        else ()
        for split, attribute in zip(splits, tested, strict=True)
    ]
    pairs = np.array([pair for node in routes for pair in node], np.int64).reshape(-1, 2)

    def by_node(values: list[Any], at_leaves: float) -> np.ndarray:
        array = np.full(len(nodes), at_leaves)
        array[split_ids] = values
        return array

    return Nodes(
        counts=counts,
        attribute=by_node(tested, LEAF),
        threshold=by_node([_threshold(split) for split in splits], np.nan),
        first_child=offsets(by_node([len(split["branches"]) for split in splits], 0), start=1),
        missing_child=by_node([_missing_child(split) for split in splits], NO_CHILD),
        first_route=offsets(by_node([len(node) for node in routes], 0)),
        route_category=pairs[:, 0].copy(),
        route_child=pairs[:, 1].copy(),
        gain=by_node([split["gain"] for split in splits], 0.0),
        score=by_node([split["score"] for split in splits], 0.0),
        raised=by_node(["raised" in split for split in splits], False),
    )


def _threshold(split: dict[str, Any]) -> float:
    value = split["branches"][0].get("value", np.nan)
    return parse_date(value) if isinstance(value, str) else value


def _missing_child(split: dict[str, Any]) -> int:
    for branch in split["branches"]:
        if "missing" in branch:
            return branch["node"]
    return NO_CHILD
