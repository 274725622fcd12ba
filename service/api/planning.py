"""From what a client asks of a run to a checked row with its defaults filled in."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, get_args, get_type_hints

from marshmallow import Schema, fields, validate
from sqlalchemy.orm import Session

from .. import learn
from ..errors import Refusal
from ..evaluate import MAX_FOLDS, Validation, check_validation
from ..learn import Options
from ..store.models import Dataset, Run
from ..store.queries import Conflict, get
from .schemas import Number, Text, Whole, about

_DEFAULTS = asdict(Options())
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


def plan_run(
    session: Session,
    dataset_id: str,
    criterion: str,
    options: Mapping[str, Any],
    validation: Mapping[str, Any] | None,
    **columns: Any,
) -> Run:
    """A run that is ready to enqueue, or a Refusal. It reads no rows. `columns` go to the Run as they are."""
    _check_criterion(criterion)
    dataset, test_id = _describe(session, dataset_id), validation and validation.get("test_dataset_id")
    if validation is not None:
        validation = check_validation(
            validation, options, dataset, _describe(session, test_id) if test_id else None
        )
        options = Validation(**validation).restrict(options)
    types = {column["name"]: column["type"] for column in dataset["columns"]}
    learn.check_options(options, types, dataset["target"], list(dataset["classes"]))
    return Run(
        dataset_id=dataset_id,
        test_dataset_id=test_id or None,
        criterion=criterion,
        options=dict(options) if criterion == learn.AUTO else {**_DEFAULTS, **options},
        validation=validation,
        **columns,
    )


def _check_criterion(name: str) -> None:
    if name not in learn.criteria() and (reason := learn.broken_plugins().get(name)):
        raise Refusal("broken_plugin", f"The plug-in {name!r} failed to load: {reason}", option="criterion")
    if name != learn.AUTO:
        learn.find_criterion(name)


def _describe(session: Session, dataset_id: str) -> dict[str, Any]:
    dataset = get(session, Dataset, dataset_id)
    session.info[dataset_id] = dataset  # a session forgets a row that nothing holds, and would read it again
    if dataset.rows_erased:
        message = f"The rows of dataset {dataset_id} were erased. Upload the table again to build from it."
        raise Conflict("rows_erased", message)
    return {name: getattr(dataset, name) for name in ("target", "classes", "columns", "fingerprint")}
