"""What an evaluation finds. `evaluate.evaluation` writes it."""

from marshmallow import Schema, fields

from ..fields import about
from .comparisons import PairedTestSchema
from .drift import DriftSchema
from .metrics import AdjustmentSchema, MetricsSchema


class TreeResultSchema(Schema):
    tree_id = fields.String(required=True)
    metrics = fields.Nested(MetricsSchema, required=True, metadata=about("A run's, with a single fold."))
    beats_baseline = fields.Boolean(required=True, metadata=about("On `metric`, by more than chance."))
    drift = fields.Nested(DriftSchema, required=True)
    warnings = fields.List(fields.Nested(AdjustmentSchema), required=True)


class TreePairSchema(PairedTestSchema):
    """`a` and `b` are the ids of trees."""
