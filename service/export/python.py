"""A module that needs only the standard library: standalone.py, with this tree in place of its own."""

from collections.abc import Iterator
from importlib.resources import files
from math import floor

from ..table import ALWAYS_MISSING, format_date
from .outline import Outline

_MARK = "# The tree.\n"
_CODE = files(__package__).joinpath("standalone.py").read_text(encoding="utf-8").partition(_MARK)[0]


def write_python(outline: Outline) -> Iterator[str]:
    tree, conventions = outline.tree, outline.tree.conventions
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
    counts = outline.joined_counts("{}: {!r}, ".format)
    for node, children in enumerate(outline.children):
        yield f"    ({{{counts[node][:-2]}}}, {_split(outline, node) if children else None}),"
    yield "]"


def _split(outline: Outline, node: int) -> tuple[object, ...]:
    children, conditions = outline.children[node], outline.conditions
    first = conditions[children.start]
    test: object = first.at_most
    if first.attribute.type == "categorical":
        test = {category: child for child in children for category in conditions[child].categories}
    elif first.attribute.type == "date":
        test = format_date(floor(first.at_most))
    if_missing = [child for child in children if conditions[child].takes_missing] or list(children)
    return first.attribute.name, test, children.start, if_missing
