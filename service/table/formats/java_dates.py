"""The date patterns of Java's SimpleDateFormat, which ARFF files declare."""

import re
from datetime import datetime

_PART = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.")
_CODES = {
    **{"y": "%Y", "M": "%m", "d": "%d", "D": "%j", "E": "%a"},
    **{"H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S", "S": "%f"},
    **{"Z": "%z", "X": "%z", "z": "%Z"},
}
"""By letter, however often it is repeated."""
_CODES_BY_LENGTH = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}


def strptime_pattern(java_pattern: str) -> str:
    """A KeyError gives any letter that has no equivalent."""

    def translate(part: re.Match[str]) -> str:
        text, quoted, letter = part[0], part[1], part[2]
        if letter:
            return _CODES_BY_LENGTH.get(text) or _CODES[letter]
        if quoted is not None:
            text = quoted.replace("''", "'") or "'"
        return text.replace("%", "%%")

    return _PART.sub(translate, java_pattern)


def to_iso(cell: str, pattern: str) -> str:
    """As in Java, a time with no year is in 1970."""
    if "%y" not in pattern.lower():
        cell, pattern = f"1970 {cell}", f"%Y {pattern}"
    return datetime.strptime(cell, pattern).isoformat()
