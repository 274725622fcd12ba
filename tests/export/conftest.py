"""The other programs that run an export. Each takes a tree and rows, and gives their `Answers`."""

import json
import runpy
import shutil
import sqlite3
import subprocess
from contextlib import closing
from functools import lru_cache, partial

import jpmml_evaluator
import pandas as pd
import psycopg
import pypmml
import pytest
from duckdb import connect as connect_to_duckdb

from gaintree.export import export
from gaintree.learn import Learner
from gaintree.table import read_table
from tests.export.probes import Answers, Values

SQL_TYPES = {"categorical": "TEXT", "numeric": "DOUBLE PRECISION", "date": "TIMESTAMP"}


def select(connection, placeholder, tree, rows, types=SQL_TYPES):
    columns = ['"{}" {}'.format(each.name.replace('"', '""'), types[each.type]) for each in tree.inputs]
    connection.execute("DROP TABLE IF EXISTS input")
    connection.execute(f"CREATE TEMPORARY TABLE input ({', '.join(['position INTEGER', *columns])})")
    cells = [(position, *(row[each.name] for each in tree.inputs)) for position, row in enumerate(rows)]
    for batch in (cells[start : start + 100] for start in range(0, len(cells), 100)):
        values = ", ".join([f"({', '.join([placeholder] * (len(columns) + 1))})"] * len(batch))
        connection.execute(f"INSERT INTO input VALUES {values}", [cell for row in batch for cell in row])

    def run(*names, **options):
        cursor = connection.execute(export(tree, "sql", keep=["position"], **options).decode())
        assert [column[0] for column in cursor.description] == ["position", "prediction", *names]
        answers = cursor.fetchall()
        assert [answer[:1] for answer in answers] == connection.execute(
            "SELECT position FROM input"
        ).fetchall()
        answers.sort()
        return [answer[1] for answer in answers], [answer[2:] for answer in answers]

    if tree.estimates:
        values, bounds = run("lower", "upper", interval=True)
        assert run()[0] == pytest.approx(values, rel=1e-14)
        return Values([(value, *interval) for value, interval in zip(values, bounds, strict=True)])
    classes, _ = run()
    again, probabilities = run(*(f"probability_{name}" for name in tree.classes), probabilities=True)
    assert again == classes
    return Answers(classes, probabilities)


def pmml_answers(tree, records):
    def output(record, name):
        """An output that would have the name of a column starts with underscores."""
        return record[max((key for key in record if key.lstrip("_") == name), key=len)]

    if tree.estimates:
        names = [f"{role}_{tree.target}" for role in ("predicted", "lower", "upper")]
        return Values([[output(record, name) for name in names] for record in records])
    return Answers(
        [output(record, f"predicted_{tree.target}") for record in records],
        [[output(record, f"probability_{name}") for name in tree.classes] for record in records],
    )


@pytest.fixture(scope="session")
def public_trees(reference_data):
    trees = []
    for path in sorted(reference_data.glob("*.csv")):
        with path.open("rb") as body:
            table = read_table(body).table
        trees.append((Learner(table, "gain_ratio", {}).fit(), table))
    return trees


@pytest.fixture(scope="session")
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield partial(select, connection, "?")


@pytest.fixture(scope="session")
def postgresql_connection(postgres):
    with psycopg.connect(postgres.new_database(), autocommit=True) as connection:
        yield connection


@pytest.fixture(scope="session")
def postgresql(postgresql_connection):
    return partial(select, postgresql_connection, "%s")


@pytest.fixture(scope="session")
def duckdb():
    with connect_to_duckdb() as connection:
        yield partial(select, connection, "?")


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(tree, format):
        path = tmp_path_factory.mktemp("export") / f"tree.{format}"
        path.write_bytes(export(tree, format))
        return str(path)

    return save


@pytest.fixture(scope="session")
def python(saved):
    load = lru_cache(maxsize=16)(lambda tree: runpy.run_path(saved(tree, "python")))

    def score(tree, rows):
        module = load(tree)
        if tree.estimates:
            return Values([(module["predict"](row), *module["predict_interval"](row)) for row in rows])
        probabilities = [list(module["predict_proba"](row).values()) for row in rows]
        return Answers([module["predict"](row) for row in rows], probabilities)

    return score


@pytest.fixture
def graphviz():
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")

    def run(tree, *command):
        done = subprocess.run(command, input=export(tree, "dot"), capture_output=True, check=True)
        assert not done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def java():
    if not shutil.which("java"):
        pytest.skip("Java is not installed")


@pytest.fixture(scope="session")
def pmml4s(java, saved):
    def score(tree, rows):
        answers = json.loads(pypmml.Model.load(saved(tree, "pmml")).predict(json.dumps(rows)))
        return pmml_answers(tree, answers)

    yield score
    pypmml.Model.close()


@pytest.fixture(scope="session")
def jpmml(java, saved):
    backend = jpmml_evaluator.make_backend("py4j")

    def score(tree, rows):
        evaluator = jpmml_evaluator.make_evaluator(saved(tree, "pmml"), backend=backend)
        answers = evaluator.evaluateAll(pd.DataFrame(rows, dtype=object).assign(unused=0), parallelism=1)
        return pmml_answers(tree, answers.to_dict("records"))

    yield score
    backend.destroyGateway()
