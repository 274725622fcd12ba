"""The gain table document, of a dataset or of the rows at one node."""

from typing import Any

import numpy as np

from ...table import Table
from ...tree import Condition, Tree, entropy, informative_value, shares_reaching
from ..data.samples import Samples
from ..options import Options
from ..scoring.registry import criteria
from .decisions import explain_choice
from .textbook import AttributeScorer, TextbookSplit

MAX_BRANCHES = 1000
"""An attribute with more values than this lists only its heaviest; its figures still cover them all."""


def gain_table(table: Table) -> dict[str, Any]:
    scorer = AttributeScorer(table, Options())
    return _gain_table(table, scorer, scorer.training)


def node_gain_table(table: Table, tree: Tree, node: int) -> dict[str, Any]:
    """The gain table of the training rows that reach a node, and why each attribute won or lost there."""
    criterion = criteria().get(tree.criterion)
    scorer = AttributeScorer(table, Options(**tree.options), criterion)
    shares = shares_reaching(tree, node, table, scorer.training.rows)
    here = scorer.training._replace(weights=scorer.training.weights * shares).where(shares > 0)
    gains = _gain_table(table, scorer, here)
    summary, decisions = explain_choice(tree, node, scorer.builders_candidates(here) if criterion else None)
    for attribute, decision in zip(gains["attributes"], decisions, strict=True):
        attribute["decision"] = decision
    return {"node": node, "summary": summary, **gains}


def _gain_table(table: Table, scorer: AttributeScorer, samples: Samples) -> dict[str, Any]:
    totals, splits = samples.totals(), scorer.textbook_splits(samples)
    bits = float(entropy(totals))
    return {
        "rows": _plain(totals.sum()),
        "classes": table.classes,
        "counts": _plain(totals),
        "entropy": bits,
        "informative_value": float(informative_value(bits, scorer.params.classes)),
        "best": {name: scorer.best(name, splits) for name in criteria()},
        "attributes": [_attribute(each) for each in splits],
    }


def _attribute(textbook: TextbookSplit) -> dict[str, Any]:
    column, tests, split, scores = textbook
    attribute, weights = column.attribute, split.counts.sum(axis=1)
    shown = np.sort(np.argsort(-weights, kind="stable")[:MAX_BRANCHES])
    if isinstance(tests, np.ndarray):
        conditions = [Condition(attribute, categories=[value]) for value in column.values[tests[shown]]]
    else:
        conditions = [Condition(attribute, at_most=tests), Condition(attribute, above=tests)][: len(shown)]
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
        "scores": scores,
        "branches": [
            condition.as_json() | {key: values[index] for key, values in by_branch.items()}
            for index, condition in enumerate(conditions)
        ],
        "omitted_branches": len(weights) - len(shown),
    }


def _plain(weights: np.ndarray) -> Any:
    """Weights for JSON: whole ones as integers."""
    return (weights.astype(np.int64) if (weights % 1 == 0).all() else weights).tolist()
