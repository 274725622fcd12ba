"""What each command does. Its docstring is its help."""

import json
import sys
from argparse import Namespace
from typing import Any

from ..client import Client, is_stored
from ..connection import segment
from ..display import Table, show
from ..errors import GaintreeError
from ..resources.aliases import Alias
from ..resources.datasets import Dataset
from ..resources.trees import Tree
from ..rows.bodies import Rows, open_body
from .output import Output

DELETABLE = ("dataset", "run", "tree", "experiment", "evaluation", "alias")

_READING = ("format", "encoding", "delimiter", "decimal", "date_format", "header", "skip", "sheet", "missing")
_TYPING = ("target", "task", "categorical", "numeric", "fold_case")
_LABELS = ("name", "tags")
_TREE_OPTIONS = ("max_depth", "max_leaves", "min_cases", "ignore")
_VALIDATION = ("validation", "folds", "repeats", "holdout", "seed", "group_by", "time_column")
_HEADLINE_METRICS = ("accuracy", "roc_auc", "r2", "rmse")


def build(client: Client, arguments: Namespace) -> Output:
    """Build a tree from a file, and print it."""
    dataset = _dataset(client, arguments.data, arguments)
    tree = client.build(dataset, **_pick(arguments, "criterion"), **_plan(arguments))
    if "alias" in arguments:
        client.set_alias(arguments.alias, tree)
    return Output(
        lambda: f"{tree}\n\n{_describe(tree)}", lambda: tree.document | {"metrics": tree.metrics}, [tree.id]
    )


def gains(client: Client, arguments: Namespace) -> Output:
    """Print how well each column tells the target."""
    if "node" in arguments or arguments.data.startswith("@"):
        return _report(client.tree(arguments.data).gains(**_pick(arguments, "node")))
    return _report(_dataset(client, arguments.data, arguments).gains())


def compare(client: Client, arguments: Namespace) -> Output:
    """Compare criteria on the same folds."""
    datasets = [_dataset(client, data, arguments) for data in arguments.data]
    options = _pick(arguments, "criteria", "metric", "rope") | _plan(arguments)
    comparison = client.compare(datasets, grid=dict(getattr(arguments, "grid", ())), **options)
    return _report(comparison, *(run["tree_id"] for run in comparison.runs))


def predict(client: Client, arguments: Namespace) -> Output:
    """Print a tree's predictions for a file, as CSV."""
    path = f"trees/{segment(arguments.tree)}/predictions" + ("" if "json" in arguments else ".csv")
    query = _pick(arguments, "keep", "explain", *_READING)
    with open_body(_rows(arguments.data)) as body:
        answer = body.post(client.connection, path, query)
    return Output(lambda: answer.text, answer.json)


def evaluate(client: Client, arguments: Namespace) -> Output:
    """Score and compare trees on labelled rows."""
    dataset = _test_dataset(client, arguments.trees, arguments)
    evaluation = client.evaluate(arguments.trees, dataset, **_pick(arguments, "metric", "rope"))
    return _report(evaluation, evaluation.id)


def promote(client: Client, arguments: Namespace) -> Output:
    """Move an alias to a tree if it is clearly better."""
    dataset = _test_dataset(client, [arguments.tree], arguments)
    promotion = client.promote(arguments.tree, arguments.alias, dataset, **_pick(arguments, "metric", "rope"))
    return _report(promotion, promotion.evaluation.id)._replace(passed=promotion.promoted)


def drift(client: Client, arguments: Namespace) -> Output:
    """Print how rows differ from a tree's training rows."""
    found = client.tree(arguments.tree).drift(_rows(arguments.data), **_pick(arguments, *_READING))
    return _report(found)._replace(passed=not found.drifted)


def export(client: Client, arguments: Namespace) -> Output:
    """Print a tree as text, rules, a picture or code."""
    path = f"trees/{segment(arguments.tree)}"
    options = _pick(arguments, "max_depth", "class", "table", "keep", "probabilities", "interval")
    if arguments.format == "json" or ("json" in arguments and arguments.format == "text"):
        document = client.connection.get(path, **options)
        return Output(lambda: json.dumps(document), lambda: document)
    text = client.tree(arguments.tree).export(arguments.format, **options)
    return Output(lambda: text, lambda: json.loads(text) if arguments.format == "nested" else text)


