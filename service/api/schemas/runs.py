"""Runs, and the criteria and validation that they take."""

from typing import get_args

from marshmallow import Schema, fields, validate

from ...evaluate import MAX_FOLDS
from ...store.models import ACTIVE, FINAL, SCORES
from ...table import Task
from .common import LabelsSchema, NamedPageQuery, page_of
from .fields import Number, Text, Whole, about
from .jobs import JobSchema
from .options import OptionsSchema
from .results.metrics import MetricsSchema


class ValidationSchema(Schema):
    folds = Whole(2, MAX_FOLDS, metadata=about("Stratified folds; 10 unless told."))
    repeats = Whole(1, MAX_FOLDS)
    seed = Whole(0, 2**63 - 1)
    holdout = Number(
        validate=validate.Range(0, 1, min_inclusive=False, max_inclusive=False),
        metadata=about("Instead of folds, the share of rows to test on."),
    )
    group_by = fields.String(metadata=about("A column whose rows with one value stay in one fold."))
    time_column = fields.String(
        metadata=about("A date or numeric column. Every test row is later than its tree's training rows.")
    )
    test_dataset_id = Text(metadata=about("Instead of folds, another dataset to test on."))


class PlanSchema(Schema):
    """What a run and an experiment both take."""

    options = fields.Nested(OptionsSchema, load_default=dict, metadata={"examples": [{"min_cases": 2}]})
    validation = fields.Nested(
        ValidationSchema,
        load_default=dict,
        allow_none=True,
        metadata=about("null builds the tree alone.", examples=[{"folds": 10, "repeats": 1, "seed": 0}]),
    )


class NewRunSchema(LabelsSchema, PlanSchema):
    dataset_id = Text(required=True)
    criterion = Text(load_default="auto", metadata=about("A name from /v1/criteria, or `auto`."))


class TimingSchema(Schema):
    queued_seconds = fields.Float(allow_none=True)
    build_seconds = fields.Float(allow_none=True)
    validation_seconds = fields.Float(allow_none=True)


class RunSchema(JobSchema):
    dataset_id = fields.String(required=True)
    criterion = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    validation = fields.Nested(ValidationSchema, required=True, allow_none=True)
    tree_id = fields.String(required=True, allow_none=True)
    experiment_id = fields.String(required=True, allow_none=True)
    metrics = fields.Nested(
        MetricsSchema,
        required=True,
        allow_none=True,
        metadata=about("From held-out rows. A list shows only the single figures."),
    )
    timing = fields.Nested(TimingSchema, required=True, allow_none=True)
    built_with = fields.Dict(
        fields.String(),
        fields.String(),
        required=True,
        allow_none=True,
        metadata=about(
            "The versions of Gaintree and of a plug-in criterion's package, once it has succeeded."
        ),
    )


class BuiltFromQuery(NamedPageQuery):
    """The filters that runs and trees share."""

    dataset_id = Text()
    experiment_id = Text()
    criterion = Text()
    status = fields.String(validate=validate.OneOf(ACTIVE + FINAL))


class RunsQuery(BuiltFromQuery):
    sort = fields.String(
        validate=validate.OneOf([sign + metric for metric in SCORES for sign in ("", "-")]),
        metadata=about("Lists the runs that have this metric, lowest first; with `-`, highest first."),
    )


class CriteriaQuery(Schema):
    task = fields.String(validate=validate.OneOf(get_args(Task)))


class CriterionSchema(Schema):
    name = fields.String(required=True)
    task = fields.String(required=True, validate=validate.OneOf(get_args(Task)))
    formula = fields.String(required=True)
    description = fields.String(required=True)


class BrokenPluginSchema(Schema):
    name = fields.String(required=True)
    reason = fields.String(required=True)


class CriteriaSchema(page_of(CriterionSchema)):  # type: ignore[misc]
    broken = fields.List(
        fields.Nested(BrokenPluginSchema), required=True, metadata=about("Plug-ins that failed to load.")
    )
