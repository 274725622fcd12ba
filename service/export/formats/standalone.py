"""A decision tree from Gaintree. Call `predict` or `predict_proba` with a dict of column names to values."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime, timezone
from decimal import Decimal
from typing import Any

_NUMBER = r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?"
_WHOLE_NUMBER = r"[+-]?(0|[1-9]\d*)([.,]0+)?"


def predict(row: Mapping[str, Any]) -> str:
    """The row's class: the first of those that tie for the highest probability."""
    ends = _walk(row)
    scores = NODES[ends[0][0]][0] if len(ends) == 1 else dict(enumerate(_blend(ends)))
    best = min(scores)
    for label, score in scores.items():
        if score - scores[best] > 1e-6:
            best = label
    return CLASSES[best]


def predict_proba(row: Mapping[str, Any]) -> dict[str, float]:
    """Each class's probability. An absent key, None and NaN are missing values."""
    return {CLASSES[label]: probability for label, probability in enumerate(_blend(_walk(row)))}


def _walk(row: Mapping[str, Any]) -> list[tuple[int, float]]:
    """The nodes at which the row ends, each with its share of the row."""
    values = {name: _read(name, row[name] if name in row else row.get(_match(name, row))) for name in INPUTS}
    ends, paths = [], [(0, 1.0)]
    while paths:
        node, share = paths.pop()
        split = NODES[node][1]
        sizes = {child: sum(NODES[child][0].values()) for child in (_follow(values, *split) if split else [])}
        total = sum(sizes.values())
        paths += [(child, share * (size / total)) for child, size in sizes.items()]
        if not sizes:
            ends.append((node, share))
    return ends


def _blend(ends: list[tuple[int, float]]) -> list[float]:
    probabilities = [0.0] * len(CLASSES)
    for node, share in ends:
        counts = NODES[node][0]
        total = sum(counts.values())
        for label, count in counts.items():
            probabilities[label] += share * count / total
    return probabilities


def _follow(values: dict[str, Any], name: str, test: Any, first: int, if_missing: list[int]) -> list[int]:
    """The children that a row goes to. There are none for a category without a branch."""
    value = values[name]
    if value is None:
        return if_missing
    if isinstance(test, dict):
        return [test[value]] if value in test else []
    threshold = datetime.fromisoformat(test) if isinstance(test, str) else test
    return [first if value <= threshold else first + 1]


def _read(name: str, value: Any) -> Any:
    kind, categories = INPUTS[name]
    text = unicodedata.normalize("NFC", str(value)).strip()
    if text in MISSING or (not isinstance(value, str) and text in ("None", "nan", "NaT", "<NA>")):
        return None
    if kind == "categorical":
        # Text must be a whole number to match by value: 1.0 is how pandas writes 1, but 1.10 is not 1.1.
        number = _WHOLE_NUMBER if isinstance(value, str) else _NUMBER
        return text if text in categories else _match(text, categories, number)
    if text.lower() in ("na", "n/a", "nan", "null", "#n/a", "#div/0!"):
        return None
    try:
        if kind == "date":
            return _date(text)
        cell = _number(text) if isinstance(value, str) else float(value)
    except ValueError:
        raise ValueError(f"Column {name!r} is {kind}, and cannot hold {value!r}") from None
    markers = [float(marker.replace(",", ".")) for marker in MISSING if re.fullmatch(_NUMBER, marker)]
    return None if cell in markers else cell


def _match(text: str, names: Mapping[str, Any], number: str | None = None) -> str:
    """The one name that differs from the text only by case or, if both fit `number`, has its value."""

    def key(name: str) -> object:
        if number and re.fullmatch(number, name):
            return Decimal(name.replace(",", "."))
        return str(name).casefold()

    matches = [name for name in names if key(name) == key(text)]
    return matches[0] if len(matches) == 1 else text


def _number(text: str) -> float:
    thousands = r"[\s.]" if DECIMAL == "," else r"[\s,]"
    if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}({thousands}\d{{3}})+([{DECIMAL}]\d*)?", text):
        text = re.sub(thousands, "", text)
    return float(text.replace(DECIMAL, "."))


def _date(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = datetime.strptime(text, DATE_FORMAT or "%Y-%m-%d")
    if moment.tzinfo:
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None)  # noqa: UP017 (older Pythons)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


# A node is (weight of each class index, split), and a leaf's split is None.
# A split is (column, threshold or {category: child}, first child, children for a missing value).
# The tree.
CLASSES: list[str] = []
MISSING: list[str] = []
DECIMAL = "."
DATE_FORMAT: str | None = None
INPUTS: dict[str, tuple[str, dict[str, None]]] = {}
NODES: list[tuple[dict[int, float], Any]] = []
