"""Which of a tree's categories or classes a cell stands for, and which spellings are one value."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal

from .text import clean, group_by, match_spellings

UNSEEN = -1.0
"""The cell of a category that the attribute does not know."""

BOOLEANS = (("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"))
"""Pairs of words that databases and data frames turn into booleans, which come back as the first pair."""

_NUMBER = re.compile(r"[+-]?(?:\d{1,40}(?:[.,]\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,3})?", re.ASCII)
_TIME = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?", re.ASCII)
_WORD = re.compile(r"[^\W\d_]+")
_WHOLE_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,39})(?:\.0{1,40}|,00?)?", re.ASCII)  # 1,000 is not 1


def clean_categories(cells: Iterable[str], missing: Collection[str], fold_case: bool) -> list[str]:
    """Each cell cleaned, or empty if it is a marker of a missing value."""
    if not fold_case:
        return ["" if cell in missing else cell for cell in map(clean, cells)]
    folded = set(map(str.casefold, missing))
    return ["" if cell.casefold() in folded else cell for cell in map(clean, cells)]


def match_categories(
    cells: Sequence[str], positions: Mapping[str, int], sent_as_numbers: bool = False
) -> list[float]:
    """Each cell's position among the categories, or UNSEEN.

    A cell matches the category that is spelt the same, or else the only one that is the same number or time
    of day, or else the only one that differs just by case.
    Among two categories such as yes and no, true is yes.
    """
    if not (unknown := [cell for cell in cells if cell not in positions]):
        return [positions[cell] for cell in cells]
    found = _match_booleans(unknown, positions) | match_spellings(unknown, positions)
    found |= _match_numbers(unknown, positions, sent_as_numbers) | _match_times(unknown, positions)
    return [positions.get(found.get(cell, cell), UNSEEN) for cell in cells]


def respell(cells: Sequence[str], categories: Sequence[str], sent_as_numbers: bool = False) -> list[str]:
    """Each cell as the category that it matches is spelt, or as it is if it matches none."""
    positions = {category: index for index, category in enumerate(categories)}
    found = match_categories(cells, positions, sent_as_numbers)
    return [cell if at == UNSEEN else categories[int(at)] for cell, at in zip(cells, found, strict=True)]


def boolean_words(categories: Collection[str]) -> dict[str, str]:
    """If the categories are a pair of `BOOLEANS`: each word that stands for one of them, in lower case."""
    spelt = {category.lower(): category for category in categories} if len(categories) == 2 else {}
    for pair in BOOLEANS:
        if spelt.keys() == set(pair):
            others = BOOLEANS if pair == BOOLEANS[0] else BOOLEANS[:1]
            return {word: spelt[own] for other in others for word, own in zip(other, pair, strict=True)}
    return {}


def case_variants(values: Sequence[str]) -> list[list[str]]:
    """Each set of values that differ only by case."""
    joined = "".join(values)
    has_one_case = joined.isascii() and joined in (joined.lower(), joined.upper())
    if has_one_case or len(set(map(str.casefold, values))) == len(values):
        return []
    return [alike for alike in group_by(values, str.casefold).values() if len(alike) > 1]


def is_one_word(spellings: Sequence[str]) -> bool:
    """Whether these case variants are ways to type one text. In hId, or in Aa and aa, case has meaning."""
    words = (word for spelling in spellings for word in _WORD.findall(spelling))
    is_typed_plainly = all(word in (word.lower(), word.upper(), word.capitalize()) for word in words)
    is_long = any(len(word) >= 3 for word in _WORD.findall(spellings[0]))
    return is_typed_plainly and (is_long or spellings[0].lower() == "no")


def number_variants(values: Sequence[str]) -> list[list[str]]:
    """Each set of values that are one whole number, such as 1 and 1.0."""
    by_value = group_by(filter(_WHOLE_NUMBER.fullmatch, values), _value)
    return [alike for alike in by_value.values() if len(alike) > 1]


def _match_booleans(cells: Sequence[str], categories: Collection[str]) -> dict[str, str]:
    words = boolean_words(categories)
    return {cell: words[cell.lower()] for cell in cells if cell.lower() in words} if words else {}


def is_time_of_day(cell: str) -> bool:
    return _TIME.fullmatch(cell) is not None


def _match_times(cells: Sequence[str], categories: Iterable[str]) -> dict[str, str]:
    """A database or a spreadsheet gives 9:30 back as 09:30:00."""
    return _match_by_value(cells, categories, is_time_of_day, _clock)


def _match_numbers(cells: Sequence[str], categories: Iterable[str], sent_as_numbers: bool) -> dict[str, str]:
    # Text must be a whole number to match by value: 1.0 is how pandas writes 1, but 1.10 is not 1.1.
    is_number = (_NUMBER if sent_as_numbers else _WHOLE_NUMBER).fullmatch
    return _match_by_value(cells, categories, is_number, _value)


def _match_by_value(
    cells: Sequence[str],
    categories: Iterable[str],
    fits: Callable[[str], object],
    value: Callable[[str], Hashable],
) -> dict[str, str]:
    """For each cell that fits, the only category that fits and has the same value."""
    if not (fitting := list(filter(fits, cells))):
        return {}
    by_value = group_by(filter(fits, categories), value)
    equals = {cell: by_value.get(value(cell), []) for cell in fitting}
    return {cell: equal[0] for cell, equal in equals.items() if len(equal) == 1}


def _clock(time: str) -> tuple[int, ...]:
    """The hour, minute and second."""
    return tuple(map(int, f"{time}:00".split(":")[:3]))


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", "."))
