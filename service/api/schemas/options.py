"""The options of the builder."""

from collections.abc import Mapping
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from ...learn import BOUNDS, CHOICES
from .fields import Number, Whole, about

_COST = {"type": "number", "minimum": 0}


def _choice(option: str, description: str) -> fields.String:
    return fields.String(validate=validate.OneOf(CHOICES[option]), metadata=about(description))


def _number(option: str, **more: Any) -> fields.Field:
    least, most, allows_least, whole = BOUNDS[option]
    if whole:
        return Whole(int(least), int(most), **more)
    return Number(validate=validate.Range(least, most, min_inclusive=allows_least), **more)


class ClassWeights(fields.Field):
    _by_class = fields.Dict(fields.String(), _number("class_weights"))

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, Mapping) and value != "balanced":
            raise self.make_error("validator_failed")
        return value if value == "balanced" else self._by_class.deserialize(value)


class Costs(fields.Field):
    _cost = _number("costs")
    _by_predicted = fields.Dict(fields.String(), _cost)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ValidationError('Must be an object such as {"yes": 10} or {"yes": {"no": 10}}.')
        return {
            actual: (self._by_predicted if isinstance(cost, Mapping) else self._cost).deserialize(cost)
            for actual, cost in value.items()
        }


class OptionsSchema(Schema):
    """The fields of `learn.Options`. None has a default here, since `auto` chooses those left out."""

    min_cases = _number("min_cases", metadata=about("The weight that two branches must each hold."))
    max_depth = _number("max_depth", allow_none=True)
    max_leaves = _number("max_leaves", allow_none=True)
    pruning = _choice("pruning", "How the grown tree is cut back.")
    confidence = _number(
        "confidence",
        metadata=about("For `error_based` pruning. Lower prunes more."),
    )
    subtree_raising = fields.Boolean(
        metadata=about("Whether a child may take the place of its parent. For classes.")
    )
    complexity = _number(
        "complexity",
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
    weight_unit = _number("weight_unit", metadata=about("The weight that counts as one row."))
    class_weights = ClassWeights(
        allow_none=True,
        error_messages={"validator_failed": 'Must be "balanced", or an object of classes and their weights.'},
        metadata=about(
            "`balanced`, or a weight for each class. Only their ratios count.",
            type=["string", "object"],
            pattern="^balanced$",
            additionalProperties={"type": "number"},
        ),
    )
    shrinkage = _number(
        "shrinkage",
        metadata=about("How strongly a node's estimate is drawn toward its ancestors', in rows."),
    )
    costs = Costs(
        allow_none=True,
        metadata=about(
            "By actual class, the cost of missing it or of each predicted class. Other errors cost 1.",
            type="object",
            additionalProperties={"oneOf": [_COST, {"type": "object", "additionalProperties": _COST}]},
        ),
    )
    smoothing = _number(
        "smoothing", metadata=about("In regression, how far noisy targets are moved toward a boosted fit.")
    )
