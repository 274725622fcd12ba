"""The criterion `auto`: a strong usual choice, and a few other candidates that must clearly beat it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..data.matrix import TrainingMatrix
from ..options import Options
from ..scoring.built_in import gain_ratio, gini
from .inner_cv import CandidateScores

MAX_ROWS = 100_000
"""A larger table chooses on a sample of this size."""

# Binary splits grown to single rows and pruned hard beat C4.5's defaults in both accuracy and size.
_USUAL: dict[str, Any] = {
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


class Configuration(NamedTuple):
    criterion: str
    options: Options


def list_candidates(given: Mapping[str, Any], matrix: TrainingMatrix) -> list[Configuration]:
    """The usual choice first. What the request gave always stands, and no candidate comes twice."""
    candidates = []
    for criterion, changes in _CHANGES:
        has_no_effect = ("missing_values" in changes and not matrix.columns["has_missing"].any()) or (
            "confidence" in changes and given.get("pruning", "error_based") != "error_based"
        )
        candidate = Configuration(criterion, Options(**_USUAL | changes | dict(given)))
        if not has_no_effect and candidate not in candidates:
            candidates.append(candidate)
    return candidates


def describe_choice(candidates: list[Configuration], scores: CandidateScores | None) -> dict[str, Any]:
    """A tree's `selection`."""
    named = [
        {"criterion": criterion, "options": {name: getattr(options, name) for name in _USUAL}}
        for criterion, options in candidates
    ]
    if scores is None:
        reason = "One row leaves none to test on."
        return {"chosen": named[0], "tried": [], "rows": 0, "folds": 0, "reason": reason}
    if scores.winner == 0:
        reason = f"None of the {len(named) - 1} other candidates was clearly better than the usual choice."
    elif scores.lead[scores.winner] > scores.standard_error[scores.winner]:
        reason = "It beat the usual choice on held-out rows by more than the standard error."
    else:
        reason = "It did about as well as the usual choice on held-out rows, with a smaller tree."
    figures = zip(scores.accuracy.tolist(), scores.brier.tolist(), scores.leaves.tolist(), strict=True)
    return {
        "chosen": named[scores.winner],
        "tried": [
            candidate | {"accuracy": accuracy, "brier": brier, "leaves": leaves}
            for candidate, (accuracy, brier, leaves) in zip(named, figures, strict=True)
        ],
        "rows": scores.rows,
        "folds": scores.folds,
        "reason": reason,
    }
