"""What a run measured on held-out rows. `evaluate.report` writes it.

No field of `MetricsSchema` is required, since a list of runs shows only the single figures. A run has the
metrics of its own task alone.
"""

from marshmallow import Schema, fields

from ....evaluate import METRICS
from ..fields import about

FiguresSchema = Schema.from_dict({name: fields.Float(allow_none=True) for name in METRICS}, name="Figures")

FigureListsSchema = Schema.from_dict(
    {name: fields.List(fields.Float(allow_none=True)) for name in METRICS}, name="FigureLists"
)


class ClassFiguresSchema(Schema):
    precision = fields.Float(required=True, allow_none=True)
    recall = fields.Float(required=True, allow_none=True)
    f1 = fields.Float(required=True, allow_none=True)
    support = fields.Float(required=True, metadata=about("The weight of the test rows of this class."))


class OutcomeSchema(FiguresSchema):  # type: ignore[valid-type, misc]
    """What is told both of one fold and of all together."""

    leaves = fields.Float()
    depth = fields.Float()
    seconds = fields.Float(allow_none=True, metadata=about("To build one tree. Null in an evaluation."))
    confusion_matrix = fields.List(
        fields.List(fields.Float()),
        allow_none=True,
        metadata=about("A row for each actual class, and a column for each predicted one."),
    )
    by_class = fields.Dict(fields.String(), fields.Nested(ClassFiguresSchema))


class FoldSchema(OutcomeSchema):
    train_rows = fields.Integer(required=True)
    test_rows = fields.Integer(required=True)


class CommonErrorSchema(Schema):
    actual = fields.String(required=True)
    predicted = fields.String(required=True)
    count = fields.Float(required=True)


class AdjustmentSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)


class JackknifeSchema(FigureListsSchema):  # type: ignore[valid-type, misc]
    baseline = fields.Nested(FigureListsSchema, required=True)


class MetricsSchema(OutcomeSchema):
    classes = fields.List(fields.String(), metadata=about("In the order of the confusion matrix."))
    baseline = fields.Nested(
        FiguresSchema, metadata=about("Of always answering the class of least expected cost, or the mean.")
    )
    commonest_errors = fields.List(fields.Nested(CommonErrorSchema))
    folds = fields.List(fields.Nested(FoldSchema))
    folds_fingerprint = fields.String(metadata=about("The same for runs that were tested on the same rows."))
    trees_fingerprint = fields.String(metadata=about("The same for runs whose folds had the same trees."))
    jackknife = fields.Nested(
        JackknifeSchema, metadata=about("Each metric with one part of the test rows left out in turn.")
    )
    adjustments = fields.List(
        fields.Nested(AdjustmentSchema), metadata=about("Where the validation departed from what was asked.")
    )
