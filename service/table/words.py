"""Text as people type it: what counts as the same word, and what counts as no value."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import numpy as np
import polars as pl

from .ranks import narrow, rank_text
from .table import Column

ALWAYS_MISSING = frozenset({"", "?"})

_NOT_AVAILABLE = frozenset(
    {"na", "n/a", "<na>", "nan", "-nan", "nat", "null"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)


def clean(text: str) -> str:
    """Text with no space around it, no NUL, one kind of line end, and its accents composed."""
    text = text.replace("\0", "").strip()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", text.strip("\ufeff\u200b").strip())


def is_not_available(word: str) -> bool:
    """Whether the word is missing among numbers or dates. Among other words it may be a real value."""
    return word.lower() in _NOT_AVAILABLE


def show(text: str) -> str:
    """A user's text, for a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:60]}…"'


def group(words: Iterable[str], key: Callable[[str], str] = str.casefold) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for word in words:
        spellings[key(word)].append(word)
    return dict(spellings)


def match(wanted: Iterable[str], words: Collection[str]) -> dict[str, str]:
    """For each wanted word, the same among `words`, or else the only one that differs just by case."""
    exact = set(words)
    found = {word: word for word in wanted if word in exact}
    if others := [word for word in wanted if word not in exact]:
        spellings = group(exact)
        found |= {word: alike[0] for word in others if len(alike := spellings.get(word.casefold(), [])) == 1}
    return found


def read_words(name: str, cells: pl.Series, missing: Collection[str], fold_case: bool = False) -> Column:
    """Cells as a categorical column. Folding case keeps the commonest spelling of each word."""
    typed = rank_text(name, cells)
    column = _merge(typed, [clean(word) for word in typed.values], missing)
    if not fold_case:
        return column
    words = column.values.tolist()
    counts = dict(zip(words, np.bincount(column.codes).tolist(), strict=False))
    commonest = {folded: max(alike, key=counts.__getitem__) for folded, alike in group(words).items()}
    folded_missing = {word.casefold() for word in missing}
    kept = ["" if word.casefold() in folded_missing else commonest[word.casefold()] for word in words]
    return _merge(column, kept, missing)


def _merge(column: Column, words: list[str], missing: Collection[str]) -> Column:
    """The column with each of its values replaced by the word at the same index."""
    if words == column.values.tolist() and not any(word in missing for word in words):
        return column
    values = sorted(set(words).difference(missing))
    ranks = {word: rank for rank, word in enumerate(values)}
    new_codes = np.array([*(ranks.get(word, len(values)) for word in words), len(values)])
    codes = narrow(new_codes, len(values))[column.codes]
    return Column(column.name, "categorical", np.array(values, object), codes)
