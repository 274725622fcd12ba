import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaintree.evaluate import Validation
from gaintree.evaluate.validation.folds import Folds
from tests.support.tables import make_table

labels = st.lists(st.sampled_from("aaabbc"), min_size=2, max_size=80)


def assign(labels, groups=None, repeat=0, **settings):
    table = make_table({"group": groups or [0] * len(labels), "y": labels})
    return table.labels, Folds(table, Validation(**settings)).assign(repeat)


@given(labels, st.integers(2, 12))
def test_each_fold_has_its_share_of_each_class(labels, folds):
    codes, fold_of_row = assign(labels, folds=folds)
    counts = np.zeros((min(folds, len(labels)), codes.max() + 1))
    np.add.at(counts, (fold_of_row, codes), 1)

    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


@given(labels, st.floats(0.01, 0.99), st.integers(0, 9))
def test_a_holdout_takes_its_share_of_each_class(labels, share, seed):
    codes, fold_of_row = assign(labels, holdout=share, seed=seed)
    tested = fold_of_row == 0

    assert tested.sum() == np.clip(round(share * len(labels)), 1, len(labels) - 1)
    assert abs(np.bincount(codes, tested) - np.bincount(codes) * tested.mean()).max() < 1


@given(labels, st.none() | st.just(0.3), st.randoms())
def test_a_group_is_never_divided(labels, holdout, random):
    groups = [0, 1, *(random.randrange(15) for _ in labels[2:])]
    _, fold_of_row = assign(labels, groups, holdout=holdout, group_by="group")

    assert len(set(zip(groups, fold_of_row, strict=True))) == len(set(groups))
    assert len(set(fold_of_row)) > 1


def test_groups_with_a_rare_class_are_spread_over_the_folds():
    labels = ["rare" if row % 40 == 0 else "usual" for row in range(200)]
    _, fold_of_row = assign(labels, [row // 4 for row in range(200)], folds=5, group_by="group")

    assert sorted(fold_of_row[::40]) == [0, 1, 2, 3, 4]


def test_rows_without_a_group_stand_alone():
    folds = Folds(
        make_table({"g": ["p", "p", "q", None, None], "y": list("ababa")}), Validation(group_by="g")
    )

    assert folds.count == 4
    assert "ungrouped_rows" in folds.adjustments()


def test_each_repeat_draws_new_folds():
    assert assign(["a", "b"] * 20)[1].tolist() != assign(["a", "b"] * 20, repeat=1)[1].tolist()


def test_a_seed_gives_the_folds_that_it_gave_stored_runs():
    assert assign(list("aabbabababbb"), folds=3)[1].tolist() == [1, 1, 0, 1, 0, 2, 2, 1, 0, 2, 2, 0]
