"""Seeded tables for the builder's tests, and ways to look at trees."""

import numpy as np
from hypothesis import strategies as st

from gaintree.learn import Learner, Options
from gaintree.table import Column, Table
from gaintree.tree import predict
from tests.learn.naive import MISSING, Naive

FULL = {"min_cases": 1, "pruning": "none", "threshold_penalty": False}
GROUPED = {"categorical_splits": "grouped"}


def column(name, cells, numeric):
    values = sorted(set(cells) - {None})
    code_of = {value: code for code, value in enumerate([*values, None])}
    codes = np.array([code_of[cell] for cell in cells], np.min_scalar_type(len(values)))
    return Column(
        name, "numeric" if numeric else "categorical", np.array(values, float if numeric else object), codes
    )


def cells_of(column):
    return np.array([*column.values.tolist(), None], object)[column.codes]


def random_columns(seed, rows, sizes, missing, noise):
    """A column for each size: so many numbers if it is positive, so many categories if it is negative."""
    random = np.random.default_rng(seed)
    columns, signal = [], noise * random.normal(size=rows)
    for index, size in enumerate(sizes):
        codes = random.integers(abs(size), size=rows)
        effect = np.sin(np.linspace(0, 5, size)) if size > 0 else random.normal(size=-size)
        signal += effect[codes] * random.random() * (1 + (signal > 0))
        lost = random.random(rows) < missing * (index % 3 != 2)
        cells = [
            None if gone else code / 4 if size > 0 else f"v{code}"
            for code, gone in zip(codes.tolist(), lost, strict=True)
        ]
        columns.append(column(f"x{index}", cells, size > 0))
    return columns, signal


def quantity_table(seed, rows, sizes, missing=0.0):
    columns, signal = random_columns(seed, rows, sizes, missing, noise=0.6)
    return Table([*columns, column("y", signal.tolist(), True)], "y")


def random_table(seed, rows, sizes, classes=2, missing=0.0, noise=0.6):
    columns, signal = random_columns(seed, rows, sizes, missing, noise)
    labels = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    return Table([*columns, column("y", [f"c{label}" for label in labels], False)], "y")


tables = st.builds(
    random_table,
    seed=st.integers(0, 2**32),
    rows=st.sampled_from([1, 2, 5, 12, 30, 50, 80, 120]),
    sizes=st.lists(st.sampled_from([1, 2, 5, 20, 200, -1, -2, -3, -6, -70]), min_size=1, max_size=5),
    classes=st.integers(2, 4),
    missing=st.sampled_from([0, 0, 0.1, 0.4]),
)


def naive_builder(table, criterion, options, rows=None, weights=None):
    columns = table.columns[:-1]
    cells = list(zip(*map(cells_of, columns), strict=True))
    chosen = range(table.rows) if rows is None else rows
    examples = [(cells[row], table.labels[row], 1.0 if weights is None else weights[row]) for row in chosen]
    return Naive(
        examples,
        [each.type == "numeric" for each in columns],
        len(table.classes),
        criterion,
        Options(**options),
    )


def outline(tree, node=0):
    """A built tree as nested lists: its counts, then its test and the children by key."""
    counts, branches = np.round(tree.nodes.counts[node] + 1.2345e-7, 5).tolist(), tree.branches(node)
    if not branches:
        return [counts]
    keys = [
        int(each.op == ">") if each.op != "in" else ", ".join(each.categories) or MISSING for each in branches
    ]
    missing = [key for key, each in zip(keys, branches, strict=True) if each.takes_missing and key != MISSING]
    children = {key: outline(tree, each.node) for key, each in zip(keys, branches, strict=True)}
    return [counts, int(tree.nodes.attribute[node]), branches[0].threshold, missing, children]


def naive_outline(node):
    counts, test = np.round(np.array(node.counts) + 1.2345e-7, 5).tolist(), node.test
    if not test:
        return [counts]
    missing = [test.missing] if test.missing in (0, 1) else []
    return [
        counts,
        test.attribute,
        test.threshold,
        missing,
        {key: naive_outline(child) for key, child in node.children.items()},
    ]


def fit(table, criterion="gain_ratio", **options):
    return Learner(table, criterion, options).fit()


def accuracy(tree, table):
    return np.mean(predict(tree, table.cells(tree.inputs))[0] == table.labels)


def with_weights(table, weights):
    return Table([column("w", [float(weight) for weight in weights], True), *table.columns], table.target)
