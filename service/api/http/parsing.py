"""Query strings and JSON bodies, read strictly so that a misspelt option never passes unnoticed."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, NoReturn

import orjson
from flask import Request
from marshmallow import Schema, fields
from webargs.flaskparser import FlaskParser

from ... import memory
from ...errors import Refusal
from .problems import Rejection, shorten

_MEMORY_PER_JSON_BYTE = 30
"""At worst: `{},` becomes a dict of 64 bytes, and the parser has its own copy."""


class StrictParser(FlaskParser):
    def load_json(self, req: Request, schema: Schema) -> Any:
        """Reads the body whatever its content type, since `curl -d` calls JSON a form."""
        text = req.stream.read().removeprefix(BOM_UTF8)
        memory.charge(_MEMORY_PER_JSON_BYTE * len(text))
        try:
            body = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            place = f"At line {error.lineno}, column {error.colno}"
            message = f"The body must be JSON in UTF-8. {place}: {error.msg}."
            raise Rejection(400, "invalid_json", message, line=error.lineno) from None
        if not isinstance(body, Mapping):
            raise Refusal("invalid_value", "The body must be a JSON object.")
        return body

    def load_querystring(self, req: Request, schema: Schema) -> Any:
        given: dict[str, Any] = {}
        known = {field.data_key or name: field for name, field in schema.load_fields.items()}
        for name, values in req.args.lists():
            if name not in known:
                raise unknown("parameter", name, known)
            if any("\0" in value for value in values):
                raise Refusal("invalid_value", f"{name} must not hold a NUL character.", option=name)
            if isinstance(known[name], fields.List):
                given[name] = values
            elif len(values) > 1:
                raise Refusal("repeated_parameter", f"{name} is given more than once. Keep one.", option=name)
            else:
                given[name] = values[0]
        return given

    def handle_error(self, error: Any, req: Request, schema: Schema, **_: Any) -> NoReturn:
        """Raises a Refusal that names the field at fault."""
        (messages,) = error.messages.values()  # webargs files them under their location
        faults = list(_faults(messages))
        # A misspelt name comes first, since it is often why a required one is missing.
        for path, message in faults:
            if message == schema.error_messages["unknown"]:
                raise unknown("field", path[-1], _names_within(schema, path[:-1]))
        detail = " ".join(f"{'.'.join(path)}: {message}".removeprefix(": ") for path, message in faults[:5])
        path = faults[0][0]
        names = [name for depth, name in enumerate(path) if name in _names_within(schema, path[:depth])]
        raise Refusal("invalid_value", detail, **({"option": names[-1]} if names else {}))


parser = StrictParser()


def unknown(kind: str, name: str, known: Iterable[str]) -> Refusal:
    name, known = shorten(name, 100), sorted(known)
    if close := get_close_matches(name, known, 1):
        advice = f"Did you mean {close[0]!r}?"
    else:
        advice = f"Use one of: {', '.join(known)}." if known else "None is taken here."
    return Refusal(f"unknown_{kind}", f"There is no {kind} {name!r}. {advice}", option=name)


def _faults(messages: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(messages, Mapping):
        for name, inner in messages.items():
            # marshmallow files a fault of a whole nested object under this name.
            is_whole = name == "_schema" and bool(path)
            yield from _faults(inner, path if is_whole else (*path, str(name)))
    elif isinstance(messages, str):
        yield path, messages
    else:
        for inner in messages:
            yield from _faults(inner, path)


def _names_within(schema: Any, path: tuple[str, ...]) -> Collection[str]:
    for name in path:
        schema = getattr(schema.fields.get(name), "schema", schema)
    return schema.load_fields
