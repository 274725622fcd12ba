"""Trees, their exports and their aliases. `tree.write_document` writes what `TreeSchema` describes."""

from marshmallow import Schema, fields, validate

from ...export import FORMATS
from .common import PageQuery, ResourceSchema
from .fields import Text, Time, about
from .runs import BuiltFromQuery, OptionsSchema


class TreesQuery(BuiltFromQuery):
    id = Text(data_key="run_id")


class DepthQuery(Schema):
    max_depth = fields.Integer(
        validate=validate.Range(0, 2**31), metadata=about("Makes leaves of the nodes at this depth.")
    )


class ExportQuery(DepthQuery):
    format = fields.String(load_default="text", validate=validate.OneOf(list(FORMATS)))
    table = Text(metadata=about("For `sql`: the table, or schema.table, to read. `input` unless told."))
    keep = fields.List(Text(), metadata=about("For `sql`: a column to select too, such as an id."))


class TreeSummarySchema(Schema):
    nodes = fields.Integer(required=True)
    leaves = fields.Integer(required=True)
    depth = fields.Integer(required=True)


class TreeEntrySchema(ResourceSchema):
    run_id = fields.String(required=True)
    dataset_id = fields.String(required=True)
    experiment_id = fields.String(required=True, allow_none=True)
    criterion = fields.String(required=True)
    summary = fields.Nested(TreeSummarySchema, required=True)


class TreeAttributeSchema(Schema):
    name = fields.String(required=True)
    type = fields.String(required=True, validate=validate.OneOf(["categorical", "numeric", "date"]))
    importance = fields.Float(required=True)
    categories = fields.List(fields.String(), metadata=about("Of a categorical attribute that a node tests."))


class LevelSchema(Schema):
    depth = fields.Integer(required=True)
    residual_entropy = fields.Float(required=True)
    informative_value = fields.Float(required=True)


class BranchSchema(Schema):
    op = fields.String(required=True, validate=validate.OneOf(["in", "<=", ">"]))
    values = fields.List(fields.String(), metadata=about("With `in`."))
    value = fields.Raw(metadata=about("With `<=` and `>`: a number or a date.", type=["number", "string"]))
    missing = fields.Boolean(metadata=about("Whether rows without the value take this branch alone."))
    node = fields.Integer(required=True)


class SplitSchema(Schema):
    attribute = fields.String(required=True)
    gain = fields.Float(required=True)
    score = fields.Float(required=True)
    raised = fields.Boolean(metadata=about("Whether pruning sent it other rows than it was chosen on."))
    branches = fields.List(fields.Nested(BranchSchema), required=True)


class NodeSchema(Schema):
    id = fields.Integer(required=True, metadata=about("Its index in `nodes`. The root is 0."))
    label = fields.String(required=True, data_key="class")
    counts = fields.List(fields.Float(), required=True, metadata=about("In the order of `classes`."))
    entropy = fields.Float(required=True)
    split = fields.Nested(SplitSchema, metadata=about("A leaf has none."))


class TreeSchema(Schema):
    format = fields.Integer(required=True)
    id = fields.String(required=True)
    run_id = fields.String(required=True)
    dataset_id = fields.String(required=True)
    criterion = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    selection = fields.Dict(metadata=about("What `auto` tried."))
    target = fields.String(required=True)
    classes = fields.List(fields.String(), required=True)
    reading = fields.Dict(required=True, metadata=about("How the dataset's cells were read."))
    attributes = fields.List(fields.Nested(TreeAttributeSchema), required=True)
    summary = fields.Nested(TreeSummarySchema, required=True)
    information = fields.List(fields.Nested(LevelSchema), required=True)
    nodes = fields.List(fields.Nested(NodeSchema), required=True)


class AliasTargetSchema(Schema):
    tree_id = Text(required=True, metadata=about("An id, or `@other` for the tree that it names now."))


class AliasSchema(Schema):
    name = fields.String(required=True)
    tree_id = fields.String(required=True)
    updated_at = Time()


class AliasesQuery(PageQuery):
    tree_id = Text()
