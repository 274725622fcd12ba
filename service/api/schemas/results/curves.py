"""The curves of a run, or of a tree in an evaluation. `evaluate.tasks.draw_curves` gives them."""

from marshmallow import Schema, fields, validate

from ..fields import about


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


def _ends(description: str) -> fields.List:
    return fields.List(fields.Float(), required=True, metadata=about(description))


class PredictedGroupSchema(Schema):
    rows = _figure("The weight of a group of rows with about the same prediction.")
    predicted = _figure("Their mean prediction.")
    interval = _ends("The mean ends of their intervals.")
    actual = _figure("Their mean target.")
    actual_range = _ends("The middle 90% of their targets.")
    rmse = _figure("Among these rows.")
    coverage = _figure("The share of them that lie in their interval.")


class ResidualBinSchema(Schema):
    low = _figure("Of the actual value minus the predicted.")
    high = _figure("The next bin's `low`.")
    rows = _figure("The weight of the rows in between.")


class DrawnCurvesSchema(Schema):
    """The fields from `class` to `calibration` are for classification, and the last two for regression."""

    task = fields.String(required=True, validate=validate.OneOf(["classification", "regression"]))
    rows = fields.Float(required=True, metadata=about("The weight of the held-out rows, in all repeats."))
    name = fields.String(data_key="class")
    positives = fields.Float(metadata=about("The weight of those that have the class."))
    roc = fields.List(fields.Nested(RocPointSchema))
    precision_recall = fields.List(fields.Nested(PrecisionRecallPointSchema))
    lift = fields.List(fields.Nested(LiftPointSchema))
    calibration = fields.List(fields.Nested(CalibrationPointSchema))
    actual_against_predicted = fields.List(fields.Nested(PredictedGroupSchema))
    residuals = fields.List(fields.Nested(ResidualBinSchema))


class CurvesSchema(DrawnCurvesSchema):
    run_id = fields.String(required=True)


class EvaluationCurvesSchema(DrawnCurvesSchema):
    evaluation_id = fields.String(required=True)
    tree_id = fields.String(required=True)
