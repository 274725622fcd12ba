"""Lists of trees."""

from marshmallow import Schema, fields, validate

from .common import NamedSchema
from .fields import Text, about
from .runs import BuiltFromQuery
from .tree_document import TreeSummarySchema, task_field


class TreesQuery(BuiltFromQuery):
    id = Text(data_key="run_id")


class DepthQuery(Schema):
    max_depth = fields.Integer(
        validate=validate.Range(0, 2**31), metadata=about("Makes leaves of the nodes at this depth.")
    )


class TreeEntrySchema(NamedSchema):
    """A tree has the name and tags of its run. An imported tree has its own, and no run or dataset."""

    run_id = fields.String(required=True, allow_none=True)
    dataset_id = fields.String(required=True, allow_none=True)
    experiment_id = fields.String(required=True, allow_none=True)
    criterion = fields.String(required=True)
    task = task_field(required=True)
    built_with = fields.Dict(fields.String(), fields.String(), required=True, allow_none=True)
    summary = fields.Nested(TreeSummarySchema, required=True)
