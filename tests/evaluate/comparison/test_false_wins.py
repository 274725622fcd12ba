"""Two settings that are equal by construction may differ by chance only as often as the level allows."""

from dataclasses import replace

import pytest
from scipy.stats import binom

from gaintree.evaluate import ComparedRun, DatasetSummary, FoldScores, Validation, compare, validate
from gaintree.evaluate.comparison.statistics import LEVEL
from gaintree.learn import Learner
from tests.support.tables import HALVES, make_table, mirrored_columns

TABLES = 400
MOST_FALSE_WINS = binom.isf(LEVEL, TABLES, LEVEL)
"""A test that errs at exactly the level exceeds this many on at most 5% of all sets of tables."""


def fold_scores(table, ignored):
    metrics = validate(Learner(table, "gain_ratio", {"ignore": ignored}), table, Validation())
    return FoldScores.of(metrics, "accuracy")


def has_winner(both_scores):
    dataset = DatasetSummary("d", None, "y", [])
    runs = [
        ComparedRun(half[0], dataset, "gain_ratio", {"ignore": half}, {}, scores)
        for half, scores in zip(HALVES, both_scores, strict=True)
    ]
    return compare(runs)["pairs"][0]["verdict"] in ("a_better", "b_better")


@pytest.mark.slow
def test_false_wins_stay_within_the_level_and_would_not_without_the_correction():
    tables = (make_table(mirrored_columns(200, seed)) for seed in range(TABLES))
    corrected = [[fold_scores(table, half) for half in HALVES] for table in tables]
    uncorrected = [[replace(scores, overlap=0) for scores in pair] for pair in corrected]

    assert 0 < sum(map(has_winner, corrected)) <= MOST_FALSE_WINS
    assert sum(map(has_winner, uncorrected)) > 1.5 * MOST_FALSE_WINS
