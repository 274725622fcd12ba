"""Datasets, their rows, and the options for reading a file."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from ...table import FORMATS, Task
from .common import LabelsQuery, NamedPageQuery, NamedSchema
from .fields import CommaList, Text, about

_TASK = validate.OneOf(get_args(Task))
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


class ReadQuery(Schema):
    format = fields.String(
        validate=validate.OneOf(list(FORMATS)),
        metadata=about("Overrides the content type and the file's name."),
    )
    encoding = Text(metadata=about("Of text, if it is not UTF-8: `cp1252`, `utf-16`."))
    delimiter = Text(metadata=about("One character, `tab` or `space`."))
    decimal = fields.String(validate=validate.OneOf([".", ","]), metadata=about("The decimal mark."))
    date_format = Text(metadata=about("Like `DD/MM/YYYY`, or a `strptime` pattern."))
    header = fields.Boolean(metadata=about("When false, the columns are `column_1`, `column_2` and so on."))
    skip = fields.Integer(validate=validate.Range(0, 10_000), metadata=about("The lines above the header."))
    sheet = Text(metadata=about("A workbook's sheet, by name or by number from 1."))
    missing = CommaList(Text(), metadata=about("More markers of a missing value."))


class TypesQuery(Schema):
    task = fields.String(
        validate=_TASK,
        metadata=about(
            "By default, over 20 different numbers are a quantity, unless they count from 0 or 1."
        ),
    )
    categorical = fields.List(fields.String(), metadata=about("Columns to read as categories."))
    numeric = fields.List(fields.String(), metadata=about("Columns to read as numbers."))


class UploadQuery(LabelsQuery, TypesQuery, ReadQuery):
    target = fields.String(metadata=about("The column to predict. By default the last; JSON must name it."))
    fold_case = fields.Boolean(
        metadata=about("Merge all values that differ only by case, or none. By default, only plain words.")
    )


class VersionQuery(LabelsQuery, TypesQuery, ReadQuery):
    target = fields.String(metadata=about("The column to predict. By default the parent's."))
    drop = fields.List(fields.String(), metadata=about("Columns to leave out."))
    keep_last = fields.Integer(
        validate=validate.Range(1, 2**53), metadata=about("Keep only so many rows, counted from the end.")
    )


class DatasetsQuery(NamedPageQuery):
    fingerprint = Text()
    task = fields.String(validate=_TASK)
    parent_id = Text()


class RowsQuery(Schema):
    format = fields.String(
        validate=validate.OneOf(["json", "csv", "parquet"]),
        metadata=about("Overrides `Accept`. JSON comes in pages, and the others whole."),
    )
    limit = fields.Integer(load_default=100, validate=validate.Range(1, 10_000))
    cursor = fields.Integer(
        load_default=0, validate=validate.Range(0, 2**53), metadata=about("Rows to pass over.")
    )


class CommonValueSchema(Schema):
    value = fields.String(required=True)
    rows = fields.Integer(required=True)


class ColumnSchema(Schema):
    name = fields.String(required=True)
    type = fields.String(required=True, validate=validate.OneOf(["categorical", "numeric", "date"]))
    distinct = fields.Integer(required=True)
    missing = fields.Integer(required=True)
    min = fields.Raw(metadata=about("A number, or a date in ISO 8601."))
    max = fields.Raw(metadata=about("A number, or a date in ISO 8601."))
    commonest = fields.List(fields.Nested(CommonValueSchema))


class ReadingSchema(Schema):
    format = fields.String(required=True)
    encoding = fields.String()
    delimiter = fields.String(allow_none=True)
    decimal = fields.String(required=True, allow_none=True, metadata=about("Null if no cell has a mark."))
    date_format = fields.String(required=True, allow_none=True)
    sheet = fields.String()
    header = fields.Boolean()
    lines_skipped = fields.Integer(metadata=about("Above the header."))
    rows_left_out = fields.Integer(required=True, metadata=about("For having no target, or holding totals."))
    units = fields.Dict(
        fields.String(), fields.String(), metadata=about("By column, the unit of its numbers.")
    )
    merged = fields.List(
        fields.String(),
        metadata=about("The columns in which spellings like `Yes` and `yes` became one value."),
    )


class UploadWarningSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)
    line = fields.Integer()
    column = fields.String()
    option = fields.String()


class DatasetSchema(NamedSchema):
    parent_id = fields.String(
        required=True,
        allow_none=True,
        metadata=about("The dataset that this is a version of. It may be gone."),
    )
    rows = fields.Integer(required=True)
    rows_erased = fields.Boolean(required=True)
    stored_bytes = fields.Integer(required=True, metadata=about("What the rows take in the database."))
    target = fields.String(required=True)
    task = fields.String(required=True, validate=_TASK)
    classes = fields.Dict(
        fields.String(), fields.Integer(), required=True, metadata=about("Empty in regression.")
    )
    columns = fields.List(fields.Nested(ColumnSchema), required=True, metadata=about("The target too."))
    fingerprint = fields.String(required=True, metadata=about("The same for the same table in any format."))
    reading = fields.Nested(ReadingSchema, required=True, metadata=about("How the file was read."))
    warnings = fields.List(fields.Nested(UploadWarningSchema), required=True)


class RowPageSchema(Schema):
    items = fields.List(fields.Dict(), required=True, metadata=about("In the file's order."))
    next = fields.String(required=True, allow_none=True)
