"""An export gives the tree's own classes and probabilities, in the program that it is meant for."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.export import export
from gaintree.learn import Learner
from gaintree.table import Conventions
from tests.export.probes import (
    DATABASES,
    PROGRAMS,
    as_rows,
    awkward_columns,
    chain,
    grow,
    mixed_table,
    probe_cells,
)
from tests.support.tables import make_table

OPTIONS = {
    "defaults": {},
    "grouped": {"categorical_splits": "grouped"},
    "best side": {"missing_values": "best_side"},
    "midpoint": {"thresholds": "midpoint"},
    "row weights": {"weight_column": "weight"},
    "class weights": {"class_weights": "balanced"},
    "cost complexity": {"pruning": "cost_complexity", "complexity": 0.002},
    "max leaves": {"max_leaves": 30},
    "shrinkage": {"shrinkage": 20},
    "costs": {"costs": {"b": 4, "c": {"a": 0.5}}},
    "shrinkage and costs, best side": {"shrinkage": 20, "costs": {"b": 4}, "missing_values": "best_side"},
    "all": {"categorical_splits": "grouped", "missing_values": "best_side", "thresholds": "midpoint"},
}


@pytest.fixture(scope="module", params=PROGRAMS)
def program(request):
    return request.param


@pytest.fixture(scope="module")
def check(request, program):
    run = request.getfixturevalue(program)

    def check(tree, table=None, respell=lambda row: row):
        cells = probe_cells(tree, table)
        if "pmml" in program and len(tree) > 500:  # a blended row costs them a visit to every node
            cells = cells[:, :: len(tree) // 100].copy()
        run(tree, [respell(row) for row in as_rows(tree, cells)]).assert_equal(tree, cells)

    return check


def test_the_public_tables_get_the_same_classes(check, public_trees):
    assert len(public_trees) == 36
    for tree, table in public_trees:
        check(tree, table)


@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
def test_each_option_of_the_builder_is_followed(check, options):
    table = mixed_table()
    tree = Learner(table, "gain_ratio", options).fit()
    assert {attribute.type for attribute in tree.inputs} == {"numeric", "date", "categorical"}
    check(tree, table)


def test_awkward_names_and_values_stay_text(check):
    check(grow(awkward_columns()))


def test_columns_may_have_the_names_that_an_export_uses(check):
    names = ["t", "input", "prediction", "_node0", "probability_a", "True"]
    columns = {name: [float(other == name) for other in names] + [0.0] for name in names}
    tree = grow({**columns, "y": list("abcdefg")})
    assert len(tree.inputs) == len(names)
    check(tree)


def test_a_tree_of_one_leaf_answers_every_row(check):
    check(grow({"x": [1, 1, 1], "y": ["a", "b", "b"]}))


def test_a_tree_two_hundred_levels_deep_works(check):
    check(chain(200))


def test_folded_case_stays_folded(check):
    table = make_table({"colour": ["Red", "Red", "blue", "green"], "y": list("aabc")})
    table = replace(table, conventions=Conventions(fold_case=True))
    tree = Learner(table, "gain_ratio", {"min_cases": 1, "pruning": "none"}).fit()
    check(tree, table, respell=lambda row: {"colour": row["colour"] and row["colour"].upper()})


@pytest.mark.parametrize("program", ["python", *DATABASES], scope="module")
@settings(max_examples=30)
@given(st.sets(st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False), min_size=2))
def test_thresholds_keep_every_bit(check, values):
    check(grow({"x": sorted(values), "y": [str(row) for row in range(len(values))]}))


def test_a_row_that_lacks_the_value_gets_its_share_of_a_tiny_branch(check):
    check(grow({"x": ["common"] * 99_995 + ["rare"] * 5, "y": ["a"] * 99_995 + ["b"] * 5}))


@pytest.mark.parametrize("options", [{"costs": {"b": 10}}, {"shrinkage": 60}], ids=["costs", "shrinkage"])
def test_a_tree_that_never_blends_may_answer_a_minority(check, options):
    columns = {"x": [1] * 4 + [2] * 20 + [None] * 2, "y": list("abbb") + ["a"] * 17 + list("bbbaa")}
    tree = grow(columns, missing_values="best_side", max_depth=1, **options)
    assert b"MiningModel" not in export(tree, "pmml")
    assert (tree.labels != tree.nodes.counts.argmax(axis=1)).any()
    check(tree)


def test_a_path_may_test_very_many_columns(check):
    count = 60
    columns = {f"x{index}": np.where(np.arange(count + 1) == index, "on", "off") for index in range(count)}
    tree = grow({**columns, "y": ["a"] * count + ["b"]})
    assert len(tree.inputs) == count
    check(tree)
