"""Lists inside sentences."""

from collections.abc import Iterable

MOST_NAMED = 5


def join_words(words: Iterable[str]) -> str:
    """Such as "a, b and c". A long list is cut short."""
    *others, last = unique = list(dict.fromkeys(words))
    if len(unique) > MOST_NAMED + 1:
        others, last = unique[:MOST_NAMED], f"{len(unique) - MOST_NAMED} more"
    return f"{', '.join(others)} and {last}" if others else last
