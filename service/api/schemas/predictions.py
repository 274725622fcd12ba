"""Predictions, and their explanations."""

from marshmallow import Schema, fields, validate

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


class AnswerSchema(Schema):
    """A classification tree gives the first two, and a regression tree the last two."""

    label = fields.String(data_key="class")
    probabilities = fields.Dict(fields.String(), fields.Float())
    value = fields.Float()
    interval = fields.List(
        fields.Float(),
        validate=validate.Length(equal=2),
        metadata=about("The lower and upper end. It is meant to hold 90% of new rows."),
    )


class PathSchema(AnswerSchema):
    weight = fields.Float(required=True, metadata=about("The part of the row that took this path."))
    tests = fields.List(fields.Nested(PathTestSchema), required=True)
    node = fields.Integer(required=True, metadata=about("Where the path ends."))
    leaf = fields.Boolean(required=True, metadata=about("False if a category had no branch at that node."))
    support = fields.Float(required=True, metadata=about("The node's training weight."))
    counts = fields.List(fields.Float(), metadata=about("In classification."))
    deviation = fields.Float(metadata=about("In regression: that of the node's training rows."))


class ExplanationSchema(Schema):
    paths = fields.List(fields.Nested(PathSchema), required=True, metadata=about("Heaviest first."))
    omitted_paths = fields.Integer(required=True)
    missing = fields.List(fields.String(), required=True)
    unseen = fields.List(fields.String(), required=True)


class PredictionSchema(AnswerSchema):
    unseen = fields.List(fields.String(), metadata=about("Attributes whose category had no branch, if any."))
    kept = fields.Dict()
    explanation = fields.Nested(ExplanationSchema)


class PredictionsSchema(Schema):
    tree_id = fields.String(required=True)
    predictions = fields.List(fields.Nested(PredictionSchema), required=True)
