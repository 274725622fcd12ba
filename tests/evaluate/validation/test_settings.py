import pytest

from gaintree.errors import Refusal
from gaintree.evaluate import Validation, check_validation
from gaintree.table import describe, fingerprint
from tests.support.tables import make_table


def dataset(**columns):
    table = make_table(columns)
    return {**describe(table), "fingerprint": fingerprint(table)}


TRAIN = dataset(site=["p", "q"], flat=[1, 1], y=["a", "b"])
ON_TEST = {"test_dataset_id": "t"}


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ({}, {"folds": 10, "repeats": 1, "seed": 0}),
        ({"holdout": 0.2, "group_by": None}, {"holdout": 0.2, "repeats": 1, "seed": 0}),
        ({"group_by": "site", "folds": 2}, {"group_by": "site", "folds": 2, "repeats": 1, "seed": 0}),
    ],
)
def test_only_the_defaults_that_apply_are_filled_in(given, filled):
    assert check_validation(given, {}, TRAIN) == filled


@pytest.mark.parametrize(
    ("given", "test", "cause"),
    [
        ({"holdout": 0.2, "folds": 5}, None, "folds has no meaning beside holdout"),
        ({"folds": 100, "repeats": 101}, None, "limit is 10,000"),
        ({"group_by": "sight"}, None, "no such column"),
        ({"group_by": "y"}, None, "the target"),
        ({"group_by": "flat"}, None, "fewer than two values"),
        ({**ON_TEST, "repeats": 2}, TRAIN, "repeats has no meaning"),
        (ON_TEST, TRAIN, "training rows themselves"),
        (ON_TEST, dataset(y=["a"], flat=[1], site=["p"]), "target=y"),
        (ON_TEST, dataset(site=["p"], y=["a"]), "lacks the column 'flat'"),
        (ON_TEST, dataset(site=[7], flat=[1], y=["a"]), "'site' as numeric"),
        (ON_TEST, dataset(site=["p"], flat=[1], y=["c"]), "none of the training dataset's classes"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_cause(given, test, cause):
    with pytest.raises(Refusal, match=cause):
        check_validation(given, {}, TRAIN, test)


def test_a_test_dataset_may_lack_ignored_columns_and_have_empty_ones():
    test = dataset(site=[None], y=["a"])

    assert check_validation(ON_TEST, {"ignore": ["flat"]}, TRAIN, test) == ON_TEST


def test_a_test_dataset_may_differ_in_the_case_of_names_and_in_types_that_convert():
    test = dataset(Site=["p"], flat=["1"], Y=["a"])

    assert check_validation(ON_TEST, {}, TRAIN, test) == ON_TEST


@pytest.mark.parametrize("weights", [[5, -9], [5, None], [0, 0], ["heavy", "light"]])
def test_a_test_datasets_weights_are_checked_as_in_training(weights):
    test = dataset(site=["p", "q"], flat=weights, y=["A", "B"])

    with pytest.raises(Refusal, match="cannot be weighted by 'flat'"):
        check_validation(ON_TEST, {"weight_column": "flat"}, TRAIN, test)


def test_the_group_column_is_ignored_once():
    restrict = Validation(group_by="site").restrict

    assert restrict(restrict({"ignore": ["id"]})) == {"ignore": ["id", "site"]}
