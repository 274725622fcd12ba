"""Two settings that are equal by construction may differ by chance only as often as the level allows."""

import pytest
from scipy.stats import binom

from gaintree.evaluate import Validation
from gaintree.evaluate.classification.metrics import CLASS_METRICS
from gaintree.evaluate.comparison.statistics import LEVEL
from tests.support.comparisons import has_winner, validate_halves
from tests.support.tables import make_table, mirrored_columns

TABLES = 400
MOST_FALSE_WINS = binom.isf(LEVEL, TABLES, LEVEL)
"""A test that errs at exactly the level exceeds this many on at most 5% of all sets of tables."""


def equal_pairs(rows, validation):
    return [validate_halves(make_table(mirrored_columns(rows, seed)), validation) for seed in range(TABLES)]


@pytest.mark.slow
def test_false_wins_stay_within_the_level_and_would_not_without_the_correction():
    pairs = equal_pairs(200, Validation())

    assert 0 < sum(map(has_winner, pairs)) <= MOST_FALSE_WINS
    assert sum(has_winner(pair, overlap=0) for pair in pairs) > 1.5 * MOST_FALSE_WINS


@pytest.mark.slow
def test_false_wins_stay_within_the_level_on_one_hold_out_of_thirty_rows():
    pairs = equal_pairs(100, Validation(holdout=0.3))

    for metric in CLASS_METRICS:
        assert sum(has_winner(pair, metric) for pair in pairs) <= MOST_FALSE_WINS, metric
