"""A decision tree from Gaintree. Call `predict` with a dict of column names to values."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from typing import Any


# The answers.
def _walk(row: Mapping[str, Any]) -> list[tuple[int, float]]:
    """The nodes at which the row ends, each with its share of the row."""
    values = {name: _read(name, row[name] if name in row else _look_up(name, row)) for name in INPUTS}
    ends, paths = [], [(0, 1.0)]
    while paths:
        node, share = paths.pop()
        split = NODES[node][-1]
        if split and (children := _follow(values, *split)):
            paths += [(child, share * part) for child, part in children.items()]
        else:
            ends.append((node, share))
    return ends


def _follow(values: dict[str, Any], name: str, test: Any, first: int, if_missing: Any) -> dict[int, float]:
    """The children that a row goes to, with their shares. There are none for a category without a branch."""
    value = values[name]
    if value is None:
        return if_missing
    if isinstance(test, dict):
        return {test[value]: 1.0} if value in test else {}
    threshold = datetime.fromisoformat(test) if isinstance(test, str) else test
    return {first if value <= threshold else first + 1: 1.0}


# Reading a cell, by the service's rules.

_NUMBER = r"[+-]?([0-9]{1,40}([.,][0-9]{0,40})?|\.[0-9]{1,40})([eE][+-]?[0-9]{1,3})?"
_WHOLE_NUMBER = r"-?(0|[1-9][0-9]{0,39})(\.0{1,40}|,00?)?"
_GROUPED = (
    r"[+-]?([1-9][0-9]{0,2}((,[0-9]{3})+|( [0-9]{3})+|(['’][0-9]{3})+)"
    r"|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3})(\.[0-9]*)?"
)
_TYPESET = str.maketrans("−\u00a0\u202f\u2009０１２３４５６７８９．－", "-   0123456789.-")
_MONTHS = "january february march april may june july august september october november december"
_TIME = (
    r"(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?([a-z]{1,4})?(?:([+-])(\d\d):?(\d\d)?)?$"
)


def _clean(text: str) -> str:
    text = text.replace("\0", "").strip().replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", text.strip("\ufeff\u200b").strip())


def _look_up(name: str, row: Mapping[str, Any]) -> Any:
    # In a file that starts with a byte-order mark, `csv` leaves the quotes around the first name.
    keys = {_clean(re.sub(r'^\ufeff"(.*)"$', r"\1", str(key))): key for key in row}
    if name in keys:
        return row[keys[name]]
    alike = _in_any_case(name, keys)
    return row[keys[alike[0]]] if len(alike) == 1 and alike[0] not in INPUTS else None


def _in_any_case(text: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if name.casefold() == text.casefold()]


def _read(name: str, value: Any) -> Any:
    kind, is_text = INPUTS[name][0], isinstance(value, str)
    text = _clean(value) if is_text else str(value)
    if not is_text and text in ("True", "False"):
        text = text.lower()
    if text in MISSING or (not is_text and text in ("None", "nan", "NaN", "NaT", "<NA>")):
        return None
    if kind == "categorical":
        return _category(name, text, is_text)
    if text.lower() in NOT_AVAILABLE:
        return None
    try:
        if kind == "date":
            return _date(text)
        number = _number(text, UNITS.get(name)) if is_text else float(text)
        if not math.isfinite(number):
            raise ValueError("it is not finite")
    except (ValueError, OverflowError) as error:
        raise ValueError(f"Column {name!r} is {kind}, and cannot hold {value!r}") from error
    return None if number in MISSING_NUMBERS else number


@lru_cache(maxsize=10_000)
def _category(name: str, text: str, is_text: bool) -> str | None:
    """The category that is spelt so, or the only one that is the same number or time, or has another case."""
    categories = INPUTS[name][1]
    if FOLD_CASE and _in_any_case(text, MISSING):
        return None
    if text in categories:
        return text
    # Text must be a whole number to match by value: 1.0 is how pandas writes 1, but 1.10 is not 1.1.
    is_number = re.compile(_WHOLE_NUMBER if is_text else _NUMBER).fullmatch
    if is_number(text):
        value = Decimal(text.replace(",", "."))
        equal = [
            other for other in categories if is_number(other) and Decimal(other.replace(",", ".")) == value
        ]
        if len(equal) == 1:
            return equal[0]
    if time := _time_of_day(text):
        equal = [other for other in categories if _time_of_day(other) == time]
        if len(equal) == 1:
            return equal[0]
    alike = _in_any_case(text, categories)
    return alike[0] if len(alike) == 1 else BOOLEANS.get(name, {}).get(text.lower(), text)


def _time_of_day(text: str) -> list[int] | None:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?", text)
    return [int(part) for part in found.groups("0")] if found else None


def _number(text: str, sign: str | None) -> float:
    """With the dataset's decimal mark if that gives a number, and else the other. `sign` matches the unit."""
    if sign:
        text = re.sub(rf"^\((.*{sign}.*)\)$", r"-\1", text)
        text = re.sub(rf"^([-+−]?)\s*{sign}\s*(.*[0-9].*)$|^(.*[0-9].*?)\s*{sign}$", r"\1\2\3", text)
    amount = r"([0-9][0-9 '’]*[.,][0-9.,]+)"
    text = re.sub(rf"^\({amount}\)$|^{amount}-$", r"-\1\2", text.translate(_TYPESET))
    readings = [text, text.translate(str.maketrans(".,", ",."))]
    numbers = []
    for reading in readings[::-1] if DECIMAL == "," else readings:
        plain = re.sub("[, '’]", "", reading) if re.fullmatch(_GROUPED, reading) else reading
        if re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", plain):
            numbers.append(float(plain))
    if not numbers:
        raise ValueError("it is no number")
    if not DECIMAL and abs(numbers[0]) > abs(numbers[-1]):
        raise ValueError("its comma may or may not group thousands: set DECIMAL")
    return numbers[0]


