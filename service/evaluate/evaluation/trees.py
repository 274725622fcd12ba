"""Evaluating trees on a labelled table: each on its own, and then every two on the same rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...errors import Refusal
from ...table import Table, respell
from ...threads import thread_map
from ...tree import Tree
from ..comparison.paired import PairedScores, beat_baseline, judge_pairs
from ..comparison.scores import FoldScores, choose_rope
from ..drift.measure import measure_drift
from ..held_out import HeldOut
from ..metrics import METRICS
from ..tasks import Classes, curves_of
from ..training_data import TrainingData, count_training_rows
from ..validation.external import score_dataset
from ..validation.overlap import describe_overlap
from .summary import Standing, summarize

Document = dict[str, Any]

_WARNED_OF = ("training_rows", "new_classes", "target_changed")


class EvaluatedTree(NamedTuple):
    id: str
    tree: Tree
    label: str
    """What the summary calls it."""
    training_data: TrainingData | None = None
    """None for an imported tree."""


class EvaluationResult(NamedTuple):
    document: Document
    curves: list[Document | None]
    """For each tree, what `draw_curves` takes."""


class _Tested(NamedTuple):
    result: Document
    curves: Document | None
    classes: Classes  # the tree's own
    known_rows: np.ndarray  # whether the tree knows each row's class, or it has a quantity
    labelled_rows: np.ndarray  # whether each row has a target to the tree


def evaluate_trees(
    trees: Sequence[EvaluatedTree],
    table: Table,
    metric: str,
    rope: float | None = None,
    threads: int = 1,
    on_progress: Callable[[float], None] | None = None,
) -> EvaluationResult:
    """The trees and the metric have passed `check_evaluation`."""
    tested = []
    for each in thread_map(lambda entry: _test(entry, table), trees, min(threads, len(trees))):
        tested.append(each)
        if on_progress:
            on_progress(len(tested) / len(trees))
    paired_metrics = _on_equal_terms(trees, tested, table, metric)
    scores = [scored for metrics in paired_metrics if (scored := FoldScores.of(metrics, metric))]
    if len(scores) < len(trees):
        message = (
            f"These rows do not define {metric}: they are too few, or all have one class. "
            "Give more rows, or choose another metric."
        )
        raise Refusal("nothing_to_compare", message, option="metric")
    # The trees are given, so the luck of their training rows is no part of the noise.
    paired = PairedScores([replace(each, overlap=0) for each in scores])
    rope = choose_rope(rope, metric, scores[0].baseline.figure)
    pairs = _judge_pairs(paired, scores, metric, rope)
    beats = beat_baseline(paired.over_baseline(), METRICS[metric].sign)
    results = [each.result | {"beats_baseline": won} for each, won in zip(tested, beats, strict=True)]
    standings = [
        Standing(entry.label, entry.tree, own, result)
        for entry, own, result in zip(trees, scores, results, strict=True)
    ]
    best = int(np.argmax(METRICS[metric].sign * paired.figures))
    document = {
        "metric": metric,
        "rope": rope,
        "summary": summarize(standings, best, pairs, metric, rope),
        "best": trees[best].id,
        "results": results,
        "pairs": [{"a": trees[a].id, "b": trees[b].id, **test} for (a, b), test in pairs.items()],
        "warnings": _gather_warnings(standings, metric),
    }
    return EvaluationResult(document, [each.curves for each in tested])


def _test(entry: EvaluatedTree, table: Table) -> _Tested:
    tree, training = entry.tree, entry.training_data
    test, classes = HeldOut.of_dataset(tree, table), Classes.weighing(tree.classes, tree.nodes.counts[0])
    notes, curves = describe_overlap(tree, test, training), curves_of(classes)
    metrics = score_dataset(tree, test, classes, count_training_rows(tree, training), notes, curves=curves)
    result = {
        "tree_id": entry.id,
        "metrics": metrics,
        "drift": measure_drift(tree, test.cells, training),
        "warnings": [note for note in metrics["adjustments"] if note["code"] in _WARNED_OF],
    }
    labelled = np.zeros(table.rows, bool)
    labelled[test.rows] = True
    new = [index for index, name in enumerate(test.table.classes) if name not in tree.classes]
    return _Tested(result, curves.write(), classes, labelled & ~np.isin(test.table.labels, new), labelled)


def _on_equal_terms(
    trees: Sequence[EvaluatedTree], tested: Sequence[_Tested], table: Table, metric: str
) -> list[Document]:
    """Each tree's metrics for the paired tests, which need the same rows and the same classes.

    Trees of different datasets may differ in both, and are then scored again. Log loss leaves out the rows
    of a class that a tree does not know, so there it leaves them out for all.
    """
    masks = [each.known_rows if metric == "log_loss" else each.labelled_rows for each in tested]
    shared, first = reduce(np.logical_and, masks), tested[0].classes
    same_rows = all(np.array_equal(mask, shared) for mask in masks)
    if same_rows and all(each.classes == first for each in tested):
        return [each.result["metrics"] for each in tested]
    if not shared.any():
        message = f"No row counts toward every tree's {metric}. Give other rows, or choose another metric."
        raise Refusal("nothing_to_compare", message, option="metric")

    def score_again(entry: EvaluatedTree) -> Document:
        tree, names = entry.tree, list(entry.tree.classes)
        for other in tested:
            names += sorted(set(respell(other.classes.names, names)) - set(names))
        positive = None
        if first.positive is not None:
            positive = names.index(respell(first.names, names)[first.positive])
        test = HeldOut.of(tree, HeldOut.of_dataset(tree, table).table, np.flatnonzero(shared))
        return score_dataset(tree, test, Classes(names, positive), 1, {})

    return [score_again(entry) for entry in trees]


def _judge_pairs(
    paired: PairedScores, scores: Sequence[FoldScores], metric: str, rope: float
) -> dict[tuple[int, int], Document]:
    """By the positions of the two trees."""
    positions = list(combinations(range(len(scores)), 2))
    a, b = np.array(positions, np.intp).reshape(-1, 2).T
    tests = judge_pairs(paired.differences(a, b), len(positions), METRICS[metric].sign, rope)
    return {
        (i, j): test | {"same_trees": scores[i].trees_fingerprint == scores[j].trees_fingerprint}
        for (i, j), test in zip(positions, tests, strict=True)
    }


def _gather_warnings(standings: Sequence[Standing], metric: str) -> list[Document]:
    warnings = [
        {"code": note["code"], "message": f"{each.label}: {note['message']}"}
        for each in standings
        for note in each.result["warnings"]
    ]
    own = np.array([each.result["metrics"][metric] for each in standings], float)
    if not np.allclose(own, [each.scores.run.figure for each in standings], atol=0):
        message = (
            f"The trees know different classes or rows, so they were compared on equal terms. The {metric} "
            "in the pairs and the summary therefore differs from that in the trees' own metrics."
        )
        warnings.append({"code": "scored_again", "message": message})
    return warnings
