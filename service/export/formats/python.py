"""A module that needs only the standard library: standalone.py, with this tree in place of its own."""

from collections.abc import Iterator
from importlib.resources import files
from math import floor

from ...table import ALWAYS_MISSING, format_date
from ..traversal import Traversal

_MARK = "# The tree.\n"
_CODE = files(__package__).joinpath("standalone.py").read_text(encoding="utf-8").partition(_MARK)[0]


def write_python(traversal: Traversal) -> Iterator[str]:
    tree, conventions = traversal.tree, traversal.tree.conventions
    yield _CODE + _MARK
    yield f"TARGET = {tree.target!r}"
    yield f"CLASSES = {list(tree.classes)!r}"
    yield f"MISSING = {sorted(ALWAYS_MISSING.union(conventions.missing))!r}"
    yield f"DECIMAL = {conventions.decimal or '.'!r}"
    yield f"DATE_FORMAT = {conventions.date_format!r}"
    yield "INPUTS = {"
    for attribute in tree.inputs:
        yield f"    {attribute.name!r}: ({attribute.type!r}, {dict.fromkeys(attribute.categories)!r}),"
    yield "}"
    yield "NODES = ["
    counts = traversal.joined_counts(lambda label, weight: f"{label}: {weight!r}", separator=", ")
    for node, children in enumerate(traversal.children):
        yield f"    ({{{counts[node]}}}, {_split(traversal, node) if children else None}),"
    yield "]"


def _split(traversal: Traversal, node: int) -> tuple[object, ...]:
    children, conditions = traversal.children[node], traversal.conditions
    first = conditions[children.start]
    test: object = first.threshold
    if first.attribute.type == "categorical":
        test = {category: child for child in children for category in conditions[child].categories}
    elif first.attribute.type == "date":
        test = format_date(floor(first.threshold))
    if_missing = [child for child in children if conditions[child].takes_missing] or list(children)
    return first.attribute.name, test, children.start, if_missing
