"""The small elements that a PMML document is made of."""

import re
from collections.abc import Iterator
from datetime import datetime
from math import floor
from xml.sax.saxutils import escape

from ...errors import Refusal
from ...table import Attribute, format_date

ZERO, ONE = "<Constant>0.0</Constant>", "<Constant>1.0</Constant>"
NUMBER, STRING = 'optype="continuous" dataType="double"', 'optype="categorical" dataType="string"'

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_DATE_PARTS = ((1, 4, 1), (6, 2, 12), (9, 2, 31), (12, 2, 24), (15, 2, 60), (18, 2, 60), (21, 3, 1000))
"""Where each number stands in ISO 8601, its length, and how many of it make one of the number before."""


def text(value: str) -> str:
    if _NOT_XML.search(value):
        raise Refusal("not_exportable", f"XML cannot hold a character in {value!r}. Try format=python.")
    return escape(value, _ENTITIES)


def derived(name: str, expression: str, kind: str = NUMBER) -> str:
    return f'<DerivedField name="{name}" {kind}>{expression}</DerivedField>'


def apply(function: str, *arguments: str) -> str:
    return f'<Apply function="{function}">{"".join(arguments)}</Apply>'


def compound(operator: str, predicates: list[str]) -> str:
    if len(predicates) == 1:
        return predicates[0]
    return f'<CompoundPredicate booleanOperator="{operator}">{"".join(predicates)}</CompoundPredicate>'


def derived_input(attribute: Attribute, name: str) -> Iterator[str]:
    """A category in lower case, or a date's rank. Evaluators agree on text, but not on PMML's date types."""
    source = f'<FieldRef field="{text(attribute.name)}"/>'

    def if_known(expression: str) -> str:
        return apply("if", apply("isNotMissing", source), expression)

    if attribute.type == "categorical":
        yield derived(name, if_known(apply("lowercase", source)), STRING)
        return
    padded = apply("concat", source, _constant("0" * 23))
    digits = apply("replace", padded, _constant("[^0-9]"), _constant("0"))
    rank = ZERO
    for start, length, base in _DATE_PARTS:
        part = apply("substring", digits, _constant(start), _constant(length))
        yield derived(f"{name}at{start}", if_known(part))
        rank = apply("+", apply("*", rank, _constant(base)), f'<FieldRef field="{name}at{start}"/>')
    yield derived(name, if_known(rank))


def date_rank(milliseconds: float) -> int:
    """The number that `derived_input` makes of a date."""
    digits = datetime.fromisoformat(format_date(floor(milliseconds))).isoformat(timespec="milliseconds")
    rank = 0
    for start, length, base in _DATE_PARTS:
        rank = rank * base + int(digits[start - 1 : start - 1 + length])
    return rank


def _constant(value: str | int) -> str:
    return f'<Constant dataType="{"string" if isinstance(value, str) else "integer"}">{value}</Constant>'
