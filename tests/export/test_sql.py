"""What the SQL must bear in each database: its types, its settings and its limits."""

import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pytest

from gaintree.export import export
from gaintree.export.formats.sql import case, literals
from gaintree.learn import Learner
from tests.export.probes import DATABASES, as_rows, chain, grow, grow_values, mixed_table, probe_cells, slow


@pytest.fixture(params=DATABASES)
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=[case.MAX_TESTS, 0], ids=["case", "walk"])
def either_part(request, monkeypatch):
    """The CASE answers the complete rows of a small tree. With no room for tests, the walk does."""
    monkeypatch.setattr(case, "MAX_TESTS", request.param)


def types(**changed):
    return {"categorical": "TEXT", "numeric": "DOUBLE PRECISION", "date": "TIMESTAMP", **changed}


@cache
def large_tree():
    random = np.random.default_rng(0)
    columns = {f"x{index}": random.normal(size=6000) for index in range(5)}
    return grow({**columns, "y": random.integers(3, size=6000)})


def check_mixed_tree(database):
    tree = Learner(mixed_table(), "gain_ratio", {}).fit()
    cells = probe_cells(tree, mixed_table())
    database(tree, as_rows(tree, cells)).assert_equal(tree, cells)


def test_each_part_of_the_query_can_answer_alone(database, either_part):
    check_mixed_tree(database)


def test_long_tables_are_written_in_pieces(database, monkeypatch):
    monkeypatch.setattr(literals, "_ROWS_AT_ONCE", 3)
    check_mixed_tree(database)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["German", "SQL, DMY", "SQL, MDY", "Postgres, DMY"])
def test_dates_do_not_depend_on_the_date_style(postgresql, postgresql_connection, either_part, style):
    with postgresql_connection.transaction(force_rollback=True):
        postgresql_connection.execute(f"SET LOCAL DateStyle = '{style}'")
        check_mixed_tree(postgresql)


@pytest.mark.parametrize("type", ["DATE", "TIMESTAMP", "TEXT"])
def test_a_date_may_have_any_of_its_types(database, either_part, type):
    tree = grow({"day": np.array(["2020-01-05", "2020-01-09"], "datetime64[ms]"), "y": ["early", "late"]})
    rows = [{"day": day} for day in ["2019-12-31", "2020-01-05", "2020-01-06"]]
    assert database(tree, rows, types(date=type)).classes == ["early", "early", "late"]


@pytest.mark.parametrize(
    "spelling", ["2020-01-05 00:00", "2020-01-05T00:00:00.000000", "2020-01-05T00:00:00Z"]
)
def test_a_date_as_text_may_have_any_iso_spelling(sqlite, either_part, spelling):
    tree = grow({"day": np.array(["2020-01-05", "2020-01-09"], "datetime64[ms]"), "y": ["early", "late"]})
    assert sqlite(tree, [{"day": spelling}, {"day": "2020-01-05T00:00:01"}]).classes == ["early", "late"]


@pytest.mark.parametrize("type", ["INTEGER", "NUMERIC", "DOUBLE PRECISION"])
def test_numbers_and_categories_may_have_any_numeric_type(database, either_part, type):
    rows = [{"x": 1}, {"x": 2}]
    assert database(grow({"x": [1, 2], "y": list("ab")}), rows, types(numeric=type)).classes == list("ab")
    if type != "NUMERIC":
        tree = grow({"x": ["1", "2"], "y": list("ab")})
        assert database(tree, rows, types(categorical=type)).classes == list("ab")


@pytest.mark.parametrize(("no", "yes"), [("False", "True"), ("no", "yes"), ("f", "t")])
def test_a_category_may_be_a_boolean(database, no, yes):
    tree = grow({"x": [no, yes, no], "y": list("aba")})
    assert database(tree, [{"x": True}, {"x": False}], types(categorical="BOOLEAN")).classes == list("ba")


def test_nan_is_missing(database):
    tree = grow({"x": [1, 1, 2], "y": list("aab")})
    assert database(tree, [{"x": float("nan")}]).classes == ["a"]


@pytest.mark.parametrize("database", slow("sqlite", "postgresql", "duckdb"))
def test_a_large_tree_gives_the_same_answers(request, database):
    tree = large_tree()
    assert tree.leaves > 2000
    cells = probe_cells(tree)[:, ::20].copy()
    request.getfixturevalue(database)(tree, as_rows(tree, cells)).assert_equal(tree, cells)


def test_the_expressions_do_not_grow_with_the_tree():
    """They are what PostgreSQL's JIT compiler takes minutes over."""
    assert export(large_tree(), "sql").count(b"WHEN") < case.MAX_TESTS + 50


@pytest.mark.slow
@pytest.mark.parametrize("categories", [100, 40_000])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_sqlite_finds_each_branch_and_end_by_an_index(categories, task):
    rows = np.arange(categories)
    columns = {"x": [f"id {row}" for row in rows], "y": rows % 2}
    tree = grow(columns) if task == "classification" else grow_values(columns, rows % 2)
    query = export(tree, "sql").decode()
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE input (x)")
        plan = [step[-1] for step in connection.execute(f"EXPLAIN QUERY PLAN {query}")]
    searches = {step.split()[1]: step for step in plan if step.startswith("SEARCH")}
    assert "outcome=?" in searches["b"]
    assert "node=?" in searches["e"]
    assert "row=?" in searches["a"]


def test_sqlite_can_parse_the_query_of_a_deep_tree_inside_others():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE input AS SELECT 199 AS x")
        query = f"SELECT * FROM (SELECT * FROM ({export(chain(200), 'sql').decode()}))"
        assert connection.execute(query).fetchall() == [("b",)]


def test_a_small_tree_that_never_blends_is_one_case():
    tree = grow({"x": [1, 2, None], "y": list("abb")}, missing_values="best_side")
    assert export(tree, "sql", table='sales.a"b', keep=["x"]).decode().splitlines() == [
        "SELECT",
        '  t._keep0 AS "x",',
        "  CASE",
        """    WHEN t."x" <= 1 THEN 'a'""",
        """    WHEN (t."x" > 1 OR t."x" IS NULL) THEN 'b'""",
        "  END AS prediction",
        "FROM (",
        "  SELECT",
        '    t."x" AS _keep0,',
        '    CASE WHEN t."x" <= CAST(1.7976931348623157e+308 AS DOUBLE PRECISION)'
        ' THEN CAST(t."x" AS DOUBLE PRECISION) END AS "x"',
        '  FROM "sales"."a""b" AS t',
        ") AS t",
    ]
