"""The page and each export of a tree of 50,000 nodes, over HTTP, then the SQL export in three databases.

python -m benchmarks.speed.exports
"""

import shutil
import sqlite3
from collections.abc import Iterator
from functools import partial
from typing import Any

import duckdb
import numpy as np
import polars as pl
import psycopg
from playwright.sync_api import Page, sync_playwright

from gaintree.export import FORMATS, export
from gaintree.learn import Learner
from tests.support.service import Service
from tests.support.tables import make_table

from ..harness import DATABASES, median_seconds, new_database, print_table, seconds, serving

NODES = 50_000
UNPRUNED = {"pruning": "none", "min_cases": 1, "threshold_penalty": False}


def noisy_tables(rows: int = 120_000) -> dict[str, pl.DataFrame]:
    """Noise in the class gives each an unpruned tree of just over `NODES` nodes."""
    rng = np.random.default_rng(6)
    numbers = rng.normal(size=(rows, 12)).round(5)
    classes = np.digitize(numbers[:, :6].sum(axis=1) + rng.normal(0, 2, rows), [-1, 1])
    numeric = pl.DataFrame(numbers).with_columns(y=classes)
    levels = {name: pl.format("level {}", pl.col(name).floor()) for name in numeric.columns[:-1:2]}
    return {"numeric": numeric, "mixed": numeric.with_columns(**levels).head(82_000)}


def new_tree(service: Service, dataset_id: str) -> tuple[str, int]:
    """The path and size of a tree that no web process has read yet."""
    run = service.build(dataset_id, criterion="information_gain", options=UNPRUNED, validation=None)
    nodes = service.get("/v1/trees", run_id=run["id"])["items"][0]["summary"]["nodes"]
    assert nodes >= NODES, nodes
    return f"/trees/{run['tree_id']}", nodes


def measure(service: Service, page: Page | None, name: str, table: pl.DataFrame) -> Iterator[list[object]]:
    dataset_id = service.upload(table.write_csv())
    if page:
        path, nodes = new_tree(service, dataset_id)
        load = partial(page.goto, service.url + path)
        yield [name, nodes, "page in Chromium", seconds(load), median_seconds(load), ""]
    for format in FORMATS:
        path, nodes = new_tree(service, dataset_id)
        fetch = partial(service.client.get, f"/v1{path}/export?format={format}")
        first, later, answer = seconds(fetch), median_seconds(fetch), fetch()
        size = len(answer.content) / 1e6 if answer.is_success else answer.json()["code"]
        yield [name, nodes, format, first, later, size]


def measure_sql(table: pl.DataFrame, rows: int = 20_000) -> Iterator[list[object]]:
    """One cell in fifty is missing in the rows that the query answers."""
    rng = np.random.default_rng(7)
    inputs = table.drop("y").head(rows)
    inputs = inputs.select(column.set(pl.Series(rng.random(rows) < 0.02), None) for column in inputs)
    types = (
        f"{column.name} {'TEXT' if column.dtype == pl.String else 'DOUBLE PRECISION'}" for column in inputs
    )
    create = f"CREATE TABLE input ({', '.join(types)})"
    with new_database("postgresql") as url, psycopg.connect(url, autocommit=True) as postgresql:
        sqlite, duck = sqlite3.connect(":memory:"), duckdb.connect()
        for database in (sqlite, postgresql, duck):
            database.execute(create)
        sqlite.executemany(f"INSERT INTO input VALUES ({', '.join('?' * inputs.width)})", inputs.rows())
        with postgresql.cursor().copy("COPY input FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write(inputs.write_csv())
        duck.from_arrow(inputs.to_arrow()).insert_into("input")
        for leaves in (25, 1500, 8000):
            tree = Learner(make_table(table), "information_gain", {**UNPRUNED, "max_leaves": leaves}).fit()
            query = export(tree, "sql").decode()
            runs = (partial(fetch_all, database, query) for database in (sqlite, postgresql, duck))
            yield [tree.leaves, rows, *map(median_seconds, runs)]


def fetch_all(database: Any, query: str) -> None:
    database.execute(query).fetchall()


def main() -> None:
    with serving(workers=1) as service, sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium).new_page() if chromium else None
        if page:
            page.goto(service.url)  # the browser's own start is not the page's
        rows = (row for table in noisy_tables().items() for row in measure(service, page, *table))
        print_table(["Table", "Nodes", "What", "First (s)", "Later (s)", "MB"], rows)
    if "postgresql" in DATABASES:
        heading = ["Leaves", "Rows", "SQLite (s)", "PostgreSQL (s)", "DuckDB (s)"]
        print_table(heading, measure_sql(noisy_tables()["mixed"]))


if __name__ == "__main__":
    main()
