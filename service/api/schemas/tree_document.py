"""A tree's JSON document, as `tree.write_document` writes it."""

from marshmallow import Schema, fields, validate

from .fields import about
from .options import OptionsSchema


class TreeSummarySchema(Schema):
    nodes = fields.Integer(required=True)
    leaves = fields.Integer(required=True)
    depth = fields.Integer(required=True)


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
