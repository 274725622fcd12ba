"""Text as people type it: what counts as the same, and what counts as no value."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable

ALWAYS_MISSING = frozenset({"", "?"})

NOT_AVAILABLE = frozenset(
    {"na", "n/a", "<na>", "nan", "-nan", "nat", "null"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)


def clean(text: str) -> str:
    """Text with no space around it, no NUL, one kind of line end, and its accents composed."""
    text = text.replace("\0", "").strip()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", text.strip("\ufeff\u200b").strip())


def is_not_available(text: str) -> bool:
    """Whether the text is missing among numbers or dates. Among categories it may be a real value."""
    return text.lower() in NOT_AVAILABLE


def quote(text: str) -> str:
    """A user's text, for a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:60]}…"'


def group_by(texts: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return dict(groups)


def match_spellings(wanted: Collection[str], known: Iterable[str]) -> dict[str, str]:
    """For each wanted text, the same among `known`, or else the only one that differs just by case."""
    exact = set(known)
    found = {text: text for text in wanted if text in exact}
    if others := [text for text in wanted if text not in exact]:
        spellings = group_by(exact, str.casefold)
        for text in others:
            alike = spellings.get(text.casefold(), [])
            if len(alike) == 1:
                found[text] = alike[0]
    return found


def match_names(wanted: Collection[str], known: Iterable[str]) -> dict[str, str]:
    """As `match_spellings`, but a column that is wanted by its own name stands for no other."""
    found = match_spellings(wanted, known)
    return {name: spelt for name, spelt in found.items() if spelt == name or spelt not in found}
