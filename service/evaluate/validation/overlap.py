"""Whether a test dataset holds rows that the tree was trained on.

The tree's profile has hashes of a few windows of consecutive training rows. They find the same rows under
another id, or in a later version, without the training table. While that table exists, single rows are
looked up in it too, which also finds a shuffled copy or a small extract.
"""

from collections.abc import Sequence

import numpy as np

from ...table import Column, Table, fingerprint
from ...tree import Tree
from ..drift.significance import share_p_values
from ..held_out import HeldOut, target_of
from ..row_hashes import hash_rows, hash_windows
from ..training_data import TrainingData

_SAMPLE_ROWS = 2_000
_LEVEL = 0.0005


def describe_overlap(tree: Tree, test: HeldOut, training: TrainingData | None) -> dict[str, str]:
    """A note, by its code, if there is any overlap."""
    share = _share_by_windows(tree, test)
    if not share and training:
        share = _share_by_dataset(test, training)
    if not share:
        return {}
    amount = "All or nearly all" if share > 0.95 else f"About {max(share, 0.01):.0%}"
    message = (
        f"{amount} of these rows are the tree's own training rows, so its metrics are too hopeful. "
        "Test it on rows that it has not seen."
    )
    return {"training_rows": message}


def _share_by_windows(tree: Tree, test: HeldOut) -> float:
    if not tree.training or not tree.training["windows"]:
        return 0
    stored = np.array([int(text, 16) for text in tree.training["windows"]], np.uint64)
    (target,) = test.table.cells([target_of(tree)], test.rows)
    hashes = hash_windows(hash_rows([*test.cells, target]))
    found = np.mean([window in hashes for window in stored])
    return min(found * tree.training["rows"] / len(test.rows), 1)


def _share_by_dataset(test: HeldOut, training: TrainingData) -> float:
    if (train := training.load()) is None:
        known = training.description
        return float(known["rows"] == test.table.rows and known["fingerprint"] == fingerprint(test.table))
    names = [
        column.name
        for column in sorted(train.columns, key=lambda column: -len(column.values))
        if column.name in test.table.by_name and test.table.by_name[column.name].type == column.type
    ]
    random = np.random.default_rng(0)
    tested, trained = (
        random.choice(rows, min(len(rows), _SAMPLE_ROWS), replace=False, shuffle=False)
        for rows in (test.rows, np.arange(train.rows))
    )
    found = _count_copies(test.table, tested, train, names) > 0
    # A fresh row equals some training row about as often as a training row equals another.
    by_chance = _count_copies(train, trained, train, names) > 1
    if found.mean() <= by_chance.mean():
        return 0
    is_plain = found.all() and not by_chance.any()
    if not is_plain and share_p_values(by_chance.sum(), len(trained), found.sum(), len(tested)) > _LEVEL:
        return 0
    return (found.mean() - by_chance.mean()) / (1 - by_chance.mean())


def _count_copies(source: Table, rows: np.ndarray, train: Table, names: Sequence[str]) -> np.ndarray:
    """For each of these rows of `source`, how many training rows equal it in the named columns."""
    candidates, codes = np.arange(train.rows), []
    for name in names:
        column = train.by_name[name]
        codes.append(_codes_in(column, source.by_name[name], rows))
        is_wanted = np.zeros(len(column.values) + 2, bool)
        is_wanted[codes[-1]] = True
        candidates = candidates[is_wanted[column.codes[candidates]]]
    known = np.sort(hash_rows(train.by_name[name].codes[candidates].astype(np.int64) for name in names))
    wanted = hash_rows(codes)
    return known.searchsorted(wanted, "right") - known.searchsorted(wanted)


def _codes_in(column: Column, source: Column, rows: np.ndarray) -> np.ndarray:
    """The code that each of these cells would have in `column`, or one past all if it has no such value."""
    own, size = source.codes[rows], len(column.values)
    is_known = own < len(source.values)
    values = source.values[own[is_known]]
    first, end = column.values.searchsorted(values), column.values.searchsorted(values, "right")
    codes = np.full(len(rows), size, np.int64)
    codes[is_known] = np.where(first < end, first, size + 1)
    return codes
