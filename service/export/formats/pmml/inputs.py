"""How the model reads the columns that the tree tests, and compares them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from math import floor

from ....table import Attribute, format_date
from ....tree import Condition, Tree
from ...spellings import (
    Spellings,
    category_markers,
    exact_threshold,
    not_available,
    private_prefix,
    text_markers,
)
from .elements import NUMBER, ONE, STRING, ZERO, apply, compound, constant, derived, field, is_among, text

_DATE_PARTS = ((1, 4, 1), (6, 2, 12), (9, 2, 31), (12, 2, 24), (15, 2, 60), (18, 2, 60), (21, 3, 1000))
"""Where each number stands in ISO 8601, its length, and how many of it make one of the number before."""


class Inputs:
    """A number is tested as it comes, a category once it is tidied, and a date as its rank among dates.

    Evaluators agree on text, but not on PMML's date types.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.prefix = private_prefix([tree.target, *(attribute.name for attribute in tree.inputs)])
        self.spellings = {
            attribute: Spellings(attribute, tree.conventions)
            for attribute in tree.inputs
            if attribute.type == "categorical"
        }
        self.names = {
            attribute: text(attribute.name)
            if attribute.type == "numeric"
            else self._made_up("read", attribute)
            for attribute in tree.inputs
        }
        """The field that the tests on each attribute refer to."""

    def data_fields(self) -> Iterator[str]:
        for attribute in self.tree.inputs:
            markers = text_markers(self.tree.conventions)
            if attribute.type != "categorical":
                markers = sorted({*markers, *not_available()})
            missing = "".join(f'<Value value="{text(marker)}" property="missing"/>' for marker in markers)
            kind = NUMBER if attribute.type == "numeric" else STRING
            yield f'<DataField name="{text(attribute.name)}" {kind}>{missing}</DataField>'

    def derived_fields(self) -> Iterator[str]:
        for attribute in self.tree.inputs:
            if attribute.type == "categorical":
                yield from self._read_category(attribute)
            elif attribute.type == "date":
                yield from self._read_date(attribute)

    def predicate(self, condition: Condition) -> str:
        start = f'<SimplePredicate field="{self.names[condition.attribute]}" operator='
        if condition.attribute.type == "categorical":
            values = self.values(condition.attribute, condition.categories)
            tests = [f'{start}"equal" value="{text(value)}"/>' for value in values]
        else:
            tests = [f'{start}"{_operator(condition)}" value="{self._threshold(condition)}"/>']
        if condition.takes_missing:
            tests.append(f'{start}"isMissing"/>')
        return compound("or", tests)

    def passes(self, condition: Condition) -> str:
        """The predicate as an expression, for a value that is known: 1 or 0."""
        name = self.names[condition.attribute]
        if condition.attribute.type == "categorical":
            return is_among(name, self.values(condition.attribute, condition.categories))
        test = apply(_operator(condition), field(name), constant(float(self._threshold(condition))))
        return apply("if", test, ONE, ZERO)

    def values(self, attribute: Attribute, categories: Sequence[str]) -> list[str]:
        """Each value that the field may have for one of these categories."""
        spellings = self.spellings[attribute]
        values = spellings.of(categories)
        return [value.lower() for value in values] if spellings.in_lower_case else values

    def _threshold(self, condition: Condition) -> float:
        if condition.attribute.type == "date":
            return _date_rank(condition.threshold)
        return exact_threshold(condition, self.tree.conventions)

    def _made_up(self, role: str, attribute: Attribute) -> str:
        return text(f"{self.prefix}{role}_{attribute.name}")

    def _read_category(self, attribute: Attribute) -> Iterator[str]:
        source, trimmed = field(text(attribute.name)), self._made_up("trimmed", attribute)
        yield derived(trimmed, _if_known(source, apply("trimBlanks", source)), STRING)
        value = (
            apply("lowercase", field(trimmed)) if self.spellings[attribute].in_lower_case else field(trimmed)
        )
        is_value = apply("equal", is_among(trimmed, category_markers(self.tree.conventions)), ZERO)
        yield derived(self.names[attribute], _if_known(source, apply("if", is_value, value)), STRING)

    def _read_date(self, attribute: Attribute) -> Iterator[str]:
        source = field(text(attribute.name))
        padded = apply("concat", apply("trimBlanks", source), constant("0" * 23))
        digits = apply("replace", padded, constant("[^0-9]"), constant("0"))
        rank = ZERO
        for start, length, base in _DATE_PARTS:
            part = self._made_up(f"at{start}", attribute)
            yield derived(
                part, _if_known(source, apply("substring", digits, constant(start), constant(length)))
            )
            rank = apply("+", apply("*", rank, constant(base)), field(part))
        yield derived(self.names[attribute], _if_known(source, rank))


def _if_known(source: str, expression: str) -> str:
    return apply("if", apply("isNotMissing", source), expression)


def _operator(condition: Condition) -> str:
    return "lessOrEqual" if condition.op == "<=" else "greaterThan"


def _date_rank(milliseconds: float) -> int:
    """The number that the model makes of a date."""
    digits = datetime.fromisoformat(format_date(floor(milliseconds))).isoformat(timespec="milliseconds")
    rank = 0
    for start, length, base in _DATE_PARTS:
        rank = rank * base + int(digits[start - 1 : start - 1 + length])
    return rank
