"""The file in a request's body, for uploads and predictions alike."""

from collections.abc import Mapping
from dataclasses import fields as fields_of
from typing import Any, BinaryIO, cast

from flask import request
from marshmallow import Schema, fields, validate
from werkzeug.http import parse_options_header

from ..errors import Refusal
from ..table import FORMATS, Limits, ReadOptions, format_of
from .context import settings
from .schemas import CommaList, Text, about

_FILE = {"type": "string", "format": "binary"}
FILE_BODY: dict[str, Any] = {
    "required": True,
    "description": "Delimited text, JSON, JSON Lines, Parquet, xlsx or ARFF, gzipped or not.",
    "content": {
        "text/csv": {"schema": {"type": "string"}, "example": "wind,play\nweak,yes\nstrong,no\n"},
        "application/octet-stream": {"schema": _FILE},
        "multipart/form-data": {
            "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
        },
    },
}
"""For `blueprint.doc(requestBody=...)`."""

_OPTIONS = frozenset(option.name for option in fields_of(ReadOptions))


class ReadQuery(Schema):
    format = fields.String(
        validate=validate.OneOf(list(FORMATS)),
        metadata=about("Overrides the content type and the file's name."),
    )
    encoding = Text(metadata=about("Of text, if it is not UTF-8: `cp1252`, `utf-16`."))
    delimiter = Text(metadata=about("One character, or `tab`."))
    decimal = fields.String(validate=validate.OneOf([".", ","]), metadata=about("The decimal mark."))
    date_format = Text(metadata=about("Like `DD/MM/YYYY`, or a `strptime` pattern."))
    header = fields.Boolean(metadata=about("When false, the columns are `column_1`, `column_2` and so on."))
    skip = fields.Integer(validate=validate.Range(0, 10_000), metadata=about("The lines above the header."))
    sheet = Text(metadata=about("A workbook's sheet, by name or by number from 1."))
    missing = CommaList(Text(), metadata=about("More markers of a missing value."))


def limits() -> Limits:
    return Limits(
        settings.max_body_bytes,
        settings.max_columns,
        settings.max_classes,
        settings.max_cell_bytes,
        settings.max_cells,
    )


def uploaded(query: Mapping[str, Any]) -> tuple[BinaryIO, ReadOptions]:
    """The file, and how to read it: by the query's options, and then by what the headers say."""
    part = _multipart_file() if request.mimetype == "multipart/form-data" else None
    content_type, parameters = parse_options_header((request if part is None else part).content_type)
    options: dict[str, Any] = {
        "format": format_of(content_type.lower(), file_name()),
        "encoding": parameters.get("charset", "").lower() or None,
    }
    options |= {name: value for name, value in query.items() if name in _OPTIONS}
    return cast(BinaryIO, (request if part is None else part).stream), ReadOptions(**options)


def file_name() -> str | None:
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
