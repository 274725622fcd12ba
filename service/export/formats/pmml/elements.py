"""The small elements that a PMML document is made of."""

import re
from xml.sax.saxutils import escape

from ....errors import Refusal

NUMBER, STRING = 'optype="continuous" dataType="double"', 'optype="categorical" dataType="string"'

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_DATA_TYPES = {str: "string", int: "integer", float: "double"}


def text(value: str) -> str:
    if _NOT_XML.search(value):
        raise Refusal("not_exportable", f"XML cannot hold a character in {value!r}. Try format=python.")
    return escape(value, _ENTITIES)


def constant(value: str | int | float) -> str:
    """Always with its type, since JPMML would take 5e-05 for text."""
    return f'<Constant dataType="{_DATA_TYPES[type(value)]}">{value}</Constant>'


ZERO, ONE = constant(0.0), constant(1.0)


def field(name: str) -> str:
    return f'<FieldRef field="{name}"/>'


def derived(name: str, expression: str, kind: str = NUMBER) -> str:
    return f'<DerivedField name="{name}" {kind}>{expression}</DerivedField>'


def apply(function: str, *arguments: str) -> str:
    return f'<Apply function="{function}">{"".join(arguments)}</Apply>'


def is_among(name: str, values: list[str]) -> str:
    """1 or 0. Not `isIn`, since PMML4S cuts a Constant's text short at an entity."""
    matches = [f'<NormDiscrete field="{name}" value="{text(value)}"/>' for value in values] or [ZERO]
    return apply("max", *matches) if len(matches) > 1 else matches[0]


def compound(operator: str, predicates: list[str]) -> str:
    if len(predicates) == 1:
        return predicates[0]
    return f'<CompoundPredicate booleanOperator="{operator}">{"".join(predicates)}</CompoundPredicate>'
