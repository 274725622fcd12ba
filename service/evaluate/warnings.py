"""What is amiss with a run that succeeded, and what to try."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import orjson

from ..learn.selection.reason import ONLY_ONE_LEAF
from ..prose import MOST_NAMED, join_words, say_apart, say_quantity
from ..table import Table
from ..tree import LEAF, Tree
from .comparison.paired import PairedScores, beat_baseline
from .comparison.scores import FoldScores
from .leaks import find_leak
from .metrics import METRICS
from .validation.settings import Validation

Metrics = Mapping[str, Any]

_USEFUL_AUC, _USEFUL_R2 = 0.7, 0.2
"""A tree that does this well is not called useless, even where the folds are too few to prove its lead."""
_LOW_COVERAGE, _COVERAGE_ROWS = 0.8, 100
"""On so many rows, intervals that hold 90% hardly ever do this badly by chance."""


def find_warnings(
    tree: Tree, table: Table, validation: Validation | None, metrics: Metrics | None
) -> list[dict[str, str]]:
    """For a tree of all the table's rows. The gravest come first."""
    adjustments = {each["code"]: each["message"] for each in metrics["adjustments"]} if metrics else {}
    messages = {
        "probable_leak": _probable_leak(tree, table),
        "training_rows": adjustments.get("training_rows"),
        "target_changed": adjustments.get("target_changed"),
        "single_leaf": _single_leaf(tree, table),
        "no_better_than_baseline": _no_better_than_baseline(tree, metrics),
        "class_never_predicted": _class_never_predicted(tree) if tree.classes else None,
        "intervals_too_narrow": _intervals_too_narrow(metrics),
        "shuffled_dates": _shuffled_dates(tree, validation),
        "ids_left_out": _ids_left_out(tree),
    }
    return [{"code": code, "message": message} for code, message in messages.items() if message]


def _probable_leak(tree: Tree, table: Table) -> str | None:
    evidence = find_leak(tree, table)
    return evidence and (
        f"{evidence} If that column is filled in only once {tree.target!r} is known, the tree will fail on "
        "new rows. In that case, list it under options.ignore."
    )


def _single_leaf(tree: Tree, table: Table) -> str | None:
    if tree.leaves > 1:
        return None
    answer = say_quantity(tree.estimates.value[0]) if tree.estimates else repr(tree.classes[tree.labels[0]])
    return f"The tree is a single leaf, which answers {answer} for every row. {_why_no_split(tree, table)}"


def _why_no_split(tree: Tree, table: Table) -> str:
    options, selection = tree.options, tree.selection
    distinct = {each.name: len(table.by_name[each.name].values) for each in tree.attributes}
    if not tree.impurities[0]:
        answer = "class" if tree.classes else "value"
        return f"All rows have that {answer}. Check that {tree.target!r} is the right target."
    if max(distinct.values(), default=0) < 2:
        return "No column that it may use has two different values. Add columns, or ignore fewer."
    if options["max_depth"] == 0:
        return "max_depth is 0. Raise it."
    if tree.weights[0] < 2 * options["min_cases"]:
        return f"A split needs min_cases ({options['min_cases']:g}) on each side. Lower it, or add rows."
    # `auto` also sets max_leaves to 1 itself, and then gives its own reason.
    if options["max_leaves"] == 1 and (not selection or selection["reason"] == ONLY_ONE_LEAF):
        return "max_leaves is 1. Raise it."
    if selection:
        return f"{selection['reason']} Add rows, or columns that say more about {tree.target!r}."
    if options["pruning"] == "none":
        return "No split with min_cases on each side gained anything. Lower min_cases, or add other columns."
    reason = "No split saved enough errors to outlast pruning"
    is_lopsided = tree.classes and tree.nodes.counts[0].max() > 0.75 * tree.weights[0]
    reason += ", as is usual when one class is rare." if is_lopsided else "."
    many_valued = [
        repr(each.name) for each in tree.attributes if len(each.categories) > max(table.rows**0.5, 20)
    ]
    if many_valued and options["categorical_splits"] == "multiway":
        reason += f" The many values of {join_words(many_valued)} may also have crowded out better splits."
    aim = "probabilities" if tree.classes else "predictions"
    return f'{reason} Try "criterion": "auto", which keeps the splits that improve the {aim}.'


