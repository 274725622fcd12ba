"""Trees to export, and the rows on which an export is most likely to go wrong."""

import random
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from math import floor, isnan, nextafter
from typing import NamedTuple

import numpy as np
import pytest

from gaintree.learn import Learner
from gaintree.table import UNSEEN, format_date
from gaintree.table.encode import encode_numbers
from gaintree.tree import HIGHEST, predict, predict_values
from tests.support.tables import make_table

AWKWARD = [
    "Paris, TX",
    "D'Arcy",
    "a\\b",
    "ends in \\",
    'R&D <"x">',
    "&amp; \\N %s {0}",
    "two\nlines",
    "Осадки",
    "🌧️",
    "'); DROP TABLE input; --",
    '"""',
    "</script><script>alert(1)</script>]]>",
]


def slow(*programs):
    return [pytest.param(program, marks=pytest.mark.slow) for program in programs]


DATABASES = ["sqlite", *slow("postgresql", "duckdb")]
PROGRAMS = ["python", *DATABASES, *slow("pmml4s", "jpmml")]


class Answers(NamedTuple):
    classes: list
    probabilities: list

    def assert_equal(self, tree, cells):
        """To what the service answers for these cells."""
        labels, probabilities = predict(tree, cells)
        assert self.classes == [tree.classes[label] for label in labels]
        np.testing.assert_allclose(np.array(self.probabilities, float), probabilities, atol=1e-9)


class Values(NamedTuple):
    """A regression tree's answers."""

    rows: list
    """Each has a value, a lower and an upper bound."""

    def assert_equal(self, tree, cells):
        tolerance = 1e-9 * tree.estimates.deviation[0]
        expected = predict_values(tree, cells).T
        np.testing.assert_allclose(np.array(self.rows, float), expected, rtol=1e-14, atol=tolerance)


def grow(columns, **options):
    """An unpruned tree."""
    options = {"min_cases": 1, "pruning": "none", "threshold_penalty": False, **options}
    return Learner(make_table(columns), "information_gain", options).fit()


def awkward_columns():
    """Each awkward text as a column's name, a category and a class."""
    columns = {name: [name if other == name else "plain" for other in AWKWARD] for name in AWKWARD}
    return {**columns, "the 'class' <b>": AWKWARD}


@cache
def chain(depth):
    """Classes that alternate along one number, so that each split peels off one value."""
    values = np.arange(depth + 1).repeat(25)  # a cut must leave up to 25 rows on a side
    tree = grow({"x": values, "y": np.array(["a", "b"])[values % 2]})
    assert tree.depth == depth
    return tree


@cache
def mixed_table(rows=400):
    """Numbers, dates and categories that all bear on the class, as does being missing."""
    rng = random.Random(0)
    columns = {name: [] for name in ["size", "seen", "city", "weight", "class"]}
    for _ in range(rows):
        size, days, city = rng.gauss(0, 1), rng.uniform(0, 40), rng.randrange(12)
        seen = datetime(2020, 1, 1) + timedelta(days=rng.choice([days, floor(days)]))
        values = [rng.choice([value] * 6 + [None]) for value in (size, seen, f"city {city}")]
        score = (size > 0) + (days > 20) + (city % 3 == 0) + (None in values) + (rng.random() < 0.1)
        for cells, cell in zip(columns.values(), [*values, rng.randint(1, 4), "abc"[score % 3]], strict=True):
            cells.append(cell)
    return make_table(columns)


def grow_values(columns, targets):
    """An unpruned regression tree. The targets replace the last column."""
    options = {"min_cases": 1, "pruning": "none", "threshold_penalty": False}
    return Learner(with_quantities(make_table(columns), targets), "variance", options).fit()


def with_quantities(table, targets):
    """The table with these numbers as its target."""
    target = encode_numbers(table.target, np.array(targets, float))
    return replace(table, columns=[target if each.name == table.target else each for each in table.columns])


@cache
def mixed_prices():
    """The same columns with a skewed, positive target, which depends on each and on its being missing."""
    table = mixed_table()
    size, seen, city = table.cells([table.by_name[name].attribute for name in ("size", "seen", "city")])
    score = np.nan_to_num(size, nan=2) / 2 + (seen > np.nanmedian(seen)) + (city % 3 == 0)
    return with_quantities(table, np.exp(np.random.default_rng(0).normal(score, 0.3)))


def probe_cells(tree, table=None, most=150):
    """Cells at and just past each threshold, in each branch, and missing or unseen at each split.

    Some of the table's own rows follow, as they are and with a third of their cells missing.
    """
    rng = np.random.default_rng(0)
    own = np.zeros((1, len(tree.inputs)))
    if table:
        own = table.cells(tree.inputs).T[rng.permutation(table.rows)[:most]]
    place = {attribute: index for index, attribute in enumerate(tree.inputs)}
    reaching, rows = {0: np.nan_to_num(own[0])}, []
    for node in range(len(tree)):
        rows.append(reaching[node])
        if not tree.children(node):
            continue
        attribute = tree.attributes[tree.nodes.attribute[node]]

        def with_cell(cell, row=reaching[node], index=place[attribute]):
            return np.concatenate([row[:index], [cell], row[index + 1 :]])

        rows += [with_cell(np.nan), *([with_cell(UNSEEN)] if attribute.categories else [])]
        for branch in tree.branches(node):
            reaching[branch.node] = with_cell(_cell_in(branch, attribute))
    return np.concatenate([rows, own, np.where(rng.random(own.shape) < 1 / 3, np.nan, own)]).T.copy()


def _cell_in(branch, attribute):
    if branch.op == "in":
        return attribute.categories.index(branch.categories[-1]) if branch.categories else np.nan
    if branch.threshold == HIGHEST[attribute.type]:
        return 1e14 if branch.op == "<=" else np.nan
    if attribute.type == "date":
        return floor(branch.threshold) + (branch.op == ">")
    return branch.threshold if branch.op == "<=" else nextafter(branch.threshold, np.inf)


def as_rows(tree, cells):
    def value(attribute, cell):
        if isnan(cell):
            return None
        if attribute.type == "categorical":
            return "never seen" if cell == UNSEEN else attribute.categories[int(cell)]
        return format_date(cell) if attribute.type == "date" else cell

    return [
        {attribute.name: value(attribute, cell) for attribute, cell in zip(tree.inputs, row, strict=True)}
        for row in cells.T.tolist()
    ]
