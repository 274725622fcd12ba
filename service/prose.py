"""Lists and figures inside sentences."""

from collections.abc import Iterable

import numpy as np

MOST_NAMED = 5


def join_words(words: Iterable[str]) -> str:
    """Such as "a, b and c". A long list is cut short."""
    *others, last = unique = list(dict.fromkeys(words))
    if len(unique) > MOST_NAMED + 1:
        others, last = unique[:MOST_NAMED], f"{len(unique) - MOST_NAMED} more"
    return f"{', '.join(others)} and {last}" if others else last


def say_share(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def say_quantity(value: float, digits: int = 4) -> str:
    """To so many significant digits, such as 31,420 or 0.01234."""
    if value and not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    text = np.format_float_positional(abs(value), digits, fractional=False, trim="-")
    whole, point, fraction = text.partition(".")
    return f"{'-' if value < 0 else ''}{int(whole):,}{point}{fraction}"


def say_apart(one: float, other: float) -> tuple[str, str]:
    """Two quantities, with digits enough to tell them apart."""
    digits = next((n for n in range(4, 13) if say_quantity(one, n) != say_quantity(other, n)), 4)
    return say_quantity(one, digits), say_quantity(other, digits)