def _no_better_than_baseline(tree: Tree, metrics: Metrics | None) -> str | None:
    if not metrics or not metrics["folds"]:
        return None
    figures = _poor_class_figures(tree, metrics) if tree.classes else _poor_quantity_figures(metrics)
    advice = "Add" if tree.selection else 'Try "criterion": "auto", or add'
    return figures and (
        f"On held-out rows the tree is not clearly better than always giving one answer: its {figures}. "
        f"{advice} rows, or columns that say more about {tree.target!r}."
    )


def _poor_class_figures(tree: Tree, metrics: Metrics) -> str | None:
    """Accuracy alone would condemn every tree of a rare class, so ranking well is enough."""
    if metrics["accuracy"] is None or len(tree.classes) == 1:
        return None
    auc, baseline = metrics["roc_auc"], metrics["baseline"]
    if (auc or 0) >= _USEFUL_AUC or _beats_baseline(metrics, "roc_auc") or _beats_baseline(metrics, "cost"):
        return None
    figures = f"accuracy is {metrics['accuracy']:.1%} against {baseline['accuracy']:.1%}"
    if tree.costs is not None:
        figures = f"cost is {metrics['cost']:.3g} against {baseline['cost']:.3g}"
    return figures if auc is None else f"{figures}, and its ROC AUC {auc:.2f} against 0.50"


def _poor_quantity_figures(metrics: Metrics) -> str | None:
    if metrics["r2"] is None or metrics["r2"] >= _USEFUL_R2 or _beats_baseline(metrics, "rmse"):
        return None
    own, guessing = say_apart(metrics["rmse"], metrics["baseline"]["rmse"])
    return f"RMSE is {own} against {guessing}, and its R² {metrics['r2']:z.2f}"


def _beats_baseline(metrics: Metrics, metric: str) -> bool:
    scores = FoldScores.of(metrics, metric)
    return bool(scores and beat_baseline(PairedScores([scores]).over_baseline(), METRICS[metric].sign)[0])


def _class_never_predicted(tree: Tree) -> str | None:
    weights, answered = tree.nodes.counts[0], set(tree.labels[tree.nodes.attribute == LEAF].tolist())
    present = [label for label in np.argsort(-weights, kind="stable").tolist() if weights[label] > 0]
    missed = [label for label in present if label not in answered]
    if not missed:
        return None
    names = join_words(repr(tree.classes[label]) for label in missed)
    fact = f"No leaf answers {names} ({100 * weights[missed].sum() / weights.sum():.3g}% of the rows)."
    if tree.costs is not None and present[0] in missed:
        return f"{fact} The costs make another answer cheaper everywhere. Bring them closer together."
    # At these costs, missing all of a rare class is as bad as missing all of the commonest.
    costs = {
        tree.classes[label]: max(ceil(weights.max() / weights[label]), 2) for label in missed[:MOST_NAMED]
    }
    return (
        f"{fact} If such rows matter, say what missing one costs: "
        f'"costs": {orjson.dumps(costs).decode()} in options would be a start. '
        "Or act on the probabilities, and not on the class."
    )


def _intervals_too_narrow(metrics: Metrics | None) -> str | None:
    if not metrics or (coverage := metrics.get("coverage")) is None:
        return None
    if coverage >= _LOW_COVERAGE or sum(fold["test_rows"] for fold in metrics["folds"]) < _COVERAGE_ROWS:
        return None
    return (
        f"The intervals should hold 90% of new rows, but held only {coverage:.0%} of the tested ones. "
        "Expect the same wherever new rows differ from the training rows, as later ones may."
    )


def _shuffled_dates(tree: Tree, validation: Validation | None) -> str | None:
    dates = [attribute.name for attribute in tree.inputs if attribute.type == "date"]
    if not dates or validation is None or validation.time_column or validation.test_dataset_id:
        return None
    return (
        f"The tree tests {join_words(map(repr, dates))}, but the folds were shuffled, so their trees learned "
        "from rows later than those they were tested on. If new rows will have later dates, the metrics are "
        f"too hopeful: set validation.time_column to {dates[0]!r}."
    )


def _ids_left_out(tree: Tree) -> str | None:
    ids = tree.selection and tree.selection.get("left_out")
    if not ids:
        return None
    return (
        f"auto left out {join_words(map(repr, ids))}, whose values seem to name rows and not to describe "
        "them. To let a tree test such a column, name a criterion."
    )
