"""The criterion `auto`: a strong favourite, and a few varied challengers that must clearly beat it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .contest import Results
from .data import Data
from .options import Options
from .scores import gain_ratio, gini

MOST_ROWS = 100_000
"""A larger table chooses on a sample of this size."""

# Binary splits grown to single rows and pruned hard beat C4.5's defaults in both accuracy and size.
_FAVOURITE: dict[str, Any] = {
    "min_cases": 1,
    "confidence": 0.05,
    "categorical_splits": "grouped",
    "missing_values": "best_side",
    "thresholds": "midpoint",
}
_CHANGES: list[tuple[str, dict[str, Any]]] = [
    (gain_ratio.name, {}),
    (gini.name, {}),
    (gain_ratio.name, {"missing_values": "fractional"}),
    (gain_ratio.name, {"confidence": 0.25}),
    (gini.name, {"confidence": 0.25}),
    (gain_ratio.name, {"confidence": 0.005}),
    (gini.name, {"confidence": 0.005}),
]


class Recipe(NamedTuple):
    criterion: str
    options: Options


def list_recipes(given: Mapping[str, Any], data: Data) -> list[Recipe]:
    """The favourite first. What the request gave always stands, and no recipe comes twice."""
    recipes = []
    for criterion, changes in _CHANGES:
        idle = ("missing_values" in changes and not data.columns["has_missing"].any()) or (
            "confidence" in changes and given.get("pruning", "error_based") != "error_based"
        )
        recipe = Recipe(criterion, Options(**_FAVOURITE | changes | dict(given)))
        if not idle and recipe not in recipes:
            recipes.append(recipe)
    return recipes


def describe_choice(recipes: list[Recipe], results: Results | None) -> dict[str, Any]:
    named = [
        {"criterion": criterion, "options": {name: getattr(options, name) for name in _FAVOURITE}}
        for criterion, options in recipes
    ]
    if results is None:
        return {
            "chosen": named[0],
            "tried": [],
            "rows": 0,
            "folds": 0,
            "reason": "One row leaves none to test on.",
        }
    if results.winner == 0:
        reason = f"None of the {len(recipes) - 1} other candidates was clearly better than the usual choice."
    elif results.lead[results.winner] > results.doubt[results.winner]:
        reason = "It beat the usual choice on held-out rows by more than the standard error."
    else:
        reason = "It did about as well as the usual choice on held-out rows, with a smaller tree."
    figures = zip(results.accuracy.tolist(), results.brier.tolist(), results.leaves.tolist(), strict=True)
    return {
        "chosen": named[results.winner],
        "tried": [
            recipe | {"accuracy": accuracy, "brier": brier, "leaves": leaves}
            for recipe, (accuracy, brier, leaves) in zip(named, figures, strict=True)
        ],
        "rows": results.rows,
        "folds": results.folds,
        "reason": reason,
    }
