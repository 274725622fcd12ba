"""The service's rules for reading a cell, as far as lists of values can state them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from ..table import ALWAYS_MISSING, Attribute, Conventions, float32_bound
from ..table.cells import boolean_words, is_time_of_day, match_categories, read_dates, read_numbers
from ..table.cells.text import NOT_AVAILABLE
from ..tree import Condition

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)(?:\.0+)?")


class Spellings:
    """The usual ways to write each category of an attribute. The service says which category each one is."""

    def __init__(self, attribute: Attribute, conventions: Conventions) -> None:
        categories = attribute.categories
        # Programs disagree on the lower case of other letters than ASCII's, so those spellings are listed.
        self.in_lower_case = conventions.fold_case or (
            all(map(str.isascii, categories)) and len(set(map(str.lower, categories))) == len(categories)
        )
        """Whether a cell and a spelling are to be compared in lower case."""
        candidates = [*categories, *(text for category in categories for text in _variants(category))]
        candidates += [text for word in boolean_words(categories) for text in _cases(word)]
        distinct: dict[str, str] = {}
        for text in candidates:
            distinct.setdefault(text.lower() if self.in_lower_case else text, text)
        texts = list(distinct.values())
        matches = match_categories(
            [unicodedata.normalize("NFC", text) for text in texts], attribute.positions
        )
        self._by_category: dict[str, list[str]] = {category: [] for category in categories}
        for text, position in zip(texts, matches, strict=True):
            if position >= 0:
                self._by_category[categories[int(position)]].append(text)

    def of(self, categories: Iterable[str]) -> list[str]:
        return [text for category in categories for text in self._by_category[category]]


def _cases(text: str) -> tuple[str, ...]:
    return text.lower(), text.upper(), text.title(), text.capitalize()


def _variants(category: str) -> Iterator[str]:
    yield from _cases(category)
    yield unicodedata.normalize("NFD", category)
    if whole := _WHOLE_NUMBER.fullmatch(category):
        yield from (whole[1], f"{whole[1]}.0")
    if is_time_of_day(category):
        hour, minute, second = f"{category}:00".split(":")[:3]
        for start in (f"{int(hour)}:{minute}", f"{int(hour):02}:{minute}"):
            yield from (start, f"{start}:{second}")


def text_markers(conventions: Conventions) -> list[str]:
    """The cells that are missing in any column."""
    return sorted(ALWAYS_MISSING.union(conventions.missing))


def category_markers(conventions: Conventions) -> list[str]:
    """The cells that are missing in a categorical column. Under `fold_case` their case does not matter."""
    markers = text_markers(conventions)
    if not conventions.fold_case:
        return markers
    return sorted({text for marker in markers for text in (marker, *_cases(marker))})


def not_available() -> set[str]:
    """The usual spellings of the cells that are also missing among numbers and dates."""
    return {"NaN", "-NaN", "NaT"}.union(*map(_cases, NOT_AVAILABLE))


def exact_threshold(condition: Condition, conventions: Conventions) -> float:
    """What to compare a number with as it comes, where the service would first round it to float32."""
    is_rounded = condition.attribute.name in conventions.float32
    return float32_bound(condition.threshold) if is_rounded else condition.threshold


def numeric_markers(conventions: Conventions) -> list[float]:
    """The numbers that are missing in a numeric column."""
    numbers = read_numbers(pl.Series(conventions.missing, dtype=pl.String)).cells
    return numbers[~np.isnan(numbers)].tolist()


def date_markers(conventions: Conventions) -> list[float]:
    """The moments that are missing in a date column, such as the last day of the year 9999."""
    moments, _, _ = read_dates(text_markers(conventions), conventions.date_format)
    return moments[~np.isnan(moments)].tolist()


def private_prefix(names: Iterable[str]) -> str:
    """Underscores with which none of these names starts, for the names that an export makes up."""
    return "_" * max(len(name) - len(name.lstrip("_")) + 1 for name in names)
