"""The gain table document, of a dataset or of the rows at one node."""

from typing import Any

import numpy as np

from ...table import Table
from ...tree import Condition, Tree, shares_reaching
from ..data.samples import Samples
from ..options import Options
from ..scoring.registry import criteria
from .branch_figures import plain
from .decisions import explain_choice
from .textbook import AttributeScorer, TextbookSplit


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
    summary, decisions = explain_choice(
        tree, node, scorer.builders_candidates(here) if criterion else None, scorer.params.tolerance
    )
    for attribute, decision in zip(gains["attributes"], decisions, strict=True):
        attribute["decision"] = decision
    return {"node": node, "summary": summary, **gains}


def _gain_table(table: Table, scorer: AttributeScorer, samples: Samples) -> dict[str, Any]:
    figures, splits = scorer.figures(samples), scorer.textbook_splits(samples)
    return {
        "task": table.task,
        "rows": plain(samples.weights.sum()),
        **figures.of_node(),
        "best": {name: scorer.best(name, splits) for name in criteria(table.task)},
        "attributes": [_attribute(each, figures) for each in splits],
    }


def _attribute(textbook: TextbookSplit, figures: Any) -> dict[str, Any]:
    column, tests, split, scores, weights = textbook
    attribute, shares = column.attribute, figures.branch_weights(split) / split.weight
    if isinstance(tests, np.ndarray):
        conditions = [Condition(attribute, categories=[value]) for value in column.values[tests]]
    else:
        conditions = [Condition(attribute, at_most=tests), Condition(attribute, above=tests)][: len(shares)]
    by_branch = {"share": shares.tolist(), **figures.of_branches(split, shares)}
    return {
        "name": column.name,
        "type": column.type,
        **figures.of_split(split),
        "split_information": split.split_information,
        "missing_share": max(0.0, round(1 - float(weights.sum()) / split.weight, 12)),
        "scores": scores,
        "branches": [
            condition.as_json() | {key: values[index] for key, values in by_branch.items()}
            for index, condition in enumerate(conditions)
        ],
        "omitted_branches": len(weights) - len(shares),
    }
