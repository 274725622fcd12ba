"""Numbers that are written with a unit: $1,250.00, 12%, 3 kg."""

import re

import polars as pl

_CURRENCY = r"[A-Z]{0,2}[$€£¥₽₹₩₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|RUB|BRL|Rs\.?"
_MEASURE = (
    r"%|‰|°[CF]?|[kcmµn]?m[²³23]?|[kmµ]?g|[mdc]?[lL]|lbs?|oz|ft|in|mi|mph|mpg|hp|cc|rpm|bpm|ppm|mmHg|mmol|"
    r"ms|sec|min|h|hrs?|yrs?|[kKMGT]B|[kMG]?Hz|[kM]Wh?|[hkM]Pa|kcal|dB|px|"
    r"(?:second|minute|hour|day|week|month|year|degree|percent|dollar|euro)s?"
)
_KNOWN = re.compile(rf"(?:{_CURRENCY}|{_MEASURE})(?:/\w+)?|\w+/(?:{_MEASURE}|s)")
_AMOUNT = r"[-+−]?[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?"
_BEFORE = re.compile(rf"[-+−(]?\s*({_CURRENCY})\s*{_AMOUNT}\)?")
_AFTER = re.compile(rf"\(?{_AMOUNT}(\s*)([^\d\s.,()+-][^\s()]{{0,11}})\)?")


def is_known_unit(text: str) -> bool:
    return _KNOWN.fullmatch(text) is not None


def is_currency(unit: str | None) -> bool:
    return re.fullmatch(_CURRENCY, unit or "") is not None


def singular(unit: str) -> str:
    """`year` for `years`, but not `m` for `ms`."""
    return unit.removesuffix("s") if unit.isalpha() and len(unit) > 2 else unit


def unit_pattern(unit: str) -> str:
    """A regular expression for the unit, which takes a word in the singular or the plural."""
    word = singular(unit)
    return f"{word}s?" if word.isalpha() and word.islower() and word[1:] and word != "ms" else re.escape(unit)


def unit_of(cell: str) -> str | None:
    """A currency before the number, or a unit after it. 12B is a code, 1 Main an address and 2 pm a time."""
    if len(cell) > 60:
        return None
    if found := _BEFORE.fullmatch(cell):
        return found[1]
    if found := _AFTER.fullmatch(cell):
        space, word = found.groups()
        is_word = word.rstrip(".").isalpha() and not word[0].isupper() and word not in ("am", "pm")
        return word if is_known_unit(word) or (space and is_word) else None
    return None


def remove_unit(text: pl.Series, unit: str) -> pl.Series:
    """The cells without the unit, which may stand before or after the number. ($5) becomes -5."""
    sign = unit_pattern(unit)
    cell = pl.first().str.strip_chars()
    cell = cell.str.replace(rf"^\((.*{sign}.*)\)$", "-${1}")
    before_or_after = rf"^([-+−]?)\s*{sign}\s*(.*[0-9].*)$|^(.*[0-9].*?)\s*{sign}$"
    return text.to_frame("cell").select(cell.str.replace(before_or_after, "${1}${2}${3}")).to_series()
