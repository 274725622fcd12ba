from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from gaintree.evaluate import Validation, validate
from gaintree.evaluate.validation.time_folds import TimeFolds
from gaintree.learn import Learner
from tests.support.tables import make_table


def timed_table(times):
    return make_table({"t": times, "x": range(len(times)), "y": np.arange(len(times)) % 2})


def splits(times, **settings):
    folds = TimeFolds(timed_table(times), Validation(**settings), "t")
    for mask in folds.test_masks():
        test = np.flatnonzero(mask)
        yield folds.training_rows(np.flatnonzero(~mask), test).tolist(), test.tolist()


def metrics_of(table, **settings):
    validation = Validation(**settings)
    return validate(Learner(table, "gain_ratio", validation.restrict({})), table, validation)


def test_different_times_give_scikit_learns_folds():
    expected = [(train.tolist(), test.tolist()) for train, test in TimeSeriesSplit(5).split(range(60))]

    assert list(splits(range(60), folds=5)) == expected


def test_a_holdout_is_the_latest_share():
    assert list(splits(range(10, 0, -1), holdout=0.3)) == [([3, 4, 5, 6, 7, 8, 9], [0, 1, 2])]


@given(st.lists(st.none() | st.integers(0, 8)), st.integers(2, 12), st.none() | st.floats(0.01, 0.99))
def test_a_tree_learns_from_exactly_the_rows_before_its_test_rows(times, folds, holdout):
    times = [*times, 3, 4]
    found = list(splits(times, folds=folds, holdout=holdout))
    times = np.array(times, float)

    assert len(found) == (1 if holdout else min(folds, len(set(times[times >= 0])) - 1))
    for train, test in found:
        assert train
        assert train == np.flatnonzero(times < times[test].min()).tolist()
    used = found[0][0] + [row for _, test in found for row in test]
    assert sorted(used) == np.flatnonzero(times >= 0).tolist()


def test_validation_trains_on_those_rows():
    table, seen = timed_table([3, None, 1, 2, 1, 3]), []
    learner = Learner(table, "gain_ratio", {})

    def fit(rows, threads):
        seen.append(rows.tolist())
        return learner.fit(rows)

    validate(SimpleNamespace(fit=fit), table, Validation(time_column="t"))

    assert seen == [[2, 4], [2, 3, 4]]


@pytest.mark.parametrize(
    ("times", "settings", "codes"),
    [
        (range(40), {}, []),
        ([1, 2, 3, None] * 10, {}, ["fewer_folds", "untimed_rows"]),
        ([1, 2] * 20, {"holdout": 0.1}, ["holdout_changed"]),
    ],
)
def test_the_run_says_what_it_adjusted(times, settings, codes):
    metrics = metrics_of(timed_table(times), time_column="t", **settings)

    assert [note["code"] for note in metrics["adjustments"]] == ["time_ignored", *codes]


def test_a_rule_that_changes_with_time_scores_well_only_when_shuffled():
    time, x = np.arange(1000), np.random.default_rng(0).integers(2, size=1000)
    table = make_table({"t": time, "x": x, "y": np.where(time < 700, x, 1 - x)})

    assert metrics_of(table, holdout=0.3)["accuracy"] > 0.95
    assert metrics_of(table, holdout=0.3, time_column="t")["accuracy"] == 0
