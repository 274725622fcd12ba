"""Gain tables, and the reasons that they give at a node."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import chi2_contingency

from gaintree.learn import Learner, gain_table, node_gain_table, score_split
from gaintree.tree import LEAF
from tests.learn.naive import Test
from tests.learn.tables import naive_builder, quantity_table, random_table, tables
from tests.support.tables import make_table


@settings(max_examples=40)
@given(table=tables)
def test_the_figures_are_the_naive_ones(table):
    for index, attribute in enumerate(gain_table(table)["attributes"]):
        naive = naive_builder(table, "", {})
        tests = naive.thresholds(index, naive.rows) if naive.numeric[index] else [Test(index)]
        test = (naive.best_binary(tests, naive.rows, 0)[0] if naive.numeric[index] else None) or next(
            iter(tests), None
        )
        counts, gain = naive.measure(test, naive.rows) if test else ([], 0)
        assert attribute["scores"]["information_gain"] == pytest.approx(gain, abs=1e-9)
        if len(counts) > 1 and gain > 1e-6:
            assert [branch["counts"] for branch in attribute["branches"]] == counts
            for naive.criterion, score in attribute["scores"].items():
                assert score == pytest.approx(naive.score(counts, gain, gain, naive.count(naive.rows)))


@settings(max_examples=25)
@given(table=tables)
def test_at_each_node_the_winner_has_the_score_that_the_builder_saw(table):
    tree = Learner(table, "gain_ratio", {}).fit()
    for node in range(min(len(tree), 8)):
        gains = node_gain_table(table, tree, node)
        assert gains["counts"] == pytest.approx(tree.nodes.counts[node].tolist())
        won = [each["decision"] for each in gains["attributes"] if each["decision"]["outcome"] == "won"]
        chosen_here = tree.nodes.attribute[node] != LEAF and not tree.nodes.raised[node]
        assert [decision["score"] for decision in won] == pytest.approx(
            [tree.nodes.score[node]] * int(chosen_here)
        )


def test_each_way_to_lose_is_named():
    columns = {
        "winner": list("pppppppqqqqqqqqq"),
        "twin": list("pppppppqqqqqqqqq"),
        "weaker": list("pppprrrqqqqsssss"),
        "constant": ["p"] * 16,
        "id": [f"r{row}" for row in range(16)],
        "noise": [1, 3, 5, 7, 9, 11, 13, 15, 2, 4, 6, 8, 10, 12, 14, 16],
        "rare": list("ppqqqqqqqqqqqqqq"),
    }
    table = make_table(columns | {"y": list("aaaaaaaabbbbbbbb")})
    gains = node_gain_table(table, Learner(table, "gain_ratio", {}).fit(), 0)
    outcomes = [each["decision"]["outcome"] for each in gains["attributes"]]
    assert outcomes == [
        "won",
        "tie",
        "lower_score",
        "one_value",
        "too_few_cases",
        "threshold_penalty",
        "below_average_gain",
    ]


def test_a_raised_subtree_is_named():
    table = random_table(4, 700, [40, -3, 6, -5, -2, 300], classes=3)
    tree = Learner(table, "gain_ratio", {}).fit()
    node = int(np.flatnonzero(tree.nodes.raised)[0])
    gains = node_gain_table(table, tree, node)
    assert gains["attributes"][tree.nodes.attribute[node]]["decision"]["outcome"] == "raised"


def test_an_attribute_with_very_many_values_lists_its_heaviest():
    table = make_table({"id": [f"r{row}" for row in range(1200)], "y": list("ab") * 600})
    (attribute,) = gain_table(table)["attributes"]
    assert (len(attribute["branches"]), attribute["omitted_branches"]) == (1000, 200)
    assert attribute["split_information"] == pytest.approx(math.log2(1200))


def test_chi_square_agrees_with_scipy_and_does_not_underflow():
    counts = np.array([[30, 10, 5], [12, 25, 9], [7, 7, 20]])
    small, large, huge = (score_split(counts * times)["chi_square"] for times in (1, 10**5, 10**6))
    assert small == pytest.approx(-math.log10(chi2_contingency(counts).pvalue))
    assert 1e5 < large < huge < math.inf


def test_a_smoothed_tree_gives_the_scores_that_chose_its_splits_and_says_which_targets_they_are_of():
    table = quantity_table(0, 300, [50, -5, 7], missing=0.1)
    tree = Learner(table, "variance", {"smoothing": 0.7, "max_depth": 2}).fit()
    for node, attribute in enumerate(tree.nodes.attribute):
        gains = node_gain_table(table, tree, node)
        assert "smoothed targets" in gains["summary"]
        assert gains["mean"] == pytest.approx(tree.estimates.mean[node])
        if attribute != LEAF:
            assert gains["attributes"][attribute]["decision"]["score"] == pytest.approx(
                tree.nodes.score[node]
            )
