"""The criterion `auto`: grow a few kinds of tree, and choose kind, size and shrinkage on held-out rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...table import Table
from ...threads import thread_map
from ..data.samples import Samples, training_samples
from ..options import Configuration, Options, with_defaults
from ..pruning.losses import score_name
from ..scoring.built_in import gain_ratio, gini, information_gain, variance
from .choice import HeldOutScores
from .fallback import plain_configuration, why_no_choice
from .inner_cv import Fit, inner_cv
from .reason import explain_choice
from .size_scores import score_sizes

MAX_ROWS = 100_000
"""A larger table chooses on a sample."""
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
    samples = training_samples(table, asked, rows).subsample(MAX_ROWS)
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
    kinds = _list_kinds(table, given)
    strengths = [asked.shrinkage] if "shrinkage" in given else STRENGTHS
    sizes = _list_sizes(kinds[0].options)
    scores = _cross_validate(table, samples, kinds, strengths, sizes, fit, threads)
    merit = scores.merit(
        by_cost=metric == "cost", charge_size=asked.max_leaves is None, classes=len(table.classes)
    )
    figures = scores.cost if metric == "cost" else scores.loss

    configurations, tried = [], []
    for kind, size in enumerate(merit.argmin(axis=1)):
        max_leaves = asked.max_leaves if sizes is None else int(sizes[size])
        options = replace(
            kinds[kind].options, max_leaves=max_leaves, shrinkage=strengths[scores.strength[kind, size]]
        )
        configurations.append(Configuration(kinds[kind].criterion, options))
        measured = {"score": float(figures[kind, size]), "leaves": float(scores.leaves[kind, size])}
        tried.append(_describe(configurations[-1]) | measured)
    winner = int(merit.min(axis=1).argmin())
    by_size = scores.by_size(figures, sizes)
    reason = explain_choice(metric, tried[winner], by_size, asked)
    selection |= {"folds": scores.folds, "tried": tried, "sizes": by_size}
    return configurations[winner], {
        "chosen": _describe(configurations[winner]),
        "reason": reason,
        **selection,
    }


def _list_kinds(table: Table, given: Mapping[str, Any]) -> list[Configuration]:
    implied: dict[str, Any] = (
        {"pruning": "error_based"} if given.keys() & {"confidence", "subtree_raising"} else {}
    )
    kinds: list[Configuration] = []
    for criterion, own in _KINDS[score_name(len(table.classes))]:
        kind = Configuration(
            criterion, Options(**with_defaults(_SHARED | own | implied | dict(given), table.task))
        )
        if kind not in kinds:
            kinds.append(kind)
    return kinds


def _list_sizes(options: Options) -> np.ndarray | None:
    """The numbers of leaves to try; None if the request settles the size by its own way of pruning."""
    if options.pruning != "proper_score":
        return None
    limit = options.max_leaves or SIZES[-1]
    return np.append(SIZES[limit > SIZES], limit)


def _cross_validate(
    table: Table,
    samples: Samples,
    kinds: Sequence[Configuration],
    strengths: Sequence[float],
    sizes: np.ndarray | None,
    fit: Fit,
    threads: int,
) -> HeldOutScores:
    """One grown tree of each kind serves every strength and size."""
    unpruned: dict[str, Any] = {} if sizes is None else {"pruning": "none", "max_leaves": None}

    def score_fold(train: np.ndarray, test: Samples, threads: int) -> tuple[np.ndarray, float]:
        def score(kind: Configuration) -> np.ndarray:
            tree = fit(
                Configuration(kind.criterion, replace(kind.options, shrinkage=0, **unpruned)), train, 1
            )
            return score_sizes(tree, table, test, strengths, sizes)

        return np.array(list(thread_map(score, kinds, threads))), test.weighted().sum()

    by_fold, tested = zip(*inner_cv(table, samples, score_fold, threads), strict=True)
    return HeldOutScores.of(by_fold, sum(tested), len(samples.packed))


def _describe(configuration: Configuration) -> dict[str, Any]:
    criterion, options = configuration
    return {"criterion": criterion, "options": {name: getattr(options, name) for name in _DESCRIBED}}
