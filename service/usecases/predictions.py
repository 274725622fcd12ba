"""A tree's predictions for the rows of a file, as JSON or CSV."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
import orjson
import polars as pl

from .. import memory
from ..errors import Refusal
from ..table import ReadOptions, read_rows, write_csv
from ..threads import thread_map
from ..tree import Tree, explain, find_unseen, predict, predict_values
from ..tree.explain import MOST_PATHS
from . import trees
from .backend import Backend, Document

PART_BYTES = 24 << 20
"""The memory that it takes to make one part of an answer. Nothing bounds rows times classes."""
_THREADS = 2
_VALUE_BYTES = 120
"""A value as a Python object in a dict, and as text."""
_VALUES_PER_TEST = 8

Kept = Mapping[str, pl.Series]
"""The columns of the file that the answer repeats."""


def predict_file(
    backend: Backend,
    reference: str,
    file: BinaryIO,
    options: ReadOptions,
    keep: Sequence[str] = (),
    explained: bool = False,
    as_csv: bool = False,
) -> bytes | Iterator[bytes]:
    """The answer, whole or in parts. The file is read first, so nothing is refused after the first part."""
    tree_id, tree = trees.load(backend, reference)
    if as_csv and explained:
        raise Refusal("invalid_value", "Explanations do not fit in CSV. Ask for JSON.", option="explain")
    cells, kept = read_rows(file, options, backend.limits, tree.inputs, tree.conventions, keep)
    rows, row_bytes = cells.shape[1], _row_bytes(tree, kept, explained)
    step = max(PART_BYTES // row_bytes, 1)
    # Each thread makes one part, and the text of a few more waits to be sent.
    memory.charge(row_bytes * (rows if rows <= step else 2 * _THREADS * step))

    def part(start: int) -> bytes:
        span = slice(start, start + step)
        block = np.ascontiguousarray(cells[:, span]), {name: column[span] for name, column in kept.items()}
        if as_csv:
            return write_csv(_columns(tree, *block), header=start == 0)
        opening = b"," if start else b'{"tree_id":"%s","predictions":[' % tree_id.encode()
        closing = b"" if start + step < rows else b"]}"
        return opening + orjson.dumps(_records(tree, *block, explained))[1:-1] + closing

    return part(0) if rows <= step else thread_map(part, range(0, rows, step), _THREADS)


def _row_bytes(tree: Tree, kept: Kept, explained: bool) -> int:
    """The most memory that one row's answer takes while it is made."""
    answer = _VALUE_BYTES * ((len(tree.classes) or 3) + 1) + 2 * sum(map(len, tree.classes))
    size = answer
    for column in kept.values():
        size += _VALUE_BYTES + 4 * int(column.estimated_size()) // len(column)
    if explained:
        size += min(len(tree), MOST_PATHS) * (answer + tree.depth * _VALUES_PER_TEST * _VALUE_BYTES)
    return size


def _records(tree: Tree, cells: np.ndarray, kept: Kept, explained: bool) -> list[Document]:
    records = _value_records(tree, cells) if tree.estimates else _class_records(tree, cells)
    for row, names in _unseen(tree, cells).items():
        records[row] = records[row] | {"unseen": names}
    if kept:
        for row, values in enumerate(pl.DataFrame(kept).to_dicts()):
            records[row] = records[row] | {"kept": values}
    if explained:
        for row, values in enumerate(cells.T):
            records[row] = records[row] | {"explanation": explain(tree, values)}
    return records


def _value_records(tree: Tree, cells: np.ndarray) -> list[Document]:
    answers = zip(*predict_values(tree, cells).tolist(), strict=True)
    return [{"value": value, "interval": (lower, upper)} for value, lower, upper in answers]


def _class_records(tree: Tree, cells: np.ndarray) -> list[Document]:
    """Rows with equal answers share one record, which makes a large request six times as fast."""
    labels, probabilities = predict(tree, cells)
    figures = np.concatenate([labels[:, None], probabilities], axis=1)
    as_bytes = figures.view(f"V{figures.itemsize * figures.shape[1]}").ravel().tolist()  # one for each row
    records = {}
    for answer in set(as_bytes):
        label, *shares = array("d", answer)
        by_class = dict(zip(tree.classes, shares, strict=True))
        records[answer] = {"class": tree.classes[int(label)], "probabilities": by_class}
    return [records[answer] for answer in as_bytes]


def _columns(tree: Tree, cells: np.ndarray, kept: Kept) -> dict[str, Any]:
    own, unseen = _answer_columns(tree, cells), _unseen(tree, cells)
    flags = pl.repeat(None, cells.shape[1], dtype=pl.String, eager=True)
    own["unseen"] = flags.scatter(list(unseen), list(map("; ".join, unseen.values()))) if unseen else flags
    return {_free_name(name, own, kept): column for name, column in kept.items()} | own


def _answer_columns(tree: Tree, cells: np.ndarray) -> dict[str, Any]:
    if tree.estimates:
        return dict(zip(("value", "lower", "upper"), predict_values(tree, cells), strict=True))
    labels, probabilities = predict(tree, cells)
    return {
        "class": pl.Series(tree.classes, dtype=pl.Enum(tree.classes)).gather(labels),
        **dict(zip((f"probability_{label}" for label in tree.classes), probabilities.T, strict=True)),
    }


def _unseen(tree: Tree, cells: np.ndarray) -> dict[int, list[str]]:
    return find_unseen(tree, cells) if any(each.type == "categorical" for each in tree.inputs) else {}


def _free_name(name: str, own: Mapping[str, Any], kept: Kept) -> str:
    """The target is a common column to keep, and is often called `class` or `value` too."""
    if name in own:
        while name in kept:
            name = f"kept_{name}"
    return name
