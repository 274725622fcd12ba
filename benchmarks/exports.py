"""The page and each export of a tree of 50,000 nodes, over HTTP: python -m benchmarks.exports"""

import shutil
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl
from playwright.sync_api import Page, sync_playwright

from gaintree.export import FORMATS
from tests.support.service import Service

from .harness import median_seconds, print_table, seconds, serving

NODES = 50_000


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
    options = {"pruning": "none", "min_cases": 1, "threshold_penalty": False}
    run = service.build(dataset_id, criterion="information_gain", options=options, validation=None)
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


def main() -> None:
    with serving(workers=1) as service, sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium).new_page() if chromium else None
        if page:
            page.goto(service.url)  # the browser's own start is not the page's
        rows = (row for table in noisy_tables().items() for row in measure(service, page, *table))
        print_table(["Table", "Nodes", "What", "First (s)", "Later (s)", "MB"], rows)


if __name__ == "__main__":
    main()
