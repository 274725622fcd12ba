"""The shape of a document's nodes: each field's type and length, and that the branches form one tree."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from ...table import LATEST, Attribute, parse_date
from ...table.cells import quote
from .faults import invalid

Json = dict[str, Any]

_NUMBER_TYPES = {int, float}  # and not bool


def check_nodes(nodes: Any, head: Mapping[str, Any]) -> list[Json]:
    """The nodes, spelt as `write_document` spells them."""
    if not isinstance(nodes, list) or not nodes:
        raise invalid("nodes", "must be a list that starts with the root")
    attributes = {
        each["name"]: Attribute(each["name"], each["type"], each.get("categories", ()))
        for each in head["attributes"]
    }
    figures = _figures(head, nodes[0])
    required = ["id", *figures] if head.get("task") == "regression" else ["id", "class", *figures]
    next_child = 1
    for index, node in enumerate(nodes):
        path = f"nodes[{index}]"
        if index >= next_child:
            raise invalid(path, "has no branch that leads to it from an earlier node")
        _check_object(path, node, required, optional=["split"])
        _check_index(f"{path}.id", node["id"], index)
        for name, length in figures.items():
            _check_numbers(f"{path}.{name}", node[name], length)
        if not isinstance(node.get("class", ""), str):
            raise invalid(f"{path}.class", "must be text")
        if "split" in node:
            _check_split(f"{path}.split", node["split"], attributes, next_child)
            next_child += len(node["split"]["branches"])
    if next_child > len(nodes):
        raise invalid("nodes", f"has {len(nodes):,} items, but a branch leads to node {next_child - 1}")
    return [{name: node[name] for name in (*required, "split") if name in node} for node in nodes]


def _figures(head: Mapping[str, Any], root: Any) -> dict[str, int | None]:
    """The numeric fields of a node, each with its length if it is a list."""
    if head.get("task") == "regression":
        always = {"value": None, "interval": 2, "weight": None, "deviation": None}
        in_all_or_none: dict[str, int | None] = {"mean": None}
    else:
        always = {"counts": len(head["classes"]), "entropy": None}
        in_all_or_none = {"probabilities": len(head["classes"])}
    return (
        always | in_all_or_none if isinstance(root, dict) and in_all_or_none.keys() <= root.keys() else always
    )


def _check_split(path: str, split: Any, attributes: Mapping[str, Attribute], first_child: int) -> None:
    _check_object(path, split, ["attribute", "gain", "score", "branches"], optional=["raised"])
    _check_numbers(f"{path}.gain", split["gain"])
    _check_numbers(f"{path}.score", split["score"])
    _check_flag(path, split, "raised")
    if not isinstance(split["attribute"], str) or split["attribute"] not in attributes:
        raise invalid(f"{path}.attribute", "must be the name of one of the attributes")
    attribute, branches = attributes[split["attribute"]], split["branches"]
    path += ".branches"
    if not isinstance(branches, list) or len(branches) < 2:
        raise invalid(path, "must be a list of two or more")
    is_categorical = attribute.type == "categorical"
    for index, branch in enumerate(branches):
        required = ["op", "values" if is_categorical else "value", "node"]
        _check_object(f"{path}[{index}]", branch, required, optional=["missing"])
        _check_index(f"{path}[{index}].node", branch["node"], first_child + index)
        _check_flag(f"{path}[{index}]", branch, "missing")
    if sum("missing" in branch for branch in branches) > 1:
        raise invalid(path, "has more than one branch for missing values")
    if is_categorical:
        _check_routes(path, branches, attribute)
    else:
        _check_threshold(path, branches, attribute)


def _check_routes(path: str, branches: list[Json], attribute: Attribute) -> None:
    routed = set()
    for index, branch in enumerate(branches):
        at, values = f"{path}[{index}]", branch["values"]
        if branch["op"] != "in":
            raise invalid(f"{at}.op", f'must be "in", since {quote(attribute.name)} is categorical')
        if not isinstance(values, list) or not (values or "missing" in branch):
            raise invalid(f"{at}.values", "must list one or more categories")
        for value in values:
            if not isinstance(value, str) or value not in attribute.positions:
                raise invalid(f"{at}.values", f"must list only categories of {quote(attribute.name)}")
            if value in routed:
                raise invalid(f"{at}.values", f"has {quote(value)}, which has a branch already")
            routed.add(value)


def _check_threshold(path: str, branches: list[Json], attribute: Attribute) -> None:
    if [branch["op"] for branch in branches] != ["<=", ">"]:
        raise invalid(path, f'must be "<=" and then ">", since {quote(attribute.name)} is not categorical')
    for index, branch in enumerate(branches):
        if attribute.type == "numeric":
            _check_numbers(f"{path}[{index}].value", branch["value"])
        elif not _is_date(branch["value"]):
            raise invalid(f"{path}[{index}].value", "must be a date in ISO 8601, with no time zone")
    if branches[0]["value"] != branches[1]["value"]:
        raise invalid(path, "must both have the same value")


def _is_date(value: Any) -> bool:
    with suppress(TypeError, ValueError):
        return parse_date(value) <= LATEST
    return False


def _check_object(path: str, value: Any, required: Collection[str], optional: Collection[str]) -> None:
    if not isinstance(value, dict):
        raise invalid(path, "must be an object")
    for name in required:
        if name not in value:
            raise invalid(path, f"lacks {quote(name)}")
    for name in value:
        if name not in required and name not in optional:
            raise invalid(path, f"has {quote(name)}, which does not belong there")


def _check_index(path: str, value: Any, expected: int) -> None:
    if type(value) is not int or value != expected:
        raise invalid(path, f"must be {expected}, since nodes are numbered level by level from the root")


def _check_numbers(path: str, value: Any, length: int | None = None) -> None:
    """One number, or a list of this length."""
    if length is None:
        if type(value) not in _NUMBER_TYPES:
            raise invalid(path, "must be a number")
    elif (
        not isinstance(value, list) or len(value) != length or not _NUMBER_TYPES.issuperset(map(type, value))
    ):
        raise invalid(path, f"must be a list of {length:,} numbers")


def _check_flag(path: str, owner: Json, name: str) -> None:
    """A document has a flag only where it is true, so a false one is removed."""
    if not isinstance(owner.get(name, False), bool):
        raise invalid(f"{path}.{name}", "must be true or false")
    if not owner.get(name, True):
        del owner[name]
