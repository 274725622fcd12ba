"""The service spells every class as text. These turn it back into the values that the caller had."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

_PROBABILITY = "probability_"
_BOOLEANS = {"true": True, "false": False}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.[0-9]+")


class Target(NamedTuple):
    """The target column of the frame or the records that a dataset was uploaded from."""

    values: Sequence[Any]
    dtype: Any = None


def class_values(classes: Sequence[str], target: Target | None) -> tuple[dict[str, Any], Any]:
    """Each class's value, and the target's dtype if it is known and fits them all."""
    if target is None:
        return dict(zip(classes, _parse(classes), strict=True)), None
    own = {_spell(value): value for value in target.values}
    if own.keys() >= set(classes):
        return {name: own[name] for name in classes}, target.dtype
    is_text = all(isinstance(value, str) for value in target.values)
    others = classes if is_text else _parse(classes)
    return {name: own.get(name, other) for name, other in zip(classes, others, strict=True)}, None


def csv_class_values(header: Iterable[str], target: Target | None) -> tuple[dict[str, Any], Any]:
    """The same for the cells of a CSV answer, which puts an apostrophe before anything like a formula."""
    classes = [name.removeprefix(_PROBABILITY) for name in header if name.startswith(_PROBABILITY)]
    values, dtype = class_values(classes, target)
    return {f"'{name}": value for name, value in values.items()} | values, dtype


def _spell(value: Any) -> str:
    """As the service does."""
    return str(value).lower() if isinstance(value, bool) else unicodedata.normalize("NFC", str(value).strip())


def _parse(classes: Sequence[str]) -> Sequence[Any]:
    """Booleans or numbers if all the classes are, as a frame's CSV reader would have it, and else text."""
    if all(name.lower() in _BOOLEANS for name in classes):
        return [_BOOLEANS[name.lower()] for name in classes]
    if all(map(_INTEGER.fullmatch, classes)):
        return [int(name) for name in classes]
    are_numbers = all(_INTEGER.fullmatch(name) or _DECIMAL.fullmatch(name) for name in classes)
    if are_numbers and len(set(map(float, classes))) == len(classes):  # 1.1 and 1.10 are two classes
        return [float(name) for name in classes]
    return classes
