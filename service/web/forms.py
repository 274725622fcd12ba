"""Reading what a browser sends. The API's schemas check it, so both refuse the same things."""

import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, BinaryIO, cast

from flask import redirect, request
from marshmallow import Schema, ValidationError, fields
from werkzeug import Response

from .. import memory
from ..api.http.headers import preferred_wait
from ..api.http.parsing import parser, unknown
from ..api.schemas.datasets import UploadQuery
from ..api.schemas.results.analysis import PrecisionQuery
from ..errors import Refusal
from ..table import ReadOptions, format_of

DEFAULT_PRECISION = 3
_READING = (
    "format",
    "encoding",
    "delimiter",
    "decimal",
    "date_format",
    "header",
    "skip",
    "sheet",
    "fold_case",
)


def load(schema: Schema, given: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return schema.load(given)
    except ValidationError as error:
        parser.handle_error(ValidationError({"form": error.messages}), request, schema)


def read_query(schema: Schema) -> dict[str, Any]:
    """Blank and foreign parameters, such as `utm_source`, are passed over. A misspelt one is refused."""
    known = {field.data_key or name: field for name, field in schema.load_fields.items()}
    given: dict[str, Any] = {}
    for name in request.args:
        if name in known and (
            values := [_checked(name, each) for each in request.args.getlist(name) if each]
        ):
            given[name] = values if isinstance(known[name], fields.List) else values[-1]
        elif name not in known and get_close_matches(name, known, cutoff=0.85):
            raise unknown("parameter", name, known)
    return load(schema, given)


def read_precision() -> int:
    return read_query(PrecisionQuery()).get("precision", DEFAULT_PRECISION)


def values(name: str) -> list[str]:
    """All the values of a form's field. Browsers send each line break as CR LF."""
    return [_checked(name, value).replace("\r\n", "\n") for value in request.form.getlist(name)]


def filled(*names: str) -> dict[str, str]:
    """Those of the form's fields that are not blank."""
    return {name: value for name in names for value in values(name) if value}


def numbers(*names: str) -> dict[str, Any]:
    return {name: as_number(text) for name, text in filled(*names).items()}


def as_number(text: str) -> int | float | str:
    """Text that is no number stays, for the schema to refuse."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def read_file(**choices: Any) -> tuple[BinaryIO, ReadOptions]:
    """The form's file or pasted table, and how to read it."""
    given = load(UploadQuery(), {**filled(*_READING), "missing": values("missing"), **choices})
    if file := request.files.get("file"):
        # Browsers guess a content type from the name, and call a CSV file Excel's.
        given.setdefault("format", format_of("", file.filename))
        return cast(BinaryIO, file.stream), ReadOptions(**given)
    if (text := request.form.get("table", "")).strip():
        memory.charge(4 * len(text))
        given.pop("encoding", None)  # the browser has decoded it already
        return io.BytesIO(text.replace("\r\n", "\n").encode()), ReadOptions(**given)
    raise Refusal("no_file", "Choose a file, or paste a table, first.", option="file")


def file_stem() -> str:
    """The file's name without its extensions."""
    file = request.files.get("file")
    name = file.filename or "" if file else "Pasted table"
    return name.removesuffix(".gz").rsplit(".", 1)[0].replace("\0", "")[:200]


def see(path: str) -> Response:
    """The answer to a form that changed something."""
    return redirect(path, 303)


def wait_briefly(wait: Callable[[float], None]) -> None:
    """A job that ends within a second then needs no page of progress."""
    with preferred_wait({"prefer": "wait=1"}) as seconds:
        wait(seconds)


def _checked(name: str, value: str) -> str:
    if "\0" in value:  # PostgreSQL could not be asked
        raise Refusal("invalid_value", f"{name} must not hold a NUL character.", option=name)
    return value
