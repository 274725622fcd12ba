"""Whether some trees can be evaluated on a dataset, as far as its description shows."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import Refusal
from ...table import match_names, respell
from ...tree import Tree
from ..classification.scoring import error_costs
from ..metrics import choose_metric
from ..validation.settings import check_weights

Fields = Mapping[str, Any]


def check_evaluation(trees: Sequence[Tree], dataset: Fields, metric: str | None) -> str:
    """The metric to compare on, or a Refusal. Of the dataset it reads `target`, `classes` and `columns`."""
    if len({tree.task for tree in trees}) > 1:
        message = "Some of these trees predict classes, and others a quantity. Evaluate each kind on its own."
        raise Refusal("tasks_differ", message, option="tree_ids")
    metric = choose_metric(metric, trees[0].task)
    columns = {column["name"]: column for column in dataset["columns"]}
    for tree in trees:
        _check_target(tree, dataset)
        _check_inputs(tree, columns)
    weight_columns = {tree.options.get("weight_column") for tree in trees}
    weighed_by = {name if name in columns else None for name in weight_columns}
    if len(weighed_by) > 1:
        message = (
            "These trees would weigh the rows differently, so their metrics would measure different things. "
            "Evaluate trees with the same weight_column, or give a dataset without that column."
        )
        raise Refusal("weights_differ", message, option="tree_ids")
    if name := weighed_by.pop():
        check_weights(columns[name], "dataset_id")
    if metric == "cost" and any(_costs(tree, trees[0]) != _costs(trees[0], trees[0]) for tree in trees):
        message = "These trees have different costs, so cost is not one measure. Choose another metric."
        raise Refusal("costs_differ", message, option="metric")
    return metric


def _misfit(problem: str, column: str) -> Refusal:
    return Refusal("dataset_does_not_fit", f"The dataset {problem}", option="dataset_id", column=column)


def _check_target(tree: Tree, dataset: Fields) -> None:
    if not match_names([tree.target], [dataset["target"]]):
        problem = f"has the target {dataset['target']!r}, and a tree predicts {tree.target!r}."
        raise _misfit(f"{problem} Upload it with target={tree.target}.", tree.target)
    own = list(dataset["classes"])
    if own and tree.classes and set(tree.classes).isdisjoint(respell(own, tree.classes)):
        problem = f"has none of a tree's classes: it has {own[0]!r}, and they are like {tree.classes[0]!r}."
        raise _misfit(f"{problem} Spell the classes alike in both.", tree.target)


def _check_inputs(tree: Tree, columns: Mapping[str, Fields]) -> None:
    """A column of another type may still be read as the tree's, which only its values can show."""
    names = [attribute.name for attribute in tree.inputs]
    found = match_names(names, columns)
    for name in names:
        if name not in found:
            raise _misfit(f"lacks the column {name!r}, which a tree tests. Add it, even if empty.", name)


def _costs(tree: Tree, reference: Tree) -> dict[tuple[str, str], float]:
    """The errors that do not cost 1, with the classes spelt as `reference` spells them."""
    names, costs = respell(tree.classes, reference.classes), error_costs(tree, len(tree.classes))
    unusual = zip(*(costs != 1).nonzero(), strict=True)
    return {(names[actual], names[said]): costs[actual, said] for actual, said in unusual if actual != said}
