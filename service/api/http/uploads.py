"""The file in a request's body, for uploads and predictions alike."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, BinaryIO, cast

from flask import request
from werkzeug.http import parse_options_header

from ...errors import Refusal
from ...table import ReadOptions, format_of

_OPTIONS = frozenset(option.name for option in fields(ReadOptions))


def uploaded(query: Mapping[str, Any]) -> tuple[BinaryIO, ReadOptions]:
    """The file, and how to read it: by the query's options, and then by what the headers say."""
    part = _multipart_file() if request.mimetype == "multipart/form-data" else None
    content_type, parameters = parse_options_header((request if part is None else part).content_type)
    options: dict[str, Any] = {
        "format": format_of(content_type.lower(), _file_name()),
        "encoding": parameters.get("charset", "").lower() or None,
    }
    options |= {name: value for name, value in query.items() if name in _OPTIONS}
    return cast(BinaryIO, (request if part is None else part).stream), ReadOptions(**options)


def default_name() -> str | None:
    """The file's name without its extensions, fit to be a dataset's."""
    return (_file_name() or "").removesuffix(".gz").rsplit(".", 1)[0].replace("\0", "")[:200] or None


def _file_name() -> str | None:
    if request.mimetype == "multipart/form-data":
        return request.files["file"].filename
    disposition = request.environ.get("HTTP_CONTENT_DISPOSITION")
    return parse_options_header(disposition)[1].get("filename") if disposition else None


def _multipart_file() -> Any:
    if list(request.files) != ["file"] or len(request.files.getlist("file")) > 1 or request.form:
        message = (
            "A multipart body must have just one field, a file named file, as in curl -F file=@data.csv. "
            "Options go in the query string."
        )
        raise Refusal("bad_multipart", message)
    return request.files["file"]
