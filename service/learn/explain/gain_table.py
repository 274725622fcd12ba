"""Gain tables: the textbook figures of every attribute, on a dataset or on the rows of one node."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from ...kernels import kernel
from ...table import Column, Table, format_date
from ...tree import TOLERANCE, Tree, entropy, informative_value, shares_reaching
from ..data.matrix import TrainingMatrix, encode
from ..data.samples import Samples, training_samples
from ..options import Options, columns_in_use
from ..params import BuildParams, make_params
from ..partitioner.sample_stack import SampleStack
from ..scoring.built_in import information_gain
from ..scoring.criterion import Split
from ..scoring.registry import RAISED, call_criterion, compiled, criteria
from ..splitter.candidates import CANDIDATE, Outcome
from ..splitter.splitter import NodeSamples, Splitter, choose_attribute, find_candidates, place_threshold
from .decisions import explain_choice

MAX_BRANCHES = 1000
"""An attribute with more values than this lists only its heaviest; its figures still cover them all."""


@dataclass(frozen=True)
class TextbookSplit:
    """One attribute's best split with no minimum of cases and no threshold penalty."""

    tests: np.ndarray | float  # the code of each branch, or the threshold
    split: Split
    scores: dict[str, float]


def gain_table(table: Table) -> dict[str, Any]:
    return _gain_table(table, *_textbook_setting(table, None))


def node_gain_table(table: Table, tree: Tree, node: int) -> dict[str, Any]:
    """The gain table of the training rows that reach a node, and why each attribute won or lost there."""
    options = Options(**tree.options)
    columns = columns_in_use(table, options)
    matrix, training = encode(table, columns), training_samples(table, options)
    shares = shares_reaching(tree, node, table, training.rows)
    here = training._replace(weights=training.weights * shares).where(shares > 0)

    criterion = criteria().get(tree.criterion)
    params = make_params(matrix, training, criterion or information_gain, options)
    gains = _gain_table(table, columns, matrix, params, here)
    candidates = _candidates(matrix, params._replace(exhaustive=True), here)
    choose_attribute(params, candidates)
    summary, decisions = explain_choice(tree, node, candidates if criterion else None)
    for attribute, decision in zip(gains["attributes"], decisions, strict=True):
        attribute["decision"] = decision
    return {"node": node, "summary": summary, **gains}


