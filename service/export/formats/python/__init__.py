"""A module that needs only the standard library: standalone.py, with this tree in place of its own."""

from collections.abc import Iterator
from importlib.resources import files
from math import floor

from ....table import Task, format_date
from ....table.cells import boolean_words, is_day_first
from ....table.cells.dates import ZONES
from ....table.cells.units import unit_pattern
from ....tree import INTERVAL_DEVIATIONS, Estimates
from ...spellings import NOT_AVAILABLE, exact_threshold, numeric_markers, text_markers
from ...traversal import Traversal

_ANSWERS_MARK, _TREE_MARK = "# The answers.\n", "# The tree.\n"

Constants = dict[str, object]


def write_python(traversal: Traversal) -> Iterator[str]:
    tree, conventions = traversal.tree, traversal.tree.conventions
    of_task, answers = _values(tree.estimates) if tree.estimates else _classes(traversal)
    constants = {
        "TARGET": tree.target,
        **of_task,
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
    yield _code(tree.task) + _TREE_MARK
    yield from (f"{name} = {value!r}" for name, value in constants.items())
    yield "INPUTS = {"
    for attribute in tree.inputs:
        yield f"    {attribute.name!r}: ({attribute.type!r}, {dict.fromkeys(attribute.categories)!r}),"
    yield "}"
    yield "NODES = ["
    for node, answer in enumerate(answers):
        yield f"    ({answer}, {_split(traversal, node) if traversal.children[node] else None}),"
    yield "]"


def _code(task: Task) -> str:
    """standalone.py up to its tree, with the functions of this task."""
    shared, own = (
        files(__package__).joinpath(f"{name}.py").read_text("utf-8") for name in ("standalone", task)
    )
    functions = own.partition(_ANSWERS_MARK)[2]
    return shared.partition(_TREE_MARK)[0].replace(_ANSWERS_MARK, f"{functions}\n\n")


def _classes(traversal: Traversal) -> tuple[Constants, Iterator[str]]:
    """The constants that classification.py needs, and each node's answer."""
    tree, costs = traversal.tree, traversal.costs
    probabilities = traversal.joined_probabilities(
        lambda node, label: f"{label}: {tree.probabilities.item(node, label)!r}", separator=", "
    )
    answers = (f"{label}, {{{probabilities[node]}}}" for node, label in enumerate(tree.labels.tolist()))
    return {"CLASSES": list(tree.classes), "COSTS": None if costs is None else costs.tolist()}, answers


def _values(estimates: Estimates) -> tuple[Constants, Iterator[str]]:
    """Likewise for regression.py."""
    figures = zip(estimates.value.tolist(), estimates.lower.tolist(), estimates.upper.tolist(), strict=True)
    return {"INTERVAL_DEVIATIONS": INTERVAL_DEVIATIONS}, (", ".join(map(repr, each)) for each in figures)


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
