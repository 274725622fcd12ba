"""Options that cannot be followed are refused."""

import pytest

from gaintree.errors import Refusal
from tests.learn.tables import (
    fit,
)
from tests.support.tables import make_table


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"ignore": ["nope"]}, "unknown_column"),
        ({"weight_column": "y"}, "unknown_column"),
        ({"weight_column": "name"}, "invalid_weights"),
        ({"weight_column": "gap"}, "invalid_weights"),
        ({"weight_column": "negative"}, "invalid_weights"),
        ({"weight_column": "zero"}, "invalid_weights"),
        ({"class_weights": {"c": 2}}, "invalid_weights"),
        ({"weight_column": "tiny"}, "invalid_weights"),
        ({"complexity": 0.1}, "conflicting_options"),
    ],
)
def test_options_that_do_not_fit_the_table_are_refused(options, code):
    table = make_table(
        {
            "name": ["p", "q"],
            "gap": [1, None],
            "negative": [1, -1],
            "zero": [0, 0],
            "tiny": [0.01, 0.02],
            "y": ["a", "b"],
        }
    )
    with pytest.raises(Refusal) as refusal:
        fit(table, **options)
    assert refusal.value.code == code


def test_a_column_with_too_many_categories_for_its_classes_is_refused():
    table = make_table(
        {"id": [f"r{row}" for row in range(70_000)], "y": [f"c{row % 1000}" for row in range(70_000)]}
    )
    with pytest.raises(Refusal, match="ignore"):
        fit(table)
