"""Gain tables, the bias probe and the diff of two trees."""

from marshmallow import Schema, fields, validate

from ..common import ConditionSchema
from ..fields import Text, about


class PrecisionQuery(Schema):
    precision = fields.Integer(
        validate=validate.Range(0, 17), metadata=about("Decimals to round figures to.")
    )


_CLASSES, _REGRESSION = about("In classification."), about("In regression.")


class TargetFiguresSchema(Schema):
    """What a node or a branch holds of the target."""

    counts = fields.List(fields.Float(), metadata=_CLASSES)
    entropy = fields.Float(metadata=_CLASSES)
    informative_value = fields.Float(metadata=_CLASSES)
    mean = fields.Float(metadata=_REGRESSION)
    variance = fields.Float(metadata=_REGRESSION)
    deviation = fields.Float(metadata=_REGRESSION)


class GainBranchSchema(ConditionSchema, TargetFiguresSchema):
    share = fields.Float(required=True)
    weighted_entropy = fields.Float(metadata=_CLASSES)
    weight = fields.Float(metadata=_REGRESSION)
    weighted_variance = fields.Float(metadata=_REGRESSION)


class DecisionSchema(Schema):
    """How the builder saw the attribute at a node."""

    outcome = fields.String(required=True, metadata=about("`won`, or in a word or two why not."))
    reason = fields.String(required=True)
    score = fields.Float(required=True, allow_none=True)
    gain = fields.Float(allow_none=True)
    penalty = fields.Float(allow_none=True)


class AttributeGainsSchema(Schema):
    name = fields.String(required=True)
    type = fields.String(required=True)
    missing_share = fields.Float(required=True)
    conditional_entropy = fields.Float(metadata=_CLASSES)
    informative_value = fields.Float(metadata=_CLASSES)
    conditional_variance = fields.Float(metadata=_REGRESSION)
    explained_share = fields.Float(metadata=_REGRESSION)
    split_information = fields.Float(required=True)
    scores = fields.Dict(fields.String(), fields.Float(), required=True)
    branches = fields.List(fields.Nested(GainBranchSchema), required=True)
    omitted_branches = fields.Integer(required=True, metadata=about("Only the heaviest 1,000 are listed."))
    decision = fields.Nested(DecisionSchema)


class GainTableSchema(TargetFiguresSchema):
    task = fields.String(required=True)
    node = fields.Integer()
    summary = fields.String(metadata=about("Why the node has its split, or is a leaf."))
    rows = fields.Float(required=True)
    classes = fields.List(fields.String(), metadata=_CLASSES)
    best = fields.Dict(
        fields.String(),
        fields.List(fields.String()),
        required=True,
        metadata=about("The attributes that tie for first under each criterion."),
    )
    attributes = fields.List(fields.Nested(AttributeGainsSchema), required=True)


class BiasQuery(Schema):
    trials = fields.Integer(
        load_default=100, validate=validate.Range(1, 1000), metadata=about("Noise columns of each kind.")
    )
    seed = fields.Integer(load_default=0, validate=validate.Range(0, 2**63 - 1))
    ignore = fields.List(
        fields.String(), metadata=about("A column that is not to count as real, such as an id.")
    )


def _by_criterion(description: str) -> fields.Dict:
    return fields.Dict(fields.String(), fields.Float(), required=True, metadata=about(description))


class NoiseSchema(Schema):
    values = fields.Integer(required=True)
    all_different = fields.Boolean(required=True)
    wins = _by_criterion("By criterion, the share of trials in which it ranks above every real attribute.")
    outranks = _by_criterion("By criterion, the mean share of the real attributes that it ranks above.")


class BestRealSchema(Schema):
    attribute = fields.String(required=True)
    score = fields.Float(required=True)


class BiasSchema(Schema):
    rows = fields.Integer(required=True)
    sampled_rows = fields.Integer(required=True, metadata=about("A large dataset is probed on a sample."))
    trials = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    summary = fields.String(required=True)
    best_real = fields.Dict(fields.String(), fields.Nested(BestRealSchema), required=True)
    noise = fields.List(fields.Nested(NoiseSchema), required=True)


class DiffQuery(Schema):
    dataset_id = Text(metadata=about("The rows to try. By default the first tree's, or else the other's."))
    limit = fields.Integer(
        load_default=10, validate=validate.Range(0, 100), metadata=about("Partings and examples to show.")
    )


class StepSchema(ConditionSchema):
    attribute = fields.String(required=True)


class PartedNodeSchema(Schema):
    node = fields.Integer(required=True)
    label = fields.String(data_key="class", metadata=_CLASSES)
    value = fields.Float(metadata=_REGRESSION)
    weight = fields.Float(required=True)
    attribute = fields.String(required=True, allow_none=True, metadata=about("Null for a leaf."))
    branches = fields.List(fields.Nested(ConditionSchema), required=True)


class PartingSchema(Schema):
    kind = fields.String(
        required=True,
        validate=validate.OneOf(["attribute", "branches", "leaf", "class", "value"]),
        metadata=about("Other attributes; one attribute divided otherwise; a leaf and a split; two leaves."),
    )
    depth = fields.Integer(required=True)
    path = fields.List(
        fields.Nested(StepSchema), required=True, metadata=about("The branches that lead here in both trees.")
    )
    a = fields.Nested(PartedNodeSchema, required=True)
    b = fields.Nested(PartedNodeSchema, required=True)


class DisputedRowSchema(Schema):
    row = fields.Integer(required=True, metadata=about("Counted from 0."))
    values = fields.Dict(required=True)
    actual = fields.Raw(
        required=True, allow_none=True, metadata=about("A class or a value.", type=["number", "string"])
    )
    a = fields.Raw(required=True, metadata=about("A class or a value.", type=["number", "string"]))
    b = fields.Raw(required=True, metadata=about("A class or a value.", type=["number", "string"]))


class DisagreementSchema(Schema):
    dataset_id = fields.String(required=True)
    rows = fields.Integer(required=True)
    count = fields.Integer(required=True)
    share = fields.Float(required=True)
    a_right = fields.Integer(
        required=True,
        metadata=about("Among the rows that they disagree on. In regression, where a is closer."),
    )
    b_right = fields.Integer(required=True)
    mean_absolute_difference = fields.Float(metadata=about("In regression, over all rows."))
    examples = fields.List(fields.Nested(DisputedRowSchema), required=True)


class DiffSchema(Schema):
    a = fields.String(required=True)
    b = fields.String(required=True)
    identical = fields.Boolean(required=True, metadata=about("The same tests, and the same leaf classes."))
    shared_nodes = fields.Integer(required=True)
    parting_count = fields.Integer(required=True)
    partings = fields.List(fields.Nested(PartingSchema), required=True, metadata=about("Shallowest first."))
    disagreement = fields.Nested(DisagreementSchema, required=True, allow_none=True)
    note = fields.String(required=True, allow_none=True, metadata=about("Why `disagreement` is null."))
