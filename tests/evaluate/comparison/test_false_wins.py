"""Two settings that are equal by construction may differ by chance only as often as the level allows."""

from dataclasses import replace

import pytest
from scipy.stats import binom

from gaintree.evaluate import METRICS, ComparedRun, DatasetSummary, FoldScores, Validation, compare, validate
from gaintree.evaluate.comparison.statistics import LEVEL
from gaintree.learn import Learner
from tests.support.tables import HALVES, make_table, mirrored_columns

TABLES = 400
MOST_FALSE_WINS = binom.isf(LEVEL, TABLES, LEVEL)
"""A test that errs at exactly the level exceeds this many on at most 5% of all sets of tables."""


def both_metrics(rows, validation):
    for seed in range(TABLES):
        table = make_table(mirrored_columns(rows, seed))
        yield [validate(Learner(table, "gain_ratio", {"ignore": half}), table, validation) for half in HALVES]


def has_winner(both_scores, metric="accuracy"):
    dataset = DatasetSummary("d", None, "y", [])
    runs = [
        ComparedRun(half[0], dataset, "gain_ratio", {"ignore": half}, {}, scores)
        for half, scores in zip(HALVES, both_scores, strict=True)
    ]
    return compare(runs, metric)["pairs"][0]["verdict"] in ("a_better", "b_better")


@pytest.mark.slow
def test_false_wins_stay_within_the_level_and_would_not_without_the_correction():
    corrected = [
        [FoldScores.of(each, "accuracy") for each in pair] for pair in both_metrics(200, Validation())
    ]
    uncorrected = [[replace(scores, overlap=0) for scores in pair] for pair in corrected]

    assert 0 < sum(map(has_winner, corrected)) <= MOST_FALSE_WINS
    assert sum(map(has_winner, uncorrected)) > 1.5 * MOST_FALSE_WINS


@pytest.mark.slow
def test_false_wins_stay_within_the_level_on_one_hold_out_of_thirty_rows():
    pairs = list(both_metrics(100, Validation(holdout=0.3)))

    for metric in METRICS:
        wins = sum(has_winner([FoldScores.of(each, metric) for each in pair], metric) for pair in pairs)
        assert wins <= MOST_FALSE_WINS, metric
