"""The comparison's parameters and its document."""

from typing import Any

from marshmallow import Schema, fields, validate

from ....evaluate import METRICS, SHEETS
from ..fields import CommaList, Text, about


class ComparisonQuery(Schema):
    metric = fields.String(
        load_default=None,
        validate=validate.OneOf(list(METRICS)),
        metadata=about("By default accuracy, or r2 in regression."),
    )
    rope = fields.Float(
        load_default=None,
        validate=validate.Range(0),
        metadata=about(
            "The largest difference that counts as equivalent. By default 0.01, which is one point, "
            "or for brier, rmse and mae 1% of the baseline's figure."
        ),
    )
    format = fields.String(validate=validate.OneOf(["json", "csv"]), metadata=about("Overrides `Accept`."))
    table = fields.String(
        load_default="runs", validate=validate.OneOf(SHEETS), metadata=about("What a CSV has a row for.")
    )


class RunsComparisonQuery(ComparisonQuery):
    run = CommaList(Text(), required=True, validate=validate.Length(1, 1000), metadata=about("Run ids."))


def _interval() -> fields.List:
    metadata = about("95%. Null where there is too little to estimate it from.")
    return fields.List(fields.Float(), required=True, allow_none=True, metadata=metadata)


def _figure(description: str, **options: Any) -> fields.Float:
    return fields.Float(required=True, metadata=about(description), **options)


class ComparedSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True, allow_none=True)
    dataset_id = fields.String(required=True)
    dataset = fields.String(required=True, allow_none=True, metadata=about("The dataset's name."))
    criterion = fields.String(required=True)
    options = fields.Dict(required=True, metadata=about("Only those that differ between runs on a dataset."))
    label = fields.String(required=True, metadata=about("The criterion, those options and versions."))
    built_with = fields.Dict(fields.String(), fields.String(), required=True, allow_none=True)


class ComparedRunSchema(ComparedSchema):
    tree_id = fields.String(required=True)
    folds = fields.Integer(required=True, metadata=about("In all repeats."))
    mean = _figure("The figure in the run's own `metrics`.")
    interval = _interval()
    baseline = _figure("The figure for giving every row one answer.")
    beats_baseline = fields.Boolean(required=True, metadata=about("By more than chance."))
    leaves = _figure("The mean of the folds' trees.")
    depth = _figure("The mean of the folds' trees.")


class LeftOutRunSchema(ComparedSchema):
    status = fields.String(required=True)
    reason = fields.String(required=True)


class ProbabilitiesSchema(Schema):
    a_better = _figure("By more than `rope`.")
    equivalent = _figure("Within `rope`.")
    b_better = _figure("By more than `rope`.")


class PairedTestSchema(Schema):
    a = fields.String(required=True)
    b = fields.String(required=True)
    difference = _figure("a's mean minus b's.")
    interval = _interval()
    p_value = _figure("From a corrected paired t-test, two-sided.", allow_none=True)
    p_adjusted = _figure("By Holm's method, among the pairs on this dataset.", allow_none=True)
    probabilities = fields.Nested(ProbabilitiesSchema, required=True, allow_none=True)
    verdict = fields.String(
        required=True, validate=validate.OneOf(["equivalent", "a_better", "b_better", "undecided"])
    )
    same_trees = fields.Boolean(required=True, metadata=about("In every fold."))


class PairSchema(PairedTestSchema):
    dataset_id = fields.String(required=True)


class DatasetVerdictSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True, allow_none=True)
    baseline = fields.Float(required=True)
    rope = fields.Float(required=True)
    best = fields.String(required=True, metadata=about("The run with the best mean."))
    recommended = fields.String(
        required=True,
        allow_none=True,
        metadata=about("The best run that clearly beats the baseline, or a smaller equivalent. May be null."),
    )
    summary = fields.String(required=True)


class RankedMethodSchema(Schema):
    label = fields.String(required=True)
    criterion = fields.String(required=True)
    mean_rank = _figure("1 is best.")
    mean = _figure("Over the datasets. For rmse and mae, as a share of each dataset's baseline.")
    leaves = _figure("The geometric mean over the datasets.")


class FriedmanSchema(Schema):
    statistic = fields.Float(required=True)
    p_value = fields.Float(required=True)


class RanksSchema(Schema):
    datasets = fields.Integer(required=True, metadata=about("Those that have every method."))
    methods = fields.List(fields.Nested(RankedMethodSchema), required=True, metadata=about("Best first."))
    friedman = fields.Nested(FriedmanSchema, required=True)
    critical_difference = _figure("Nemenyi's, at 0.05.")
    recommended = fields.String(
        required=True, allow_none=True, metadata=about("A method's label. Null when none deserves it.")
    )


class ComparisonSchema(Schema):
    metric = fields.String(required=True)
    rope = _figure("Null if each dataset has its own.", allow_none=True)
    summary = fields.String(required=True)
    differing_options = fields.List(fields.String(), required=True)
    runs = fields.List(fields.Nested(ComparedRunSchema), required=True)
    pairs = fields.List(fields.Nested(PairSchema), required=True)
    datasets = fields.List(fields.Nested(DatasetVerdictSchema), required=True)
    ranks = fields.Nested(RanksSchema, required=True, allow_none=True)
    left_out = fields.List(fields.Nested(LeftOutRunSchema), required=True)
