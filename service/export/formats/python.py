"""A module that needs only the standard library: standalone.py, with this tree in place of its own."""

from collections.abc import Iterator
from importlib.resources import files
from math import floor

from ...table import format_date
from ...table.cells import boolean_words, is_day_first
from ...table.cells.dates import ZONES
from ...table.cells.units import unit_pattern
from ..spellings import NOT_AVAILABLE, exact_threshold, numeric_markers, text_markers
from ..traversal import Traversal

_MARK = "# The tree.\n"
_CODE = files(__package__).joinpath("standalone.py").read_text(encoding="utf-8").partition(_MARK)[0]


def write_python(traversal: Traversal) -> Iterator[str]:
    tree, conventions = traversal.tree, traversal.tree.conventions
    constants = {
        "TARGET": tree.target,
        "CLASSES": list(tree.classes),
        "COSTS": None if traversal.costs is None else traversal.costs.tolist(),
        "MISSING": text_markers(conventions),
        "MISSING_NUMBERS": numeric_markers(conventions),
        "NOT_AVAILABLE": sorted(NOT_AVAILABLE),
        "FOLD_CASE": conventions.fold_case,
        "DECIMAL": conventions.decimal,
        "UNITS": {name: unit_pattern(unit) for name, unit in conventions.units.items()},
        "BOOLEANS": {each.name: words for each in tree.inputs if (words := boolean_words(each.categories))},
        "DATE_FORMAT": conventions.date_format,
        "DAY_FIRST": is_day_first(conventions.date_format),
        "ZONES": ZONES,
    }
    yield _CODE + _MARK
    yield from (f"{name} = {value!r}" for name, value in constants.items())
    yield "INPUTS = {"
    for attribute in tree.inputs:
        yield f"    {attribute.name!r}: ({attribute.type!r}, {dict.fromkeys(attribute.categories)!r}),"
    yield "}"
    yield "NODES = ["
    probabilities = traversal.joined_probabilities(
        lambda node, label: f"{label}: {tree.probabilities.item(node, label)!r}", separator=", "
    )
    for node, children in enumerate(traversal.children):
        split = _split(traversal, node) if children else None
        yield f"    ({traversal.labels[node]}, {{{probabilities[node]}}}, {split}),"
    yield "]"


def _split(traversal: Traversal, node: int) -> tuple[object, ...]:
    children, conditions = traversal.children[node], traversal.conditions
    first = conditions[children.start]
    test: object
    if first.attribute.type == "categorical":
        test = {category: child for child in children for category in conditions[child].categories}
    elif first.attribute.type == "date":
        test = format_date(floor(first.threshold))
    else:
        test = exact_threshold(first, traversal.tree.conventions)
    if_missing = {child: share for child in children if (share := traversal.share_of_missing(child))}
    return first.attribute.name, test, children.start, if_missing
