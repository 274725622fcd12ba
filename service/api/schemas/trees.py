"""Lists of trees, and their aliases."""

from marshmallow import Schema, fields, validate

from .common import PageQuery, ResourceSchema
from .fields import Text, Time, about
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


class AliasTargetSchema(Schema):
    tree_id = Text(required=True, metadata=about("An id, or `@other` for the tree that it names now."))


class AliasSchema(Schema):
    name = fields.String(required=True)
    tree_id = fields.String(required=True)
    updated_at = Time()


class AliasesQuery(PageQuery):
    tree_id = Text()
