"""A tree's JSON document, as `tree.write_document` writes it."""

from marshmallow import Schema, fields, validate

from .common import ConditionSchema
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


class BranchSchema(ConditionSchema):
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
    probabilities = fields.List(
        fields.Float(), metadata=about("Unless they are the proportions of `counts`.")
    )
    entropy = fields.Float(required=True)
    split = fields.Nested(SplitSchema, metadata=about("A leaf has none."))


class ConfigurationSchema(Schema):
    criterion = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)


class TriedSchema(ConfigurationSchema):
    leaves = fields.Float(required=True, metadata=about("The mean of the inner folds' trees."))
    score = fields.Float()
    accuracy = fields.Float(metadata=about("Only in trees of release 0.1.0, like `brier`."))
    brier = fields.Float()


class SizeSchema(Schema):
    leaves = fields.Integer(required=True)
    score = fields.Float(required=True)


class SelectionSchema(Schema):
    """How `auto` chose."""

    chosen = fields.Nested(ConfigurationSchema, required=True)
    reason = fields.String(required=True)
    left_out = fields.List(fields.String(), metadata=about("The columns that look like ids."))
    metric = fields.String(metadata=about("What each `score` is: `log_loss`, `brier` or `cost`."))
    rows = fields.Integer(required=True)
    folds = fields.Integer(required=True)
    tried = fields.List(fields.Nested(TriedSchema), required=True)
    sizes = fields.List(fields.Nested(SizeSchema), metadata=about("What each `max_leaves` would score."))


class ConventionsSchema(Schema):
    """How the dataset's cells were read, and so how new rows are."""

    missing = fields.List(fields.String(), required=True)
    fold_case = fields.Boolean(required=True)
    decimal = fields.String(required=True, allow_none=True)
    date_format = fields.String(required=True, allow_none=True)
    units = fields.Dict(fields.String(), fields.String(), metadata=about("By column."))
    float32 = fields.List(fields.String(), metadata=about("The columns that came in single precision."))
    delimiter = fields.String(allow_none=True)
    decimal_is_assumed = fields.Boolean(metadata=about("No cell or option showed the decimal mark."))


class TreeSchema(Schema):
    format = fields.Integer(required=True)
    id = fields.String(required=True)
    run_id = fields.String(required=True)
    dataset_id = fields.String(required=True)
    criterion = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    selection = fields.Nested(SelectionSchema)
    task = fields.String()
    target = fields.String(required=True)
    classes = fields.List(fields.String(), required=True)
    reading = fields.Nested(ConventionsSchema, required=True)
    attributes = fields.List(fields.Nested(TreeAttributeSchema), required=True)
    summary = fields.Nested(TreeSummarySchema, required=True)
    information = fields.List(fields.Nested(LevelSchema), required=True)
    nodes = fields.List(fields.Nested(NodeSchema), required=True)