def alias(client: Client, arguments: Namespace) -> Output:
    """Point an alias at a tree, or print its history."""
    if arguments.tree:
        return _moved(client.set_alias(arguments.alias, arguments.tree))
    moves = client.history(arguments.alias)
    header = ["moved_at", "tree_id", "rollback"]
    table = Table(header, [[move[name] for name in header] for move in moves])
    return Output(table.as_text, lambda: moves, [move["tree_id"] for move in moves])


def rollback(client: Client, arguments: Namespace) -> Output:
    """Move an alias back to the tree before."""
    return _moved(client.rollback(arguments.alias))


def upload(client: Client, arguments: Namespace) -> Output:
    """Store a file as a dataset, and print its columns."""
    dataset = client.upload(_rows(arguments.data), **_pick(arguments, *_READING, *_TYPING, *_LABELS))
    return _report(dataset, dataset.id)


def append(client: Client, arguments: Namespace) -> Output:
    """Make a version of a dataset with more rows."""
    options = _pick(arguments, "keep_last", "drop", *_READING, *_TYPING, *_LABELS)
    version = client.dataset(arguments.dataset).new_version(_rows(arguments.data), **options)
    return _report(version, version.id)


def import_tree(client: Client, arguments: Namespace) -> Output:
    """Store a tree from its JSON document."""
    tree = client.import_tree(_rows(arguments.data), **_pick(arguments, *_LABELS))
    return Output(lambda: _describe(tree), lambda: tree.document, [tree.id])


def delete(client: Client, arguments: Namespace) -> Output:
    """Delete something that is stored."""
    resource = getattr(client, arguments.kind)(arguments.id)
    resource.delete(**_pick(arguments, "cascade"))
    return Output(
        lambda: f"Deleted {arguments.kind} {resource.id}.", lambda: {"id": resource.id}, [resource.id]
    )


def _pick(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if name in arguments}


def _plan(arguments: Namespace) -> dict[str, Any]:
    plan = _pick(arguments, *_TREE_OPTIONS, *_VALIDATION, *_LABELS)
    costs = {"costs": dict(arguments.cost)} if "cost" in arguments else {}
    return plan | costs | {"options": dict(getattr(arguments, "option", ()))}


def _rows(data: str) -> Rows:
    if data != "-":
        return data
    if sys.stdin.isatty():
        raise GaintreeError("no_input", "Name a file, or pipe one in.")
    return sys.stdin.buffer


def _dataset(client: Client, data: str, arguments: Namespace) -> Dataset:
    """A stored dataset gets another target or other types as a new version."""
    options = _pick(arguments, *_READING, *_TYPING)
    if is_stored(data):
        dataset = client.dataset(data)
        return dataset.new_version(**options) if options else dataset
    dataset = client.upload(_rows(data), **options, **_pick(arguments, *_LABELS))
    if "target" not in arguments:  # no tree or table names its target, so a wrong one would go unnoticed
        print(f"note: The target is {dataset.target!r}. --target names another.", file=sys.stderr)
    return dataset


def _test_dataset(client: Client, trees: list[str], arguments: Namespace) -> Dataset | str:
    if is_stored(arguments.data):
        return arguments.data
    return client.upload_for(trees, _rows(arguments.data), **_pick(arguments, *_READING))


def _report(answer: Any, *ids: str) -> Output:
    return Output(lambda: str(answer), lambda: answer.document, ids or None)


def _moved(alias: Alias) -> Output:
    return Output(lambda: f"{alias.id} names tree {alias.tree_id}.", lambda: alias.document, [alias.tree_id])


def _describe(tree: Tree) -> str:
    leaves = tree.summary["leaves"]
    sentence = f"Tree {tree.id} has {leaves:,} {'leaf' if leaves == 1 else 'leaves'}."
    if not (metrics := tree.metrics):
        return sentence
    figures = [
        f"{name} {show(metrics[name])} (baseline {show(metrics['baseline'][name])})"
        for name in _HEADLINE_METRICS
        if metrics.get(name) is not None
    ]
    return f"{sentence} On held-out rows: {', '.join(figures)}." if figures else sentence
