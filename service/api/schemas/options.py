"""The options of the builder."""

from collections.abc import Mapping
from typing import Any, get_args, get_type_hints

from marshmallow import Schema, ValidationError, fields, validate

from ...learn import Options
from .fields import Number, Whole, about

_ABOVE_ZERO = validate.Range(0, 10**15, min_inclusive=False)
_COST = {"type": "number", "minimum": 0}


def _choice(option: str, description: str) -> fields.String:
    choices = get_args(get_type_hints(Options)[option])
    return fields.String(validate=validate.OneOf(choices), metadata=about(description))


class ClassWeights(fields.Field):
    _by_class = fields.Dict(fields.String(), Number(validate=_ABOVE_ZERO))

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, Mapping) and value != "balanced":
            raise self.make_error("validator_failed")
        return value if value == "balanced" else self._by_class.deserialize(value)


class Costs(fields.Field):
    _cost = Number(validate=validate.Range(0, 10**15))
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
    weight_unit = Number(validate=_ABOVE_ZERO, metadata=about("The weight that counts as one row."))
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
    shrinkage = Number(
        validate=validate.Range(0, 10**15),
        metadata=about("How strongly a node's probabilities are drawn toward its ancestors', in rows."),
    )
    costs = Costs(
        allow_none=True,
        metadata=about(
            "By actual class, the cost of missing it or of each predicted class. Other errors cost 1.",
            type="object",
            additionalProperties={"oneOf": [_COST, {"type": "object", "additionalProperties": _COST}]},
        ),
    )
