"""What the dataset endpoints take and answer."""

from marshmallow import Schema, fields, validate

from .paging import NamedPageQuery
from .schemas import LabelsQuery, NamedSchema, Text, about
from .uploads import ReadQuery


class UploadQuery(LabelsQuery, ReadQuery):
    target = fields.String(metadata=about("The column to predict. By default the last; JSON must name it."))
    categorical = fields.List(fields.String(), metadata=about("Columns to read as categories."))
    numeric = fields.List(fields.String(), metadata=about("Columns to read as numbers."))
    fold_case = fields.Boolean(metadata=about("Merge values that differ only by letter case."))


class DatasetsQuery(NamedPageQuery):
    fingerprint = Text()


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
    rows_left_out = fields.Integer(required=True, metadata=about("For having no target."))


class UploadWarningSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)
    line = fields.Integer()
    column = fields.String()
    option = fields.String()


class DatasetSchema(NamedSchema):
    rows = fields.Integer(required=True)
    rows_erased = fields.Boolean(required=True)
    target = fields.String(required=True)
    classes = fields.Dict(fields.String(), fields.Integer(), required=True)
    columns = fields.List(fields.Nested(ColumnSchema), required=True, metadata=about("The target too."))
    fingerprint = fields.String(required=True, metadata=about("The same for the same table in any format."))
    reading = fields.Nested(ReadingSchema, required=True, metadata=about("How the file was read."))
    warnings = fields.List(fields.Nested(UploadWarningSchema), required=True)


class RowPageSchema(Schema):
    items = fields.List(fields.Dict(), required=True, metadata=about("In the file's order."))
    next = fields.String(required=True, allow_none=True)
