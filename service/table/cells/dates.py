"""Dates and times in their common spellings. Each has a year, a month and a day."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from math import isnan, nan

import numpy as np
import polars as pl

from ...errors import Refusal

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name.removesuffix("ember"))
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
"""Hours ahead of UTC. Names such as IST and BST stand for several zones, so they are not here."""
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d{1,9})?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
    rf"(?: ?(?P<zone>{'|'.join(ZONES)})?"
    r"(?:(?P<sign>[+-])(?P<zone_hours>[01]\d):?(?P<zone_minutes>[0-5]\d)?)?))?"
)
_SPELLINGS = [
    re.compile(date + _TIME, re.ASCII)
    for date in (
        r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        r"(?P<first>\d\d?)(?P<gap>[-/]|\. ?)(?P<next>\d\d?)(?P=gap)(?P<year>\d{4})",
        # A short year only where it cannot be a version (1.2.10) or a code (10-12-14).
        r"(?P<first>\d\d?)(?P<gap>/)(?P<next>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)(?P<gap>\.)(?P<next>\d\d)\.(?P<year>\d\d)",
        rf"{_WEEKDAY}{_DAY}\.?[- /]?{_MONTH},?[- /]?(?P<year>\d{{4}}|\d\d)",
        rf"{_WEEKDAY}{_MONTH}[- ]{_DAY},?[- ](?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[- ]{_MONTH}[- ]{_DAY}",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)")
_DASHED = re.compile(r"(\d\d?)-(\d\d?)-(\d\d)((?: .*)?)")
_SHORT = re.compile(r"(\d\d)[/.](\d\d?)[/.](\d\d)\b")
_OTHER_ZONE = re.compile(r"(.*:\d\d.*) (?:[A-Z]{2,5}|[A-Z]\w+/[\w/]+)")
_MANY = 1000
_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
EARLIEST, LATEST = -62135596800000, 253402300799999
"""The years 1 to 9999, in milliseconds."""

_LETTERS = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "DD": "%d", "M": "%m", "D": "%d"}


def format_date(milliseconds: float) -> str:
    """ISO 8601 for a date, which is held as whole milliseconds since 1970 in UTC."""
    return (_EPOCH + milliseconds * _MILLISECOND).isoformat().removesuffix("T00:00:00")


def parse_date(text: str) -> float:
    """The inverse of `format_date`."""
    return (datetime.fromisoformat(text) - _EPOCH) / _MILLISECOND


def date_pattern(date_format: str) -> str:
    """The `strptime` pattern for an option that is one already, or is spelt like DD/MM/YYYY."""
    pattern = date_format
    if "%" not in pattern:
        pattern = re.sub("|".join(_LETTERS), lambda found: _LETTERS[found[0]], pattern.upper())
    moment = datetime(2001, 2, 3, tzinfo=UTC)
    with suppress(ValueError, re.error):
        if datetime.strptime(moment.strftime(pattern), pattern).date() == moment.date():
            return pattern
    message = "date_format must give a year, a month and a day, like %d/%m/%Y or MM/DD/YYYY."
    raise Refusal("bad_option", message, option="date_format")


def is_day_first(pattern: str | None) -> bool | None:
    """What a pattern says of a date like 01/02/2024. One that starts with the year says nothing."""
    order = "".join(re.findall(r"%([dmyY])", pattern or "")).lower()
    return {"dmy": True, "mdy": False}.get(order)


def read_dates(cells: Sequence[str], pattern: str | None) -> tuple[np.ndarray, np.ndarray, str]:
    """Milliseconds since 1970 with the day first and with the month first, and the sign between the two.

    NaN is no date.
    """
    may_match_iso = pattern and is_day_first(pattern) is None
    both = np.tile(np.full(len(cells), nan) if may_match_iso else _read_many_iso(cells), (2, 1))
    others = np.flatnonzero(np.isnan(both[0]))
    readings = [_read(cells[index], pattern) for index in others.tolist()]
    both[:, others] = np.array([reading[:2] for reading in readings]).reshape(-1, 2).T
    return both[0], both[1], next((gap for _, _, gap in readings if gap), "/")


def _read_many_iso(cells: Sequence[str]) -> np.ndarray:
    """A short cut for a long column of timestamps, in which every cell differs."""
    if len(cells) < _MANY:
        return np.full(len(cells), nan)
    cell = pl.first().str.strip_suffix("Z").str.replace(" ", "T", literal=True)
    moment = cell.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="ms", strict=False, cache=False)
    plain = pl.when(cell.str.contains("^[1-9][0-9]{3}-")).then(moment.dt.epoch("ms").cast(pl.Float64))
    return pl.DataFrame({"cell": cells}).select(plain).to_series().to_numpy()


def is_date(cell: str, pattern: str | None = None) -> bool:
    day_first, month_first, _ = _read(cell, pattern)
    return not (isnan(day_first) and isnan(month_first))


def may_be_date(cell: str) -> bool:
    """Whether only a format could say which moment this is: 25-03-24, or a time in an unknown zone."""
    if len(cell) >= 64:
        return False
    if found := _DASHED.fullmatch(cell):
        return is_date(found.expand(r"\1/\2/\3\4")) or is_date(found.expand(r"20\1-\2-\3\4"))
    return bool((found := _OTHER_ZONE.fullmatch(cell)) and is_date(found[1]))


def may_start_with_year(cell: str, pattern: str | None) -> bool:
    """Whether a date like 24/07/01, which the common spellings take for 2001, could as well be in 2024."""
    if not (found := _SHORT.match(cell)) or found[1] == found[3]:
        return False
    with suppress(ValueError):
        datetime.strptime(cell, pattern or "")
        return False
    return is_date(found.expand(r"20\1-\2-\3"))


def _read(cell: str, pattern: str | None) -> tuple[float, float, str]:
    if not 5 < len(cell) < 64:
        return nan, nan, ""
    if pattern:
        with suppress(ValueError):
            moment = _milliseconds(datetime.strptime(cell, pattern))
            return moment, moment, ""
    if _ISO.match(cell):
        with suppress(ValueError):
            moment = _milliseconds(datetime.fromisoformat(cell))
            return moment, moment, ""
    spelt = " ".join(cell.lower().split())
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(spelt):
            parts = found.groupdict()
            if "month" in parts:
                moment = _assemble(parts, parts["month"], parts["day"])
                return moment, moment, ""
            first, second = parts["first"], parts["next"]
            return _assemble(parts, second, first), _assemble(parts, first, second), parts["gap"]
    return nan, nan, ""


def _assemble(parts: dict[str, str], month: str, day: str) -> float:
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    seconds = timedelta(seconds=float((parts["second"] or "0").replace(",", ".")))
    zone = timedelta(hours=int(parts["zone_hours"] or 0), minutes=int(parts["zone_minutes"] or 0))
    if not parts["sign"]:
        zone = timedelta(hours=ZONES.get(parts["zone"], 0))
    try:
        moment = datetime(year, _MONTHS.get(month) or int(month), int(day), hour, int(parts["minute"] or 0))
        return _milliseconds(moment + seconds + (zone if parts["sign"] == "-" else -zone))
    except (ValueError, OverflowError):
        return nan


def _milliseconds(moment: datetime) -> float:
    """A time with no zone is taken as UTC."""
    milliseconds = (moment - (_UTC_EPOCH if moment.tzinfo else _EPOCH)) // _MILLISECOND
    return float(milliseconds) if EARLIEST <= milliseconds <= LATEST else nan
