"""Conditions, numbers and users' text as people read them."""

import re
from math import inf

from ..table import Attribute, format_date
from ..tree import HIGHEST, Condition

MAX_LABEL = 60
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_LIST_MARKS = re.compile('[,{}"]')


def one_line(text: str) -> str:
    """The text with line breaks and control characters spelt out, as in `\\n`."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda match: repr(match[0])[1:-1], text)


def shortened(text: str) -> str:
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"


def amount(weight: float) -> str:
    """A weight of rows: whole where it can be, since only missing values and row weights divide it."""
    return f"{weight:.2f}".rstrip("0").rstrip(".") if weight >= 0.01 else f"{weight:.1g}"


def proportion(share: float, decimals: int = 3, style: str = "f") -> str:
    """With more decimals where rounding would turn rare into never, or nearly always into always."""
    places = decimals + 2 * (style == "%")
    while 1e-9 < share < 1 - 1e-9 and round(share, places) in (0, 1):
        decimals, places = decimals + 1, places + 1
    return f"{share:.{decimals}{style}}"


def bound(attribute: Attribute, threshold: float) -> str:
    """A threshold with all its digits, so that a reader who follows it gets the tree's answer."""
    return format_date(threshold) if attribute.type == "date" else repr(threshold).removesuffix(".0")


def requirement(condition: Condition, most: int | None = None) -> str:
    """A condition without its attribute, such as `<= 70`. At `most` so many categories are listed."""
    attribute, categories, takes_missing = condition.attribute, condition.categories, condition.takes_missing
    above, at_most = condition.above, condition.at_most
    if len(categories) == 1:
        text = f"= {one_line(categories[0])}"
    elif attribute.type == "categorical":
        if takes_missing and not categories:
            return "is missing"
        listed = [_list_item(category) for category in categories[:most]]
        if len(listed) < len(categories):
            listed.append(f"and {len(categories) - len(listed)} more")
        text = f"in {{{', '.join(listed)}}}"
    elif above == HIGHEST[attribute.type]:
        return "is missing"
    elif at_most < HIGHEST[attribute.type]:
        text = f"<= {bound(attribute, at_most)}"
    else:
        text = f"> {bound(attribute, above)}" if above > -inf else "is known"
    return f"{text} or missing" if takes_missing else text


def phrase(condition: Condition, most: int | None = None) -> str:
    """A whole condition, such as `60 < humidity <= 70`."""
    text = f"{one_line(condition.attribute.name)} {requirement(condition, most)}"
    if condition.above > -inf and condition.at_most < HIGHEST[condition.attribute.type]:
        return f"{bound(condition.attribute, condition.above)} < {text}"
    return text


def caption(condition: Condition) -> str:
    """A short label for a branch that is drawn beside its attribute."""
    text = requirement(condition, most=4)
    return f"≤{text[2:]}" if text.startswith("<=") else text.removeprefix("= ")


def _list_item(category: str) -> str:
    text = one_line(category)
    return '"' + text.replace('"', '""') + '"' if _LIST_MARKS.search(text) else text
