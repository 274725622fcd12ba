"""The page and each export of a tree of 50,000 nodes, over HTTP: python -m benchmarks.exports"""

import shutil
from collections.abc import Iterator

import numpy as np
import polars as pl
from playwright.sync_api import Page, sync_playwright

from gaintree.export import FORMATS
from tests.support.service import Service

from .harness import median_seconds, print_table, seconds, serving

NODES = 50_000


def noisy_tables(rows: int = 150_000) -> dict[str, pl.DataFrame]:
    """Noise in the class makes an unpruned tree large."""
    rng = np.random.default_rng(6)
    numbers = rng.normal(size=(rows, 12)).round(5)
    classes = np.digitize(numbers[:, :6].sum(axis=1) + rng.normal(0, 2, rows), [-1, 1])
    numeric = pl.DataFrame(numbers).with_columns(y=classes)
    levels = {name: pl.format("level {}", pl.col(name).floor()) for name in numeric.columns[:-1:2]}
    return {"numeric": numeric, "mixed": numeric.with_columns(**levels)}


def measure(service: Service, page: Page | None, name: str, table: pl.DataFrame) -> Iterator[list[object]]:
    options = {"pruning": "none", "min_cases": 1, "threshold_penalty": False}
    dataset_id = service.upload(table.write_csv())
    run = service.build(dataset_id, criterion="information_gain", options=options, validation=None)
    path = f"/trees/{run['tree_id']}"
    nodes = service.get("/v1/trees", run_id=run["id"])["items"][0]["summary"]["nodes"]
    assert nodes >= NODES, nodes
    if page:
        first = seconds(lambda: page.goto(service.url + path))
        yield [
            name,
            nodes,
            "page in Chromium",
            first,
            median_seconds(lambda: page.goto(service.url + path)),
            "",
        ]
    for format in FORMATS:

        def fetch(url: str = f"/v1{path}/export?format={format}") -> object:
            answer = service.client.get(url)
            return len(answer.content) / 1e6 if answer.is_success else "refused"

        yield [name, nodes, format, seconds(fetch), median_seconds(fetch), fetch()]


def main() -> None:
    with serving(workers=1) as service, sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium).new_page() if chromium else None
        if page:
            page.goto(service.url)  # the browser's own start is not the page's
        rows = (row for table in noisy_tables().items() for row in measure(service, page, *table))
        print_table(["Table", "Nodes", "What", "First (s)", "Median (s)", "MB"], rows)


if __name__ == "__main__":
    main()
