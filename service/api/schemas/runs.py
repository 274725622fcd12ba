"""Runs, and the criteria, options and validation that they take."""

from collections.abc import Mapping
from typing import Any, get_args, get_type_hints

from marshmallow import Schema, fields, validate

from ...evaluate import MAX_FOLDS
from ...learn import Options
from ...store.models import ACTIVE, FINAL, SCORES
from .common import LabelsSchema, NamedPageQuery, NamedSchema, page_of
from .fields import Number, Text, Time, Whole, about

_ABOVE_ZERO = validate.Range(0, 10**15, min_inclusive=False)


def _choice(option: str, description: str) -> fields.String:
    choices = get_args(get_type_hints(Options)[option])
    return fields.String(validate=validate.OneOf(choices), metadata=about(description))


class ClassWeights(fields.Field):
    _by_class = fields.Dict(fields.String(), Number(validate=_ABOVE_ZERO))

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, Mapping) and value != "balanced":
            raise self.make_error("validator_failed")
        return value if value == "balanced" else self._by_class.deserialize(value)


class OptionsSchema(Schema):
    """The fields of `learn.Options`. None has a default here, since `auto` chooses those left out."""

    min_cases = Number(validate=_ABOVE_ZERO, metadata=about("The weight that two branches must each hold."))
    max_depth = Whole(0, allow_none=True)
    max_leaves = Whole(1, allow_none=True)
    pruning = _choice("pruning", "How the grown tree is cut back.")
    confidence = Number(
        validate=validate.Range(0, 0.5, min_inclusive=False),
        metadata=about("For `error_based` pruning. Lower prunes more."),
    )
    subtree_raising = fields.Boolean(metadata=about("Whether a child may take the place of its parent."))
    complexity = Number(
        validate=validate.Range(0, 1),
        allow_none=True,
        metadata=about(
            "For `cost_complexity` pruning. Higher prunes more; null chooses by cross-validation."
        ),
    )
    threshold_penalty = fields.Boolean(metadata=about("Whether a cut pays for the cuts that were tried."))
    thresholds = _choice("thresholds", "Where between two neighbouring values a cut lies.")
    categorical_splits = _choice(
        "categorical_splits", "A branch for each category, or for each of two groups."
    )
    missing_values = _choice(
        "missing_values", "Whether a row without the value is shared among the branches."
    )
    ignore = fields.List(fields.String(), metadata=about("Columns that the tree must not test."))
    weight_column = fields.String(allow_none=True, metadata=about("A numeric column of row weights."))
    class_weights = ClassWeights(
        allow_none=True,
        error_messages={"validator_failed": 'Must be "balanced", or an object of classes and their weights.'},
        metadata=about(
            "`balanced`, or a weight for each class.",
            type=["string", "object", "null"],
            pattern="^balanced$",
            additionalProperties={"type": "number"},
        ),
    )


class ValidationSchema(Schema):
    folds = Whole(2, MAX_FOLDS, metadata=about("Stratified folds; 10 unless told."))
    repeats = Whole(1, MAX_FOLDS)
    seed = Whole(0, 2**63 - 1)
    holdout = Number(
        validate=validate.Range(0, 1, min_inclusive=False, max_inclusive=False),
        metadata=about("Instead of folds, the share of rows to test on."),
    )
    group_by = fields.String(metadata=about("A column whose rows with one value stay in one fold."))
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
    criterion = Text(load_default="gain_ratio", metadata=about("A name from /v1/criteria, or `auto`."))


class RunErrorSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)


class TimingSchema(Schema):
    queued_seconds = fields.Float(allow_none=True)
    build_seconds = fields.Float(allow_none=True)
    validation_seconds = fields.Float(allow_none=True)


MetricsSchema = Schema.from_dict(
    {name: fields.Float(allow_none=True) for name in SCORES}
    | {"folds": fields.List(fields.Dict()), "confusion_matrix": fields.Raw(allow_none=True)},
    name="Metrics",
)


class RunSchema(NamedSchema):
    dataset_id = fields.String(required=True)
    criterion = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    validation = fields.Nested(ValidationSchema, required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(ACTIVE + FINAL))
    progress = fields.Float(required=True, validate=validate.Range(0, 1))
    tree_id = fields.String(required=True, allow_none=True)
    experiment_id = fields.String(required=True, allow_none=True)
    error = fields.Nested(RunErrorSchema(unknown="include"), required=True, allow_none=True)
    metrics = fields.Nested(
        MetricsSchema(unknown="include"),
        required=True,
        allow_none=True,
        metadata=about("From held-out rows. A list shows only the single figures."),
    )
    timing = fields.Nested(TimingSchema(unknown="include"), required=True, allow_none=True)
    started_at = Time(allow_none=True)
    finished_at = Time(allow_none=True)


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


class CriterionSchema(Schema):
    name = fields.String(required=True)
    formula = fields.String(required=True)
    description = fields.String(required=True)


class BrokenPluginSchema(Schema):
    name = fields.String(required=True)
    reason = fields.String(required=True)


class CriteriaSchema(page_of(CriterionSchema)):  # type: ignore[misc]
    broken = fields.List(
        fields.Nested(BrokenPluginSchema), required=True, metadata=about("Plug-ins that failed to load.")
    )