def _date(text: str) -> datetime:
    """In UTC, to the millisecond."""
    moment = _parse_date(text)
    if moment.tzinfo:
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None)  # noqa: UP017 (older Pythons)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def _parse_date(text: str) -> datetime:
    if DATE_FORMAT:
        with suppress(ValueError):
            return datetime.strptime(text, DATE_FORMAT)
    if re.match(r"\d{4}-\d\d-\d\d([T ]\d\d:|$)", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    text = " ".join(text.lower().split())
    if not (time := re.search(_TIME, text)):
        return _day(text)
    hour, minute, second, half, zone_name, sign, zone_hours, zone_minutes = time.groups("")
    if zone_name and zone_name not in ZONES:
        raise ValueError("its time zone is not known")
    zone = timedelta(hours=ZONES.get(zone_name, 0))
    if sign:
        zone = timedelta(hours=int(sign + zone_hours), minutes=int(sign + (zone_minutes or "0")))
    hours = {"a": int(hour) % 12, "p": int(hour) % 12 + 12}.get(half, int(hour))
    moment = _day(text[: time.start()]).replace(hour=hours, minute=int(minute))
    return moment + timedelta(seconds=float(second.replace(",", ".") or 0)) - zone


def _day(text: str) -> datetime:
    if re.fullmatch(r"\d\d?-\d\d?-\d\d", text):
        raise ValueError("its year may be first or last: set DATE_FORMAT")
    text = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)", "", text)
    first, second, third = re.findall("[0-9]+|[a-z]+", text)
    if first.isalpha():
        orders = [(third, first, second)]
    elif len(first) == 4:
        orders = [(first, second, third)]
    elif second.isalpha() or DAY_FIRST:
        orders = [(third, second, first)]
    else:
        orders = [(third, first, second)] + ([(third, second, first)] if DAY_FIRST is None else [])
    days = set()
    for year, month, day in orders:
        with suppress(ValueError):
            days.add(datetime(_year(year), _month(month), int(day)))
    if len(days) != 1:
        raise ValueError("it is no date, or its day may be its month: set DAY_FIRST")
    if DAY_FIRST is None and len(first) == len(third) == 2 and first != third and second.isdigit():
        try:
            datetime(2000 + int(first), int(second), int(third))
        except ValueError:
            return days.pop()
        raise ValueError("its year may be first or last: set DATE_FORMAT")
    return days.pop()


def _year(text: str) -> int:
    return datetime.strptime(text, "%y" if len(text) == 2 else "%Y").year


def _month(text: str) -> int:
    for number, name in enumerate(_MONTHS.split(), 1):
        if text in (name, name[:3], name[:4]):
            return number
    return int(text)


# The last item of a node is its split, which for a leaf is None.
# A split is (column, threshold or {category: child}, first child, {child: share of a missing value}).
# The tree.
MISSING: list[str] = []
MISSING_NUMBERS: list[float] = []
NOT_AVAILABLE: list[str] = []
FOLD_CASE = False
DECIMAL: str | None = None
UNITS: dict[str, str] = {}
BOOLEANS: dict[str, dict[str, str]] = {}
DATE_FORMAT: str | None = None
DAY_FIRST: bool | None = None
ZONES: dict[str, int] = {}
INPUTS: dict[str, tuple[str, dict[str, None]]] = {}
NODES: list[tuple[Any, ...]] = []
