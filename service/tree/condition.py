"""What a branch, or a whole path, asks of an attribute."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from ..table import Attribute, format_date


class Condition(NamedTuple):
    """A number or a date passes if `above < value <= at_most`, and a category if it is in `categories`.

    A branch sets one of the two bounds. Only conditions merged along a path have both.
    """

    attribute: Attribute
    above: float = -inf
    at_most: float = inf
    categories: Sequence[str] = ()
    takes_missing: bool = False
    node: int | None = None
    """The node that the branch leads to, if it is part of a tree."""

    @property
    def op(self) -> Literal["<=", ">", "in"]:
        if self.attribute.type == "categorical":
            return "in"
        return "<=" if self.at_most < inf else ">"

    @property
    def threshold(self) -> Any:
        """The one bound that a branch on a number or a date sets. A branch on categories has None."""
        if self.at_most < inf:
            return self.at_most
        return self.above if self.above > -inf else None

    def as_json(self) -> dict[str, Any]:
        """A branch's test, as every document of the API writes it."""
        test: dict[str, Any] = {"op": self.op}
        if self.attribute.type == "categorical":
            test["values"] = self.categories
        else:
            test["value"] = format_date(self.threshold) if self.attribute.type == "date" else self.threshold
        if self.takes_missing:
            test["missing"] = True
        return test

    def narrowed(self, later: "Condition") -> "Condition":
        """What passes both this condition and one further down on the same attribute."""
        listed = set(later.categories)
        return Condition(
            self.attribute,
            max(self.above, later.above),
            min(self.at_most, later.at_most),
            [category for category in self.categories if category in listed],
            self.takes_missing and later.takes_missing,
            later.node,
        )


Rule = Mapping[Attribute, Condition]
"""The conditions of a path, merged into one for each attribute, in the order of their first tests."""


def extend_rule(rule: Rule, condition: Condition) -> Rule:
    earlier = rule.get(condition.attribute)
    return {**rule, condition.attribute: earlier.narrowed(condition) if earlier else condition}
