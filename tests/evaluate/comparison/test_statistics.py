import baycomp
import numpy as np
import pytest
from scipy import stats

from gaintree.evaluate.comparison.statistics import (
    MeanEstimate,
    benjamini_hochberg,
    critical_difference,
    friedman,
    holm,
    pseudo_values,
    rank,
)


@pytest.mark.parametrize(("folds", "repeats"), [(10, 10), (10, 1), (2, 5), (3, 1)])
def test_probabilities_and_p_value_agree_with_baycomp(folds, repeats):
    a, b = np.random.default_rng(folds + repeats).normal([[0.81], [0.8]], 0.02, (2, folds * repeats))
    estimate = MeanEstimate.of(a - b, overlap=1 / (folds - 1))

    assert estimate.rope_probabilities(0.01) == pytest.approx(
        baycomp.two_on_single(a, b, rope=0.01, runs=repeats)
    )
    assert estimate.p_value() == pytest.approx(2 * min(baycomp.two_on_single(a, b, runs=repeats)))


def test_without_overlap_it_is_the_paired_t_test():
    a, b = np.random.default_rng(1).normal(size=(2, 12))
    estimate, expected = MeanEstimate.of(a - b, overlap=0), stats.ttest_rel(a, b)

    assert estimate.p_value() == pytest.approx(expected.pvalue)
    assert estimate.interval() == pytest.approx(expected.confidence_interval())


def test_folds_that_all_tie_are_equivalent_despite_rounding():
    estimate = MeanEstimate.of(np.full(10, 0.1 + 0.2) - 0.3, overlap=1 / 9)

    assert estimate.p_value() == 1
    assert estimate.rope_probabilities(0.01).tolist() == estimate.rope_probabilities(0).tolist() == [0, 1, 0]


def test_the_same_lead_in_every_fold_is_certain():
    estimate = MeanEstimate.of(np.full(10, -0.05), overlap=1 / 9)

    assert estimate.p_value() == 0
    assert estimate.rope_probabilities(0.01).tolist() == [0, 0, 1]


def test_holm_steps_down_and_never_reorders():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005]), 4) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm(np.array([0.01, 0.4]), 10) == pytest.approx([0.1, 1])


def test_benjamini_hochberg_agrees_with_scipy():
    p_values = np.random.default_rng(0).random(20) ** 3

    assert benjamini_hochberg(p_values) == pytest.approx(stats.false_discovery_control(p_values))


def test_on_single_rows_of_given_trees_the_jackknife_is_the_paired_t_test():
    a, b = np.random.default_rng(1).normal(size=(2, 30))
    left_out = np.array([np.delete(a - b, row).mean() for row in range(30)])
    estimate = MeanEstimate.of_rows((a - b).mean(), pseudo_values(left_out), row_effect=0)

    assert estimate.p_value() == pytest.approx(stats.ttest_rel(a, b).pvalue)


def test_ranks_and_friedman_agree_with_scipy_on_tied_scores():
    scores = np.random.default_rng(2).integers(0, 4, (14, 4)) / 10 + [0, 0, 0.1, 0.2]
    ranks = np.array([rank(row) for row in scores])

    assert ranks == pytest.approx(stats.rankdata(-scores.round(6), axis=1))
    assert friedman(ranks) == pytest.approx(tuple(stats.friedmanchisquare(*scores.round(6).T)))


def test_friedman_finds_nothing_when_everything_ties():
    assert friedman(np.full((5, 3), 2.0)) == (0, 1)


def test_critical_difference_of_four_methods_on_fourteen_datasets_is_demsars():
    assert round(critical_difference(4, 14), 2) == 1.25


@pytest.mark.parametrize("methods", [2, 3, 10, 200])
def test_critical_difference_agrees_with_scipys_studentized_range(methods):
    q = stats.studentized_range.ppf(0.95, methods, np.inf) / np.sqrt(2)

    assert critical_difference(methods, 20) == pytest.approx(q * np.sqrt(methods * (methods + 1) / 120))
