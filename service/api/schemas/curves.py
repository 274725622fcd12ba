"""A run's curves. `evaluate.curves` writes them."""

from marshmallow import Schema, fields

from .fields import about


def _figure(description: str) -> fields.Float:
    return fields.Float(required=True, allow_none=True, metadata=about(description))


class CurvesQuery(Schema):
    name = fields.String(
        data_key="class",
        load_default=None,
        metadata=about("The class to set against the rest. Of two classes, the rarer unless told."),
    )


class ThresholdSchema(Schema):
    threshold = _figure("Rows are chosen if their probability is at least this. null chooses none.")


class RocPointSchema(ThresholdSchema):
    false_positive_rate = _figure("The share of the other classes' rows that are chosen.")
    true_positive_rate = _figure("The share of the class's rows that are chosen.")


class PrecisionRecallPointSchema(ThresholdSchema):
    recall = _figure("The share of the class's rows that are chosen.")
    precision = _figure("The share of the chosen rows that have the class.")


class LiftPointSchema(ThresholdSchema):
    share = _figure("The share of all rows that are chosen.")
    recall = _figure("The share of the class's rows that are chosen.")
    lift = _figure("How many times commoner the class is among the chosen rows than among all.")


class CalibrationPointSchema(Schema):
    predicted = _figure("The mean probability in a group of rows.")
    observed = _figure("The share of those rows that have the class.")
    rows = _figure("Their weight.")


class CurvesSchema(Schema):
    run_id = fields.String(required=True)
    name = fields.String(required=True, data_key="class")
    rows = fields.Float(required=True, metadata=about("The weight of the held-out rows, in all repeats."))
    positives = fields.Float(required=True, metadata=about("The weight of those that have the class."))
    roc = fields.List(fields.Nested(RocPointSchema), required=True)
    precision_recall = fields.List(fields.Nested(PrecisionRecallPointSchema), required=True)
    lift = fields.List(fields.Nested(LiftPointSchema), required=True)
    calibration = fields.List(fields.Nested(CalibrationPointSchema), required=True)
