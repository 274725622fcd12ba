"""Pruning by cost and complexity, and to a number of leaves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.tree import LEAF
from tests.learn.tables import FULL, accuracy, fit, outline, random_table, tables
from tests.support.tables import make_table


@settings(max_examples=30)
@given(table=tables, limit=st.integers(1, 8))
def test_max_leaves_is_never_passed(table, limit):
    assert fit(table, max_leaves=limit, **FULL).leaves <= limit


def subtrees(tree, node=0):
    """The (errors, leaves) of every way to prune below a node."""
    ways = {(0.0, 0)} if tree.nodes.attribute[node] != LEAF else set()
    for child in tree.children(node):
        ways = {
            (errors + more, leaves + added)
            for errors, leaves in ways
            for more, added in subtrees(tree, child)
        }
    return ways | {(tree.weights[node] - tree.nodes.counts[node].max(), 1)}


@settings(max_examples=30)
@given(seed=st.integers(0, 999), complexity=st.sampled_from([0, 0.004, 0.013, 0.05, 1]))
def test_cost_complexity_finds_the_cheapest_subtree(seed, complexity):
    table = random_table(seed, 60, [20, -3, 5], classes=3)
    pruned = fit(table, **FULL | {"pruning": "cost_complexity", "complexity": complexity})
    costs = [
        (round(errors / 60 + complexity * leaves, 9), leaves)
        for errors, leaves in subtrees(fit(table, **FULL))
    ]
    assert (1 - accuracy(pruned, table) + complexity * pruned.leaves, pruned.leaves) == pytest.approx(
        min(costs)
    )


def test_cross_validation_chooses_a_complexity_that_sheds_the_noise():
    random = np.random.default_rng(0)
    x, noise, flipped = random.random(2000), random.random(2000), random.random(2000) < 0.15
    table = make_table({"x": x, "noise": noise, "y": np.where((x > 0.5) ^ flipped, "a", "b")})
    options = FULL | {"pruning": "cost_complexity"}
    tree = fit(table, **options)
    assert (tree.leaves, fit(table, **FULL).leaves > 100) == (2, True)
    assert outline(fit(table, **tree.options)) == outline(tree)
