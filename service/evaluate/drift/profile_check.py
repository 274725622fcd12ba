"""Checking the profile in an imported document, which anyone may have written. `profile.py` has its form."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from math import inf
from typing import Any

from ...errors import Refusal
from ...table import LATEST, Attribute, parse_date
from ...tree import Tree
from .profile import MAX_EDGES, MAX_LISTED, MAX_WINDOWS

_MOST_ROWS = 2**40
_RANGES = {"numeric": (-inf, inf), "date": (parse_date("0001-01-01"), LATEST)}


def check_training_profile(tree: Tree) -> None:
    """A trimmed tree's profile has attributes that it no longer tests. Nothing reads those."""
    if (profile := tree.training) is None:
        return
    _require(isinstance(profile, Mapping), "training", "an object")
    _require(_is_count(profile.get("rows")) and profile["rows"], "training.rows", "a count above 0")
    has_windows = _is_list(profile.get("windows"), _is_hash, MAX_WINDOWS)
    _require(has_windows, "training.windows", f"at most {MAX_WINDOWS} hashes of 16 hexadecimal digits")
    _check_predictions(profile.get("predictions"), tree)
    _require(isinstance(profile.get("attributes"), Mapping), "training.attributes", "an object")
    for attribute in tree.inputs:
        _check_attribute(profile["attributes"].get(attribute.name), attribute)


def _check_predictions(predictions: Any, tree: Tree) -> None:
    place = "training.predictions"
    _require(isinstance(predictions, Mapping), place, "an object")
    for name in ("rows", "nodes"):
        _require(_is_count(predictions.get(name)) and predictions[name], f"{place}.{name}", "a count above 0")
    figures, size = predictions.get("figures"), len(tree.classes) or 2
    fits = _is_list(figures, _is_share if tree.classes else _is_number, size) and len(figures) == size
    _require(fits, f"{place}.figures", "a share for each class, or a mean and a deviation")


def _check_attribute(entry: Any, attribute: Attribute) -> None:
    place = f"training.attributes[{attribute.name!r}]"
    _require(isinstance(entry, Mapping), place, "an object, since the tree tests that attribute")
    _require(_is_count(entry.get("missing")), f"{place}.missing", "a count")
    check_bins = _check_listed if attribute.type == "categorical" else _check_edges
    bins, counts = check_bins(entry, attribute, place), entry.get("counts")
    fits = _is_list(counts, _is_count, bins) and len(counts) == bins and any(counts)
    _require(fits, f"{place}.counts", f"{bins} counts that are not all 0")


def _check_listed(entry: Mapping[str, Any], attribute: Attribute, place: str) -> int:
    """Gives the number of bins, as the next does."""
    listed: Any = entry.get("listed")
    fits = _is_list(listed, lambda index: _is_count(index) and index < len(attribute.categories), MAX_LISTED)
    _require(fits and len(set(listed)) == len(listed), f"{place}.listed", "different indices of categories")
    return len(listed) + 2


def _check_edges(entry: Mapping[str, Any], attribute: Attribute, place: str) -> int:
    lowest, highest = _RANGES[attribute.type]

    def is_value(value: Any) -> bool:
        return _is_number(value) and lowest <= value <= highest

    edges: Any = entry.get("edges")
    fits = _is_list(edges, is_value, MAX_EDGES) and edges and all(a < b for a, b in pairwise(edges))
    _require(fits, f"{place}.edges", f"1 to {MAX_EDGES} ascending values")
    _require(is_value(entry.get("median")), f"{place}.median", "a value of the attribute")
    _require(_is_number(entry.get("step", 1)), f"{place}.step", "a number")
    return 2 * len(edges) + 1


def _require(holds: Any, place: str, wanted: str) -> None:
    if not holds:
        message = f"The document's {place} must be {wanted}. Send it as it was exported, or without training."
        raise Refusal("invalid_tree", message)


def _is_list(value: Any, is_item: Callable[[Any], bool], longest: int) -> bool:
    return isinstance(value, list) and len(value) <= longest and all(map(is_item, value))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < inf


def _is_share(value: Any) -> bool:
    return _is_number(value) and 0 <= value <= 1


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value <= _MOST_ROWS


def _is_hash(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{16}", value))
