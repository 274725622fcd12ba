"""All of a document but its nodes: what an upload guarantees for a tree that is built here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import Refusal
from ...table import ALWAYS_MISSING, Limits
from ...table.cells import clean, date_pattern, quote, unit_of
from .faults import invalid


def check_head(head: Mapping[str, Any], limits: Limits) -> None:
    attributes = head["attributes"]
    if len(attributes) > limits.columns:
        raise invalid("attributes", f"has over {limits.columns:,} items, which is the limit of columns")
    _check_names("target and attributes", [head["target"], *(each["name"] for each in attributes)], limits)
    for index, attribute in enumerate(attributes):
        path, categories = f"attributes[{index}].categories", attribute.get("categories", ())
        if categories and attribute["type"] != "categorical":
            raise invalid(path, f"is given, but the attribute's type is {attribute['type']}")
        if not ALWAYS_MISSING.isdisjoint(categories):
            raise invalid(path, 'has "" or "?", which mean a missing value')
        _check_names(path, categories, limits)
    _check_classes(head, limits)
    _check_reading(head["reading"])


def _check_names(path: str, names: Sequence[str], limits: Limits) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise invalid(path, f"must not have {quote(name)} twice")
        if len(name) > limits.cell_bytes:
            raise invalid(path, f"must not have {quote(name)}, which is over {limits.cell_bytes:,} bytes")
        if not name or name != clean(name):
            raise invalid(path, f"must not have {quote(name)}, since no cell is read as that text")


def _check_classes(head: Mapping[str, Any], limits: Limits) -> None:
    classes = head.get("classes", ())
    if head.get("task") == "regression":
        if classes:
            raise invalid("classes", "is given, but the task is regression")
    elif not 1 <= len(classes) <= limits.classes:
        raise invalid("classes", f"must have from 1 to {limits.classes:,} items")
    _check_names("classes", classes, limits)
    known = set(classes)
    for actual, cost in (head["options"].get("costs") or {}).items():
        for name in (actual, *(cost if isinstance(cost, Mapping) else ())):
            if name not in known:
                raise invalid("options.costs", f"names {quote(name)}, which is not among the classes")


def _check_reading(reading: Mapping[str, Any]) -> None:
    if reading["decimal"] not in (None, ".", ","):
        raise invalid("reading.decimal", 'must be ".", "," or null')
    if reading["date_format"] is not None and not _is_date_pattern(reading["date_format"]):
        raise invalid("reading.date_format", "must give a year, a month and a day, like %d/%m/%Y")
    for unit in reading.get("units", {}).values():
        if unit not in (unit_of(f"{unit}1"), unit_of(f"1 {unit}")):
            raise invalid("reading.units", f"has {quote(unit)}, which is not a unit")


def _is_date_pattern(text: str) -> bool:
    try:
        return date_pattern(text) == text
    except Refusal:
        return False
