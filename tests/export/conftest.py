"""The other programs that run an export. Each takes a tree and rows, and gives a class for each row."""

import json
import runpy
import shutil
import sqlite3
from contextlib import closing

import jpmml_evaluator
import pandas as pd
import psycopg
import pypmml
import pytest

from gaintree.export import export
from gaintree.learn import Learner
from gaintree.table import read_table

SQL_TYPES = {"categorical": "TEXT", "numeric": "DOUBLE PRECISION", "date": "TIMESTAMP"}


def select(connection, placeholder, tree, rows):
    columns = ['"{}" {}'.format(each.name.replace('"', '""'), SQL_TYPES[each.type]) for each in tree.inputs]
    cursor = connection.cursor()
    cursor.execute(f"CREATE TEMPORARY TABLE input ({', '.join(['position INTEGER', *columns])})")
    cursor.executemany(
        f"INSERT INTO input VALUES ({', '.join([placeholder] * (len(columns) + 1))})",
        [(position, *row.values()) for position, row in enumerate(rows)],
    )
    answers = cursor.execute(export(tree, "sql", keep=["position"]).decode()).fetchall()
    assert [column[0] for column in cursor.description] == ["position", "prediction"]
    cursor.execute("DROP TABLE input")
    return [prediction for _, prediction in sorted(answers)]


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
        yield lambda tree, rows: select(connection, "?", tree, rows)


@pytest.fixture(scope="session")
def postgresql(postgres):
    with psycopg.connect(postgres.new_database(), autocommit=True, options="-c jit=off") as connection:
        yield lambda tree, rows: select(connection, "%s", tree, rows)


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(tree, format):
        path = tmp_path_factory.mktemp("export") / f"tree.{format}"
        path.write_bytes(export(tree, format))
        return str(path)

    return save


@pytest.fixture(scope="session")
def python(saved):
    return lambda tree, rows: list(map(runpy.run_path(saved(tree, "python"))["predict"], rows))


@pytest.fixture(scope="session")
def java():
    if not shutil.which("java"):
        pytest.skip("Java is not installed")


@pytest.fixture(scope="session")
def pmml4s(java, saved):
    def score(tree, rows):
        answers = json.loads(pypmml.Model.load(saved(tree, "pmml")).predict(json.dumps(rows)))
        return [answer[f"predicted_{tree.target}"] for answer in answers]

    yield score
    pypmml.Model.close()


@pytest.fixture(scope="session")
def jpmml(java, saved):
    backend = jpmml_evaluator.make_backend("py4j")

    def score(tree, rows):
        evaluator = jpmml_evaluator.make_evaluator(saved(tree, "pmml"), backend=backend)
        answers = evaluator.evaluateAll(pd.DataFrame(rows, dtype=object).assign(unused=0), parallelism=1)
        return list(answers[f"predicted_{tree.target}"])

    yield score
    backend.destroyGateway()
