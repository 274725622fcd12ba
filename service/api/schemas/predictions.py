"""Predictions, and the rows that they are asked for."""

from marshmallow import Schema, fields

from .datasets import FILE_BODY, ReadQuery
from .fields import about

_ROWS = {
    "schema": {
        "type": "object",
        "properties": {"rows": {"type": "array", "items": {"type": "object"}}},
        "required": ["rows"],
    },
    "example": {"rows": [{"outlook": "sunny", "humidity": 65, "wind": "no"}]},
}
ROWS_BODY = {**FILE_BODY, "content": {"application/json": _ROWS, **FILE_BODY["content"]}}


class PredictionsQuery(ReadQuery):
    explain = fields.Boolean(load_default=False, metadata=about("Adds the paths that each row took."))
    keep = fields.List(fields.String(), metadata=about("Columns to echo, such as an id."))


class ExplanationSchema(Schema):
    paths = fields.List(
        fields.Dict(), required=True, metadata=about("Heaviest first: `weight`, `tests`, `node`, `support`.")
    )
    omitted_paths = fields.Integer(required=True)
    missing = fields.List(fields.String(), required=True)
    unseen = fields.List(fields.String(), required=True)


class PredictionSchema(Schema):
    label = fields.String(required=True, data_key="class")
    probabilities = fields.Dict(fields.String(), fields.Float(), required=True)
    unseen = fields.List(fields.String(), metadata=about("Attributes whose category had no branch, if any."))
    kept = fields.Dict()
    explanation = fields.Nested(ExplanationSchema)


class PredictionsSchema(Schema):
    tree_id = fields.String(required=True)
    predictions = fields.List(fields.Nested(PredictionSchema), required=True)
