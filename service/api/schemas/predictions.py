"""Predictions, and their explanations."""

from marshmallow import Schema, fields

from .common import ConditionSchema
from .datasets import ReadQuery
from .fields import about


class PredictionsQuery(ReadQuery):
    explain = fields.Boolean(load_default=False, metadata=about("Adds the paths that each row took."))
    keep = fields.List(fields.String(), metadata=about("Columns to echo, such as an id."))


class PathTestSchema(ConditionSchema):
    node = fields.Integer(required=True)
    attribute = fields.String(required=True)
    missing = fields.Boolean(required=True, metadata=about("Whether this row lacks the value."))
    share = fields.Float(required=True, metadata=about("The part of the row that took this branch."))


class PathSchema(Schema):
    weight = fields.Float(required=True, metadata=about("The part of the row that took this path."))
    tests = fields.List(fields.Nested(PathTestSchema), required=True)
    node = fields.Integer(required=True, metadata=about("Where the path ends."))
    leaf = fields.Boolean(required=True, metadata=about("False if a category had no branch at that node."))
    label = fields.String(required=True, data_key="class")
    support = fields.Float(required=True, metadata=about("The node's training weight."))
    counts = fields.List(fields.Float(), required=True)
    probabilities = fields.Dict(fields.String(), fields.Float(), required=True)


class ExplanationSchema(Schema):
    paths = fields.List(fields.Nested(PathSchema), required=True, metadata=about("Heaviest first."))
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
