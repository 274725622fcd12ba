"""The compiled builder gives the same tree as a plain one, whatever the table and the options."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.learn import Learner
from gaintree.learn.data import matrix
from gaintree.learn.scoring.built_in import BUILT_IN
from gaintree.table import Table
from tests.learn.tables import column, naive_builder, naive_outline, outline, random_table, tables

options = st.fixed_dictionaries(
    {
        "min_cases": st.sampled_from([1, 2, 2, 5]),
        "max_depth": st.sampled_from([None, None, None, 0, 2]),
        "pruning": st.sampled_from(["error_based", "error_based", "none"]),
        "confidence": st.sampled_from([0.25, 0.05, 0.5]),
        "subtree_raising": st.sampled_from([True, True, False]),
        "threshold_penalty": st.booleans(),
        "thresholds": st.sampled_from(["data_value", "midpoint"]),
        "missing_values": st.sampled_from(["fractional", "fractional", "best_side"]),
    }
)


@pytest.mark.parametrize("criterion", [each.name for each in BUILT_IN if each.task == "classification"])
@settings(max_examples=60)
@given(table=tables, options=options)
def test_every_criterion_gives_the_naive_tree(criterion, table, options):
    expected = naive_builder(table, criterion, options).build()
    assert outline(Learner(table, criterion, options).fit()) == naive_outline(expected)


@settings(max_examples=60)
@given(table=tables, options=options, step=st.integers(2, 4))
def test_a_fold_gives_the_naive_tree_of_its_training_rows(table, options, step):
    rows = np.flatnonzero(np.arange(table.rows) % step != 1)
    expected = naive_builder(table, "gain_ratio", options, rows).build()
    assert outline(Learner(table, "gain_ratio", options).fit(rows)) == naive_outline(expected)


@settings(max_examples=60)
@given(table=tables, options=options)
def test_weighted_rows_give_the_naive_tree(table, options):
    weights = np.random.default_rng(table.rows).choice([0.37, 1, 2.5, 40], table.rows)
    weighted = Table([column("w", weights.tolist(), True), *table.columns], "y")
    tree = Learner(weighted, "gain_ratio", options | {"weight_column": "w"}).fit()
    assert outline(tree) == naive_outline(
        naive_builder(table, "gain_ratio", options, weights=weights).build()
    )


@settings(max_examples=60)
@given(table=tables, options=options)
def test_columns_without_bins_give_the_naive_tree(table, options):
    with patch.multiple(matrix, MIN_BINS=3, MAX_HISTOGRAM_CELLS=0):
        tree = Learner(table, "gain_ratio", options).fit()
    assert outline(tree) == naive_outline(naive_builder(table, "gain_ratio", options).build())


@pytest.mark.parametrize("missing", [0, 0.15])
def test_a_larger_table_with_raised_subtrees_gives_the_naive_tree(missing):
    table = random_table(4, 700, [40, -3, 6, -5, -2, 300], classes=3, missing=missing)
    tree = Learner(table, "gain_ratio", {}).fit()
    assert tree.nodes.raised.any()
    assert outline(tree) == naive_outline(naive_builder(table, "gain_ratio", {}).build())
