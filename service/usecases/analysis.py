"""What is worked out from stored rows on request: gain tables, the bias probe and the diff of two trees."""

from typing import Any

from .. import evaluate, learn, memory
from ..errors import Refusal
from . import trees
from .backend import Backend, Document
from .rows import load_table

_BIAS_NOISE_BYTES = 32 << 20
"""The probe samples its rows, so its noise never takes more. Scoring the real attributes charges itself."""


def dataset_gains(backend: Backend, dataset_id: str, precision: int | None = None) -> Document:
    return _rounded(learn.gain_table(load_table(backend, dataset_id)), precision)


def node_gains(backend: Backend, reference: str, node: int, precision: int | None = None) -> Document:
    tree_id, tree = trees.load(backend, reference, node)
    table = load_table(backend, trees.training_dataset_id(backend, tree_id))
    return _rounded(learn.node_gain_table(table, tree, node), precision)


def _rounded(value: Any, precision: int | None) -> Any:
    """A threshold is left whole: rounded, it would be another test."""
    if precision is None:
        return value
    if isinstance(value, dict):
        return {key: item if key == "value" else _rounded(item, precision) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item, precision) for item in value]
    return round(value, precision) if isinstance(value, float) else value


def probe_bias(backend: Backend, dataset_id: str, **options: Any) -> Document:
    table = load_table(backend, dataset_id)
    memory.charge(_BIAS_NOISE_BYTES)
    return evaluate.probe_bias(table, **options)


def diff(backend: Backend, first: str, second: str, limit: int, dataset_id: str | None = None) -> Document:
    """Where two trees part, and the rows that they disagree on. Without a dataset, their own are tried."""
    (a_id, a), (b_id, b) = trees.load(backend, first), trees.load(backend, second)
    if a.target != b.target:
        message = f"One tree predicts {a.target!r} and the other {b.target!r}. Give two with the same target."
        raise Refusal("targets_differ", message)
    partings = {"a": a_id, "b": b_id, **evaluate.find_partings(a, b, limit)}

    def with_rows_of(dataset_id: str) -> Document:
        table = load_table(backend, dataset_id)
        with memory.charged(table.rows * (8 * max(len(a.inputs), len(b.inputs)) + 64)):
            found = evaluate.find_disagreement(a, b, table, limit)
        return partings | {"disagreement": {"dataset_id": dataset_id, **found}, "note": None}

    if dataset_id:
        return with_rows_of(dataset_id)
    for tree_id in dict.fromkeys((a_id, b_id)):
        try:
            return with_rows_of(trees.training_dataset_id(backend, tree_id))
        except memory.Busy:
            raise
        except Refusal as refusal:  # trees outlive their rows, and their partings are still worth having
            note = str(refusal)
    return partings | {"disagreement": None, "note": note}
