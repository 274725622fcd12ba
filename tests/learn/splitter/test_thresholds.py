"""Round thresholds, and the cuts that a criterion chooses by its own score."""

from datetime import datetime
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from gaintree.learn import criteria, criterion, score_split
from gaintree.table import format_date
from tests.learn.tables import FULL, GROUPED, fit, random_table
from tests.support.tables import make_table


def threshold_between(low, high):
    return fit(make_table({"x": [low, high], "y": ["a", "b"]}), thresholds="round", **FULL).nodes.threshold[0]


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (70, 85, 80),
        (3, 4, 3),
        (0, 900, 400),
        (0.2, 0.3, 0.2),
        (-0.3, -0.2, -0.3),
        (0.1199, 0.1203, 0.12),
        (1795.3210087, 1802.99110231, 1800),
        (-7.1, 2.2, 0),
    ],
)
def test_a_round_threshold_has_few_digits(low, high, expected):
    assert repr(float(threshold_between(low, high))) == repr(float(expected))


@settings(max_examples=200)
@given(pair=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2, unique=True))
def test_a_round_threshold_parts_the_same_rows(pair):
    assert min(pair) <= threshold_between(*sorted(pair)) < max(pair)


def test_a_round_time_is_a_day_if_one_fits():
    morning = datetime(2024, 3, 1, 9, 41, 7)
    assert format_date(threshold_between(morning, datetime(2024, 3, 4, 18, 3))) == "2024-03-03"
    assert format_date(threshold_between(morning, datetime(2024, 3, 1, 11, 3))) == "2024-03-01T10:00:00"


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("rows", "classes"), [(400, 2), (400, 4), (20_000, 3)])
def test_gini_cuts_where_scikit_learn_does(seed, rows, classes):
    table = random_table(seed, rows, [3000, 40], classes=classes)
    tree = fit(table, "gini", **FULL | {"min_cases": 30, "max_depth": 2, "thresholds": "midpoint"})
    peer = DecisionTreeClassifier(min_samples_leaf=30, max_depth=2, random_state=0)
    peer.fit(table.cells(tree.attributes).T, table.labels)
    thresholds = tree.nodes.threshold[~np.isnan(tree.nodes.threshold)]
    assert sorted(thresholds) == sorted(peer.tree_.threshold[peer.tree_.feature >= 0])


@pytest.mark.parametrize("name", ["gini", "chi_square"])
@settings(max_examples=25)
@given(seed=st.integers(0, 999))
def test_with_two_classes_a_criterion_finds_its_own_best_grouping(name, seed):
    table = random_table(seed, 120, [-6])
    counts = np.zeros((len(table.columns[0].values), 2))
    np.add.at(counts, (table.columns[0].codes, table.labels), 1)
    groups = [list(group) for size in (1, 2, 3) for group in combinations(range(len(counts)), size)]
    sides = [counts[group].sum(axis=0) for group in groups]
    best = max(score_split(np.array([side, counts.sum(axis=0) - side]))[name] for side in sides)
    assert fit(table, name, **FULL, **GROUPED).nodes.score[0] == pytest.approx(best)


@pytest.mark.slow
def test_a_plugin_chooses_its_own_cut(monkeypatch):
    @criterion("the weight above the cut")
    def lowest(split):
        return split.counts[1].sum()

    monkeypatch.setitem(criteria(), "lowest", lowest)
    table = make_table({"x": list(range(10)), "y": list("aaaaabbbbb")})
    assert fit(table, "lowest", **FULL).nodes.threshold[0] == 0
