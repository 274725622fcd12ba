"""How new rows differ from a tree's training rows. `evaluate.drift` writes it."""

from marshmallow import Schema, fields, validate

from ....evaluate import CHANGES
from ..fields import about


def _share(description: str, allow_none: bool = False) -> fields.Float:
    return fields.Float(required=True, allow_none=allow_none, metadata=about(description))


def _predicted(description: str) -> fields.Dict:
    metadata = about(f"{description}: each class's share, or the `mean` and `deviation` of the values.")
    return fields.Dict(fields.String(), fields.Float(), required=True, metadata=metadata)


class AttributeDriftSchema(Schema):
    name = fields.String(required=True)
    type = fields.String(required=True, validate=validate.OneOf(["categorical", "numeric", "date"]))
    drifted = fields.Boolean(required=True)
    change = fields.String(
        required=True,
        allow_none=True,
        validate=validate.OneOf(CHANGES),
        metadata=about("What has changed, if anything. A date or a counter that `moved_on` has not drifted."),
    )
    missing = _share("The share of the rows without a value.")
    training_missing = _share("The same in training, if it is known.", allow_none=True)
    unseen = _share("The share of the rows with a category that training lacked.")
    out_of_range = _share("The share of the rows outside the training range, if known.", allow_none=True)
    distance = _share("From 0 for the training distribution to 1 for no overlap with it.", allow_none=True)
    message = fields.String(required=True, allow_none=True)


class PredictionDriftSchema(Schema):
    drifted = fields.Boolean(required=True)
    training = _predicted("The tree's answers for its training rows")
    current = _predicted("Its answers for these rows")
    message = fields.String(required=True)


class DriftSchema(Schema):
    summary = fields.String(required=True)
    drifted = fields.List(fields.String(), required=True, metadata=about("Attributes, the furthest first."))
    attributes = fields.List(
        fields.Nested(AttributeDriftSchema), required=True, metadata=about("All that the tree tests.")
    )
    predictions = fields.Nested(PredictionDriftSchema, required=True)
    rows = fields.Integer(required=True)
    sampled_rows = fields.Integer(required=True, metadata=about("Very many rows are measured on a sample."))
    training_rows = fields.Integer(required=True)
    note = fields.String(required=True, allow_none=True, metadata=about("Why the check is only partial."))


class TreeDriftSchema(DriftSchema):
    tree_id = fields.String(required=True)
