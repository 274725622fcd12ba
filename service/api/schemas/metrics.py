"""What a run measured on held-out rows."""

from marshmallow import Schema, fields

from ...store.models import SCORES

MetricsSchema = Schema.from_dict(
    {name: fields.Float(allow_none=True) for name in SCORES}
    | {"folds": fields.List(fields.Dict()), "confusion_matrix": fields.Raw(allow_none=True)},
    name="Metrics",
)
