"""The profile of a tree's training rows, which its document carries as `training`.

    rows         how many there were
    attributes   by name, for those that the tree tests: `missing`, and `counts` in the bins of `bins.py`.
                 Categories add `listed`. Numbers and dates add `edges` and `median`, and counters `step`.
    predictions  what `predictions.describe_training_predictions` gives
    windows      hashes of a few windows of consecutive rows, by which the rows are known again

Rows count alike, whatever their weight. Numbers and dates are counted in a sample.
"""

from typing import Any

import numpy as np

from ...learn import sample_of
from ...table import Column, Table, is_id
from ...tree import Tree
from ..held_out import target_of
from ..row_hashes import WINDOW_ROWS, hash_rows, hash_windows
from .bins import count_ordered
from .predictions import describe_training_predictions

Profile = dict[str, Any]

MAX_LISTED, MAX_EDGES, MAX_WINDOWS = 50, 20, 16
_SAMPLE_ROWS = 20_000
_EIGHTHS = np.linspace(0, 1, 9)


def profile_training(tree: Tree, table: Table) -> Profile:
    """For a tree that was built on all of this table."""
    rows = sample_of(table.rows, _SAMPLE_ROWS)
    starts = np.linspace(0, table.rows - WINDOW_ROWS, min(table.rows // WINDOW_ROWS, MAX_WINDOWS), dtype=int)
    windows = starts[:, None] + np.arange(WINDOW_ROWS)
    window_cells = table.cells([*tree.inputs, target_of(tree)], windows.ravel())
    columns = [table.by_name[attribute.name] for attribute in tree.inputs]
    return {
        "rows": table.rows,
        "attributes": {
            column.name: _of_categories(column) if column.type == "categorical" else _of_ordered(column, rows)
            for column in columns
        },
        "predictions": describe_training_predictions(tree, table, rows),
        "windows": _name_windows(hash_rows(window_cells).reshape(windows.shape)),
    }


def _of_categories(column: Column) -> Profile:
    all_counts = np.bincount(column.codes, minlength=len(column.values) + 1)
    counts, missing = all_counts[:-1], all_counts[-1]
    commonest = np.argsort(-counts, kind="stable")[:MAX_LISTED]
    listed = commonest[counts[commonest] > 1]
    # Fresh rows have an unseen category about as often as a training row has one of its own (Good-Turing).
    alone = np.count_nonzero(counts == 1)
    others = counts.sum() - counts[listed].sum() - alone
    return {
        "missing": int(missing),
        "listed": listed.tolist(),
        "counts": np.append(counts[listed], [others, alone]).tolist(),
    }


def _of_ordered(column: Column, rows: np.ndarray) -> Profile:
    """Codes are in the order of their values, and far quicker to sort."""
    values, codes = column.values, column.codes.take(rows).astype(np.uint32)
    known = codes[codes < len(values)]
    ascending = np.sort(known) if len(known) else np.zeros(1, np.uint32)
    # The quantiles of the different values give detail where one value, such as 0, has most of the rows.
    by_row = ascending[(_EIGHTHS * (len(ascending) - 1)).astype(int)].tolist()
    by_value = (_EIGHTHS * (len(values) - 1)).astype(int).tolist()
    edges = np.array(sorted({*by_row, *by_value, min(1, len(values) - 1)}), np.uint32)
    profile = {
        "missing": len(rows) - len(known),
        "edges": values[edges].tolist(),
        "counts": count_ordered(ascending, edges).tolist(),
        "median": float(values[by_row[len(by_row) // 2]]),
    }
    if _is_counter(column, known, values[edges]):
        profile["step"] = float(values[-1] - values[0]) / (len(values) - 1)
    return profile


def _is_counter(column: Column, in_row_order: np.ndarray, edges: np.ndarray) -> bool:
    """Such as an order number or a year: whole numbers that name the rows, or rise with them."""
    if column.type != "numeric" or len(edges) < 3 or (edges % 1).any():
        return False
    falls = np.count_nonzero(in_row_order[1:] < in_row_order[:-1])
    rises = np.count_nonzero(in_row_order[1:] > in_row_order[:-1])
    return bool(falls <= 0.05 * rises) or is_id(column, len(column.codes))


def _name_windows(row_hashes: np.ndarray) -> list[str]:
    """From (windows, rows) hashes. A window whose rows are mostly the same could recur by chance."""
    changes = np.count_nonzero(row_hashes[:, 1:] != row_hashes[:, :-1], axis=1)
    varied = row_hashes[changes >= WINDOW_ROWS // 4]
    return [f"{window:016x}" for window in hash_windows(varied).ravel().tolist()]
