"""Lists of trees."""

from marshmallow import Schema, fields, validate

from .common import ResourceSchema
from .fields import Text, about
from .runs import BuiltFromQuery
from .tree_document import TreeSummarySchema


class TreesQuery(BuiltFromQuery):
    id = Text(data_key="run_id")


class DepthQuery(Schema):
    max_depth = fields.Integer(
        validate=validate.Range(0, 2**31), metadata=about("Makes leaves of the nodes at this depth.")
    )


class TreeEntrySchema(ResourceSchema):
    run_id = fields.String(required=True)
    dataset_id = fields.String(required=True)
    experiment_id = fields.String(required=True, allow_none=True)
    criterion = fields.String(required=True)
    summary = fields.Nested(TreeSummarySchema, required=True)