def score_attributes(table: Table, rows: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """The gain table's scores alone: for each criterion, one for each attribute."""
    splits = _textbook_splits(*_textbook_setting(table, rows))
    return {name: np.array([each.scores[name] for each in splits]) for name in criteria()}


def score_split(counts: np.ndarray) -> dict[str, float]:
    """Each criterion's textbook score for a (branches, classes) table."""
    counts = np.asarray(counts, np.float64)
    return _scores(_split(counts[counts.any(axis=1)], counts.sum(axis=0), counts.shape[1]))


def _textbook_setting(
    table: Table, rows: np.ndarray | None
) -> tuple[list[Column], TrainingMatrix, BuildParams, Samples]:
    columns = columns_in_use(table, Options())
    matrix, training = encode(table, columns), training_samples(table, Options(), rows)
    return columns, matrix, make_params(matrix, training, information_gain, Options()), training


@kernel
def _score(address: int, split: Split) -> float:
    return call_criterion(address, split)


def _scores(split: Split) -> dict[str, float]:
    if len(split.counts) < 2:
        return dict.fromkeys(criteria(), 0.0)
    scores = {name: _score(compiled(each).address, split) for name, each in criteria().items()}
    return {name: score if RAISED < score < inf else 0.0 for name, score in scores.items()}


def _class_weights(samples: Samples) -> np.ndarray:
    return np.bincount(samples.labels, samples.weights, samples.classes)


def _split(counts: np.ndarray, totals: np.ndarray, classes: int) -> Split:
    weight, branches = float(totals.sum()), counts.sum(axis=1)
    gain = float(branches.sum() * entropy(counts.sum(axis=0)) - branches @ entropy(counts)) / weight
    spread = float(entropy(np.append(branches, weight - branches.sum())))
    return Split(counts, weight, float(entropy(totals)), gain if gain > 1e-12 else 0.0, 0.0, spread, classes)


def _candidates(matrix: TrainingMatrix, params: BuildParams, samples: Samples) -> np.ndarray:
    splitter = Splitter.of(matrix, len(samples.packed), samples.classes)
    entries, unit_weights = (
        SampleStack.presorted(matrix, samples, threads=2).entries,
        (samples.weights == 1).all(),
    )
    node = NodeSamples(samples.packed, samples.weights, unit_weights, entries, start=0)
    find_candidates(matrix, params, node, _class_weights(samples), splitter)
    return splitter.candidates[:-1]


def _textbook_splits(
    columns: Sequence[Column], matrix: TrainingMatrix, params: BuildParams, samples: Samples
) -> list[TextbookSplit]:
    params = params._replace(
        min_cases=0.0, min_side_cap=0.0, threshold_penalty=False, grouped=False, best_side=False
    )
    totals = _class_weights(samples)
    labels, positions = samples.labels, samples.rows
    splits = []
    for attribute, (column, candidate) in enumerate(
        zip(columns, _candidates(matrix, params, samples), strict=True)
    ):
        codes, size = column.codes[positions], len(column.values)
        tests: np.ndarray | float
        if column.type == "categorical":
            held = np.bincount(codes, minlength=size + 1)[:size] > 0
            tests, keys = np.flatnonzero(held), np.append(np.cumsum(held) - 1, held.sum())[codes]
            branches = len(tests)
        else:
            cut = lowest = int(codes.min())
            tests = float(column.values[lowest]) if lowest < size else 0.0
            if candidate["outcome"] == Outcome.VALID:
                cut, tests = place_threshold(
                    matrix, params, attribute, int(candidate["below"]), int(candidate["above"])
                )
            branches, keys = 2, np.where(codes == size, 2, codes > cut)
        counts = np.bincount(
            keys * samples.classes + labels, samples.weights, (branches + 1) * samples.classes
        )
        counts = counts.reshape(-1, samples.classes)[:-1]
        split = _split(counts[counts.any(axis=1)], totals, params.classes)
        splits.append(TextbookSplit(tests, split, _scores(split)))
    return splits


def _gain_table(
    table: Table, columns: Sequence[Column], matrix: TrainingMatrix, params: BuildParams, samples: Samples
) -> dict[str, Any]:
    totals, splits = _class_weights(samples), _textbook_splits(columns, matrix, params, samples)
    bits = float(entropy(totals))
    return {
        "rows": _plain(totals.sum()),
        "classes": table.classes,
        "counts": _plain(totals),
        "entropy": bits,
        "informative_value": float(informative_value(bits, params.classes)),
        "best": {name: [columns[index].name for index in _best(name, splits, params)] for name in criteria()},
        "attributes": [_attribute(column, each) for column, each in zip(columns, splits, strict=True)],
    }


def _best(criterion: str, splits: list[TextbookSplit], params: BuildParams) -> np.ndarray:
    """The attributes that tie for first, among those that the criterion admits."""
    candidates = np.zeros(len(splits), CANDIDATE)
    candidates["outcome"] = [
        Outcome.VALID if len(each.split.counts) > 1 else Outcome.ONE_VALUE for each in splits
    ]
    candidates["gain"] = [each.split.gain for each in splits]
    candidates["score"] = scores = np.array([each.scores[criterion] for each in splits])
    choose_attribute(params._replace(admits=int(criteria()[criterion].admits)), candidates)
    admitted = (candidates["outcome"] == Outcome.VALID) & (scores > TOLERANCE)
    return np.flatnonzero(admitted & (scores > scores.max(where=admitted, initial=0) - TOLERANCE))


def _attribute(column: Column, figures: TextbookSplit) -> dict[str, Any]:
    split = figures.split
    weights = split.counts.sum(axis=1)
    shown = np.sort(np.argsort(-weights, kind="stable")[:MAX_BRANCHES])
    if isinstance(figures.tests, np.ndarray):
        tests: list[dict[str, Any]] = [
            {"op": "in", "values": [value]} for value in column.values[figures.tests[shown]]
        ]
    else:
        threshold = format_date(figures.tests) if column.type == "date" else figures.tests
        tests = [{"op": op, "value": threshold} for op in ("<=", ">")][: len(shown)]
    shares, entropies = weights[shown] / split.weight, entropy(split.counts[shown])
    by_branch = {
        "counts": _plain(split.counts[shown]),
        "share": shares.tolist(),
        "entropy": entropies.tolist(),
        "informative_value": informative_value(entropies, split.classes).tolist(),
        "weighted_entropy": (shares * entropies).tolist(),
    }
    conditional = max(split.entropy - split.gain, 0.0)
    return {
        "name": column.name,
        "type": column.type,
        "conditional_entropy": conditional,
        "informative_value": float(informative_value(conditional, split.classes)),
        "split_information": split.split_information,
        "missing_share": max(0.0, round(1 - float(weights.sum()) / split.weight, 12)),
        "scores": figures.scores,
        "branches": [
            test | {key: values[at] for key, values in by_branch.items()} for at, test in enumerate(tests)
        ],
        "omitted_branches": len(weights) - len(shown),
    }


def _plain(weights: np.ndarray) -> Any:
    """Weights for JSON: whole ones as integers."""
    return (weights.astype(np.int64) if (weights % 1 == 0).all() else weights).tolist()
