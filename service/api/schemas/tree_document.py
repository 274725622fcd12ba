"""A tree's JSON document, as `tree.write_document` writes it."""

from typing import Any, get_args

from marshmallow import Schema, fields, pre_load, validate

from ...errors import Refusal
from ...table import Task
from ...tree.document import FORMAT
from .common import ConditionSchema
from .fields import Text, Whole, about
from .options import OptionsSchema

_MOST_ROWS = 2**40


def task_field(**options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(get_args(Task)), **options)


class TreeSummarySchema(Schema):
    nodes = Whole(0, required=True)
    leaves = Whole(0, required=True)
    depth = Whole(0, required=True)


class TreeAttributeSchema(Schema):
    name = fields.String(required=True)
    type = fields.String(required=True, validate=validate.OneOf(["categorical", "numeric", "date"]))
    importance = fields.Float(required=True)
    categories = fields.List(fields.String(), metadata=about("Of a categorical attribute that a node tests."))


class LevelSchema(Schema):
    """What is left to explain if the tree is cut off at this depth."""

    depth = Whole(0, required=True)
    residual_entropy = fields.Float(metadata=about("In classification, like `informative_value`."))
    informative_value = fields.Float()
    residual_variance = fields.Float(metadata=about("In regression, like `explained_share`."))
    explained_share = fields.Float()


class BranchSchema(ConditionSchema):
    node = Whole(0, required=True)


class SplitSchema(Schema):
    attribute = fields.String(required=True)
    gain = fields.Float(required=True)
    score = fields.Float(required=True)
    raised = fields.Boolean(metadata=about("Whether pruning sent it other rows than it was chosen on."))
    branches = fields.List(fields.Nested(BranchSchema), required=True)


class NodeSchema(Schema):
    """Has `class`, `counts` and `entropy`, or in regression `value`, `interval`, `weight` and `deviation`."""

    id = fields.Integer(required=True, metadata=about("Its index in `nodes`. The root is 0."))
    label = fields.String(data_key="class")
    counts = fields.List(fields.Float(), metadata=about("In the order of `classes`."))
    probabilities = fields.List(
        fields.Float(), metadata=about("Unless they are the proportions of `counts`.")
    )
    entropy = fields.Float()
    value = fields.Float(metadata=about("What a row gets if it ends here."))
    interval = fields.List(fields.Float(), metadata=about("Two bounds, meant to hold 90% of new rows."))
    weight = fields.Float(metadata=about("Of its training rows."))
    mean = fields.Float(metadata=about("Of its training rows, unless that is the `value`."))
    deviation = fields.Float(metadata=about("The standard deviation of its training rows."))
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
    leaves = Whole(0, required=True)
    score = fields.Float(required=True)


class SelectionSchema(Schema):
    """How `auto` chose."""

    chosen = fields.Nested(ConfigurationSchema, required=True)
    reason = fields.String(required=True)
    left_out = fields.List(fields.String(), metadata=about("The columns that look like ids."))
    metric = fields.String(
        metadata=about("What each `score` is: `log_loss`, `brier`, `cost` or `squared_error`.")
    )
    rows = Whole(0, required=True)
    folds = Whole(0, required=True)
    tried = fields.List(
        fields.Nested(TriedSchema),
        required=True,
        metadata=about("Each kind of tree at its best. A large table adds the winner, grown on more rows."),
    )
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


class AttributeProfileSchema(Schema):
    missing = Whole(0, _MOST_ROWS, required=True)
    listed = fields.List(Whole(0), metadata=about("The indices of the categories that have a count each."))
    edges = fields.List(fields.Float(), metadata=about("Of the bins of a number or a date."))
    counts = fields.List(Whole(0, _MOST_ROWS), required=True)
    median = fields.Float()
    step = fields.Float(metadata=about("Of a column that counts up, such as an order number."))


class PredictionProfileSchema(Schema):
    rows = Whole(0, _MOST_ROWS, required=True)
    nodes = Whole(0, required=True)
    figures = fields.List(
        fields.Float(), required=True, metadata=about("Each class's share, or a mean and a deviation.")
    )


class TrainingSchema(Schema):
    """A profile of the training rows, against which drift is measured."""

    rows = Whole(0, _MOST_ROWS, required=True)
    attributes = fields.Dict(fields.String(), fields.Nested(AttributeProfileSchema), required=True)
    predictions = fields.Nested(PredictionProfileSchema, required=True)
    windows = fields.List(
        fields.String(), required=True, metadata=about("Hashes of a few stretches of rows.")
    )


class TreeSchema(Schema):
    format = Whole(1, required=True)
    id = fields.String(required=True)
    run_id = fields.String(required=True, allow_none=True, metadata=about("An imported tree has none."))
    dataset_id = fields.String(required=True, allow_none=True)
    criterion = Text(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    selection = fields.Nested(SelectionSchema)
    built_with = fields.Dict(Text(), Text(), metadata=about("The version of each package that built it."))
    task = task_field(metadata=about("`classification` if it is absent."))
    target = fields.String(required=True)
    classes = fields.List(fields.String(), metadata=about("In classification."))
    reading = fields.Nested(ConventionsSchema, required=True)
    attributes = fields.List(fields.Nested(TreeAttributeSchema), required=True)
    training = fields.Nested(TrainingSchema)
    summary = fields.Nested(TreeSummarySchema, required=True)
    information = fields.List(fields.Nested(LevelSchema), required=True)
    nodes = fields.List(fields.Nested(NodeSchema), required=True)


class ImportedTreeSchema(TreeSchema):
    """Reads the body of an import. The nodes are too many for a schema, and `tree.validation` checks them."""

    id = fields.String(allow_none=True)  # a tree that was built in process has none
    nodes = fields.Raw(required=True)  # type: ignore[assignment]

    def __init__(self) -> None:
        super().__init__(partial=["run_id", "dataset_id", "summary", "information"])

    @pre_load
    def check_format(self, document: dict[str, Any], **_: Any) -> dict[str, Any]:
        """First, since the fields of another format would only be called unknown."""
        if document.get("format") != FORMAT or "nodes" not in document:
            message = (
                f"The body must be a tree document of format {FORMAT}, as GET /v1/trees/{{id}} gives it. "
                "An export, or a later release's format, cannot be imported."
            )
            raise Refusal("invalid_tree", message)
        return document
