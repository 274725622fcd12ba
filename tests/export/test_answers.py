"""An export gives the tree's own classes, in the program that it is meant for."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypmml
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.export import export
from gaintree.learn import Learner
from gaintree.table import Conventions
from gaintree.tree import NO_CHILD, predict
from tests.export.probes import as_rows, awkward_columns, chain, grow, mixed_table, probe_cells
from tests.support.tables import make_table

DATABASES = ["sqlite", "postgresql"]
IN_PROCESS = ["sqlite", "python"]
OPTIONS = {
    "defaults": {},
    "grouped": {"categorical_splits": "grouped"},
    "best side": {"missing_values": "best_side"},
    "midpoint": {"thresholds": "midpoint"},
    "row weights": {"weight_column": "weight"},
    "class weights": {"class_weights": "balanced"},
    "cost complexity": {"pruning": "cost_complexity", "complexity": 0.002},
    "max leaves": {"max_leaves": 30},
    "all": {"categorical_splits": "grouped", "missing_values": "best_side", "thresholds": "midpoint"},
}


def slow(*programs):
    return [pytest.param(program, marks=pytest.mark.slow) for program in programs]


@pytest.fixture(scope="module", params=[*IN_PROCESS, *slow("postgresql", "pmml4s", "jpmml")])
def program(request):
    return request.param


@pytest.fixture(scope="module")
def check(request, program):
    run = request.getfixturevalue(program)

    def check(tree, table=None, respell=lambda row: row):
        cells = probe_cells(tree, table)
        if "pmml" in program and len(tree) > 500:  # a blended row costs them a visit to every node
            cells = cells[:, :: len(tree) // 100].copy()
        expected = [tree.classes[label] for label in predict(tree, cells)[0]]
        if program in DATABASES:
            expected = [None if is_blended(tree, row) else expected[at] for at, row in enumerate(cells.T)]
        assert run(tree, [respell(row) for row in as_rows(tree, cells)]) == expected

    return check


def is_blended(tree, row):
    """Whether the row's path meets a missing value that no one branch takes."""
    node, nodes = 0, tree.nodes
    while np.isnan(row).any() and tree.children(node):
        cell = row[np.searchsorted(tree.tested, nodes.attribute[node])]
        routes = slice(nodes.first_route[node], nodes.first_route[node + 1])
        if np.isnan(cell):
            node = nodes.missing_child[node]
            if node == NO_CHILD:
                return True
        elif not np.isnan(nodes.threshold[node]):
            node = nodes.first_child[node] + (cell > nodes.threshold[node])
        elif cell in nodes.route_category[routes]:
            node = nodes.route_child[routes][nodes.route_category[routes] == cell][0]
        else:
            break
    return False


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


@pytest.mark.slow
def test_pmml_probabilities_are_the_trees_own(pmml4s, saved):
    table = mixed_table()
    tree = Learner(table, "gain_ratio", {}).fit()
    cells = probe_cells(tree, table)
    answers = json.loads(pypmml.Model.load(saved(tree, "pmml")).predict(json.dumps(as_rows(tree, cells))))
    probabilities = [[answer[f"probability_{name}"] for name in tree.classes] for answer in answers]
    np.testing.assert_allclose(np.array(probabilities, float), predict(tree, cells)[1], atol=1e-9)


def test_columns_may_have_the_names_that_an_export_uses(check):
    names = ["t", "input", "prediction", "_node0", "probability_a"]
    columns = {name: [float(other == name) for other in names] + [0.0] for name in names}
    tree = grow({**columns, "y": list("abcdef")})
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


@pytest.mark.parametrize("program", [*IN_PROCESS, *slow("postgresql")], scope="module")
@settings(max_examples=30)
@given(st.sets(st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False), min_size=2))
def test_thresholds_keep_every_bit(check, values):
    check(grow({"x": sorted(values), "y": [str(row) for row in range(len(values))]}))


def test_sqlite_takes_a_path_that_is_longer_than_its_longest_chain_of_ands():
    count = 150
    columns = {f"x{index}": np.where(np.arange(count + 1) == index, "on", "off") for index in range(count)}
    tree = grow({**columns, "y": ["a"] * count + ["b"]})
    assert len(tree.inputs) == count
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, 120)
        connection.execute(
            "CREATE TABLE input AS SELECT " + ", ".join(f"'off' AS {name}" for name in columns)
        )
        assert connection.execute(export(tree, "sql").decode()).fetchall() == [("b",)]


@pytest.mark.parametrize("spelling", ["2020-01-05", "2020-01-05 00:00", "2020-01-05T00:00:00.000000"])
def test_sqlite_reads_any_iso_spelling_of_a_date(sqlite, spelling):
    tree = grow({"day": np.array(["2020-01-05", "2020-01-09"], "datetime64[ms]"), "y": ["early", "late"]})
    assert sqlite(tree, [{"day": spelling}, {"day": "2020-01-05 00:00:01"}]) == ["early", "late"]
