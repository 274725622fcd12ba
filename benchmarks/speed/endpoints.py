"""Milliseconds for every endpoint and page, on a small and a large table.

Usage: python -m benchmarks.speed.endpoints [ROWS]
"""

import io
import statistics
import sys
import time
from typing import Any

import httpx

from gaintree.export import FORMATS
from tests.support.service import Service
from tests.support.tables import TENNIS, noisy_csv

from ..harness import DATABASES, print_table, serving

WAIT = {"Prefer": "wait=3600"}
CSV = {"Accept": "text/csv"}


def tour(service: Service, table: bytes, taken: dict[str, list[float]]) -> None:
    """Calls each endpoint once, on a dataset and trees that no cache has seen."""

    def call(label: str, path: str, method: str = "GET", root: str = "/v1", **request: Any) -> httpx.Response:
        started = time.perf_counter()
        answer = service.client.request(method, root + path, **request)
        taken.setdefault(label, []).append(1000 * (time.perf_counter() - started))
        assert answer.is_success, answer.text
        return answer

    dataset_id = call("Upload", "/datasets", "POST", content=io.BytesIO(table)).json()["id"]
    dataset = f"/datasets/{dataset_id}"
    call("Dataset", dataset)
    call("Rename", dataset, "PATCH", json={"name": "timed"})
    row = call("Rows, a page", f"{dataset}/rows").json()["items"][0]
    for format in ("csv", "parquet"):
        call(f"Rows, {format}", f"{dataset}/rows?format={format}")
    call("Gain table", f"{dataset}/gains")
    call("Bias probe", f"{dataset}/bias")

    body = {"dataset_id": dataset_id}
    call("Run, auto, 10 folds", "/runs", "POST", json=body, headers=WAIT)
    alone = {**body, "criterion": "gain_ratio", "validation": None}
    run = call("Run, C4.5 alone", "/runs", "POST", json=alone, headers=WAIT).json()
    other = call(
        "Run, gini, 10 folds", "/runs", "POST", json={**body, "criterion": "gini"}, headers=WAIT
    ).json()
    call("Run, fetched", f"/runs/{other['id']}")
    body = {"dataset_ids": [dataset_id], "validation": {"folds": 3}}
    experiment = call(
        "Experiment, 3 criteria × 3 folds", "/experiments", "POST", json=body, headers=WAIT
    ).json()
    call("Comparison", f"/experiments/{experiment['id']}/comparison")

    tree = f"/trees/{run['tree_id']}"
    document = call("Tree, first fetch", tree).content
    call("Tree, again", tree)
    call("Tree, max_depth=3", f"{tree}?max_depth=3")
    call("Alias", "/aliases/timed", "PUT", json={"tree_id": run["tree_id"]})
    call("Node's gain table", f"{tree}/nodes/1/gains")
    call("Diff", f"{tree}/diff/{other['tree_id']}")
    call("Prediction, one row", f"{tree}/predictions", "POST", json={"rows": [row]})
    call("Prediction, explained", f"{tree}/predictions?explain=true", "POST", json={"rows": [row]})
    call(
        "Predictions, all rows as CSV", f"{tree}/predictions", "POST", content=io.BytesIO(table), headers=CSV
    )
    call("Predictions, all rows as JSON", f"{tree}/predictions", "POST", content=io.BytesIO(table))
    for format in FORMATS:
        trim = "&max_depth=6" if format in ("svg", "dot", "nested") else ""
        call(f"Export, {format}{trim.replace('&', ', ')}", f"{tree}/export?format={format}{trim}")

    one_in_100 = b"".join(table.splitlines(keepends=True)[::100]) if len(table) > 10_000 else table
    call("Version, 1% more rows", f"{dataset}/versions", "POST", content=io.BytesIO(one_in_100))
    body = {"tree_ids": [run["tree_id"], other["tree_id"]], "dataset_id": dataset_id}
    evaluation = call("Evaluation of two trees", "/evaluations", "POST", json=body, headers=WAIT).json()
    call("Evaluation's curves", f"/evaluations/{evaluation['id']}/curves")
    call("Drift of all rows", f"{tree}/drift", "POST", content=io.BytesIO(table))
    call("Import", "/trees", "POST", content=document, headers={"Content-Type": "application/json"})
    call("Alias", "/aliases/timed", "PUT", json={"tree_id": other["tree_id"]})
    call("Alias's history", "/aliases/timed/history")
    call("Rollback", "/aliases/timed/rollback", "POST")

    pages = {
        "dataset": dataset,
        "build form": f"{dataset}/build",
        "tree": f"/trees/{other['tree_id']}",
        "node": f"{tree}/nodes/2",
        "prediction form": f"{tree}/predict",
        "experiment": f"/experiments/{experiment['id']}",
        "evaluation": f"/evaluations/{evaluation['id']}",
        "alias": "/aliases/timed",
        "list of trees": "/trees",
    }
    for name, path in pages.items():
        call(f"Page: {name}", path, root="")

    for kind in ("criteria", "datasets", "runs", "trees", "experiments", "evaluations", "aliases"):
        call(f"List of {kind}", f"/{kind}")
    call("Delete a run", f"/runs/{other['id']}", "DELETE")
    call("Delete an experiment", f"/experiments/{experiment['id']}?cascade=true", "DELETE")
    call("Erase rows", f"{dataset}/rows", "DELETE")
    call("Delete a dataset", f"{dataset}?cascade=true", "DELETE")


def medians(service: Service, table: bytes, times: int) -> dict[str, float]:
    taken: dict[str, list[float]] = {}
    for _ in range(times):
        tour(service, table, taken)
    return {label: statistics.median(each) for label, each in taken.items()}


def main(rows: int = 1_000_000) -> None:
    large, columns = noisy_csv(rows, columns=20, seed=3), {}
    for database in DATABASES:
        with serving(database) as service:
            columns[f"{database}, 14 rows"] = medians(service, TENNIS, times=9)
            columns[f"{database}, {rows:,} × 20"] = medians(service, large, times=1)
    labels = next(iter(columns.values()))
    print_table(["ms", *columns], ([label, *(each[label] for each in columns.values())] for label in labels))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
