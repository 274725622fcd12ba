"""From the fields of a form to the `options` and `validation` of a run or an experiment."""

from collections.abc import Sequence
from typing import Any

from flask import request

from ...errors import Refusal
from .. import forms


def read_options(classes: Sequence[str]) -> dict[str, Any]:
    """The form has a cost for each of the classes, in their order. What is blank is left to the builder."""
    costs = zip(classes, forms.values("costs"), strict=False)
    named = {
        "ignore": forms.values("ignore"),
        "costs": {label: forms.as_number(cost) for label, cost in costs if cost},
    }
    return {
        **forms.numbers("max_leaves", "max_depth", "min_cases", "shrinkage"),
        **forms.filled("pruning", "categorical_splits", "missing_values", "weight_column", "class_weights"),
        **{option: value for option, value in named.items() if value},
    }


def read_validation() -> dict[str, Any] | None:
    """Every form has the API's defaults, so that runs from any of them share their folds."""
    shuffled = forms.numbers("repeats", "seed") | forms.filled("group_by")
    match request.form.get("scheme"):
        case "none":
            return None
        case "test_dataset":
            return {"test_dataset_id": request.form.get("test_dataset_id", "")}
        case "time":
            return {"time_column": "".join(forms.values("time_column"))}
        case "holdout":
            return shuffled | {"holdout": _held_out_share()}
    return shuffled | forms.numbers("folds")


def _held_out_share() -> float:
    percent = forms.numbers("holdout").get("holdout")
    if not (isinstance(percent, int | float) and 0 < percent < 100):
        raise Refusal("invalid_value", "Hold out more than 0 and less than 100 percent.", option="holdout")
    return percent / 100
