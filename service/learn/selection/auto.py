"""The criterion `auto`: grow a few kinds of tree, and choose kind, size and shrinkage on held-out rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...table import Table
from ..data.samples import Samples, training_samples
from ..options import Configuration, Options, with_defaults
from ..pruning.losses import score_name
from ..scoring.built_in import gain_ratio, gini, information_gain, variance
from .effort import MAX_ROWS, Effort, fewest_cases, plan_rounds
from .fallback import plain_configuration, why_no_choice
from .inner_cv import Fit
from .reason import explain_choice
from .size_scores import cross_validate_sizes

STRENGTHS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
SIZES = np.unique(np.round(2 ** np.arange(0, 16.1, 0.25))).astype(np.int64)

_SHARED: dict[str, Any] = {
    "pruning": "proper_score",
    "categorical_splits": "grouped",
    "missing_values": "best_side",
    "thresholds": "round",
}
# Gain ratio peels off small pure groups, which suits clean tables. Information gain suits noisy ones.
_FOR_ANY_CLASSES = [(gain_ratio.name, {"min_cases": 1}), (information_gain.name, {"min_cases": 5})]
# The third kind has large leaves, for a rare class, or else CART's splits, which part many classes soonest.
_KINDS: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "log_loss": [*_FOR_ANY_CLASSES, (information_gain.name, {"min_cases": 30})],
    "brier": [*_FOR_ANY_CLASSES, (gini.name, {"min_cases": 2, "threshold_penalty": False})],
    # Shrinkage makes good use of weak splits, but only the penalty withstands a column of many categories.
    "squared_error": [
        (variance.name, {"min_cases": 2}),
        (variance.name, {"min_cases": 1, "threshold_penalty": False}),
        (variance.name, {"min_cases": 2, "threshold_penalty": False, "smoothing": 0.7}),
    ],
}
"""By the proper score."""
_DESCRIBED = (
    "min_cases",
    "max_leaves",
    "shrinkage",
    "smoothing",
    "ignore",
    "weight_unit",
    "threshold_penalty",
    *_SHARED,
)


def choose(
    table: Table, given: Mapping[str, Any], ids: list[str], rows: np.ndarray | None, fit: Fit, threads: int
) -> tuple[Configuration, dict[str, Any]]:
    """The configuration for these rows, and the tree's `selection`. What the request gave always stands."""
    given = {**given, "ignore": [*given.get("ignore", ()), *ids]}
    asked = Options(**given)
    everything = training_samples(table, asked, rows)
    samples, all_rows = everything.subsample(MAX_ROWS), len(everything.packed)
    metric = "cost" if asked.costs else score_name(len(table.classes))
    selection = {"left_out": ids, "metric": metric, "rows": len(samples.packed)}
    if obstacle := why_no_choice(table, asked, samples):
        plain, name = plain_configuration(table, given)
        reason = f"{obstacle}, so this is {name}."
        return plain, {
            "chosen": _describe(plain),
            "reason": reason,
            **selection,
            "folds": 0,
            "tried": [],
            "sizes": [],
        }

    # The evidence lies in the rows, whatever the scale of their weights.
    mean_weight = samples.weights.mean()
    if "weight_unit" not in given and not 0.5 <= mean_weight <= 3:
        given["weight_unit"] = float(f"{mean_weight:.2g}")
    kinds, tried = _list_kinds(table, given, all_rows), []
    for effort in plan_rounds(samples, all_rows, len(table.columns), len(kinds)):
        compared = _compare(table, samples, kinds, given, fit, threads, effort)
        kinds = [kinds[compared.winner]]
        tried += compared.tried
    chosen = compared.configurations[compared.winner]
    if "min_cases" not in given:
        min_cases = max(chosen.options.min_cases, fewest_cases(samples, all_rows))
        chosen = chosen._replace(options=replace(chosen.options, min_cases=min_cases))
    return chosen, {
        "chosen": _describe(chosen),
        "reason": explain_choice(metric, compared.tried[compared.winner], compared.by_size, asked),
        **selection,
        "folds": compared.folds,
        "tried": tried,
        "sizes": compared.by_size,
    }


class _Comparison(NamedTuple):
    configurations: list[Configuration]  # each kind at its best size and strength
    tried: list[dict[str, Any]]  # the same, with their scores
    winner: int
    by_size: list[dict[str, Any]]
    folds: int


def _compare(
    table: Table,
    samples: Samples,
    kinds: Sequence[Configuration],
    given: Mapping[str, Any],
    fit: Fit,
    threads: int,
    effort: Effort,
) -> _Comparison:
    strengths = [given["shrinkage"]] if "shrinkage" in given else STRENGTHS
    sizes, by_cost, limit = _list_sizes(kinds[0].options), bool(given.get("costs")), given.get("max_leaves")
    scores = cross_validate_sizes(table, samples, kinds, strengths, sizes, fit, threads, effort)
    merit = scores.merit(by_cost, charge_size=limit is None, classes=len(table.classes))
    figures = scores.cost if by_cost else scores.loss

    configurations, tried = [], []
    for kind, size in enumerate(merit.argmin(axis=1)):
        max_leaves = limit if sizes is None else int(sizes[size])
        options = replace(
            kinds[kind].options, max_leaves=max_leaves, shrinkage=strengths[scores.strength[kind, size]]
        )
        configurations.append(Configuration(kinds[kind].criterion, options))
        measured = {"score": float(figures[kind, size]), "leaves": float(scores.leaves[kind, size])}
        tried.append(_describe(configurations[-1]) | measured)
    winner = int(merit.min(axis=1).argmin())
    return _Comparison(configurations, tried, winner, scores.by_size(figures, sizes), scores.folds)


def _list_kinds(table: Table, given: Mapping[str, Any], rows: int) -> list[Configuration]:
    implied: dict[str, Any] = (
        {"pruning": "error_based"} if given.keys() & {"confidence", "subtree_raising"} else {}
    )
    kinds: list[Configuration] = []
    for criterion, own in _KINDS[score_name(len(table.classes))]:
        kind = Configuration(
            criterion, Options(**with_defaults(_SHARED | own | implied | dict(given), table.task))
        )
        # With so many rows there is little noise left for smoothing to remove, and it takes long.
        if kind not in kinds and not ("smoothing" in own and rows > MAX_ROWS):
            kinds.append(kind)
    return kinds


def _list_sizes(options: Options) -> np.ndarray | None:
    """The numbers of leaves to try; None if the request settles the size by its own way of pruning."""
    if options.pruning != "proper_score":
        return None
    limit = options.max_leaves or SIZES[-1]
    return np.append(SIZES[limit > SIZES], limit)


def _describe(configuration: Configuration) -> dict[str, Any]:
    criterion, options = configuration
    return {"criterion": criterion, "options": {name: getattr(options, name) for name in _DESCRIBED}}
