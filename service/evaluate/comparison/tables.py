"""A comparison as flat tables, for spreadsheets."""

from collections.abc import Iterator, Mapping
from typing import Any

Row = Mapping[str, Any]

_COLUMNS = {
    "runs": "dataset_id dataset id name criterion label status metric mean low high baseline leaves depth "
    "folds recommended reason beats_baseline",
    "pairs": "dataset_id dataset a a_label b b_label metric difference low high p_value p_adjusted "
    "a_better equivalent b_better verdict same_trees",
    "ranks": "label criterion metric mean_rank mean leaves datasets critical_difference statistic p_value "
    "recommended",
}
SHEETS = list(_COLUMNS)


def tabulate(comparison: Row, sheet: str) -> dict[str, list[Any]]:
    """The cells of each column."""
    rows = list({"runs": _runs, "pairs": _pairs, "ranks": _ranks}[sheet](comparison))
    columns = {name: [row.get(name) for row in rows] for name in _COLUMNS[sheet].split()}
    return columns | {"metric": [comparison["metric"]] * len(rows)}


def _runs(comparison: Row) -> Iterator[Row]:
    recommended = {dataset["recommended"] for dataset in comparison["datasets"]}
    for run in comparison["runs"]:
        yield {**run, **_ends(run), "status": "succeeded", "recommended": run["id"] in recommended}
    yield from comparison["left_out"]


def _pairs(comparison: Row) -> Iterator[Row]:
    runs = {run["id"]: run for run in comparison["runs"]}
    for pair in comparison["pairs"]:
        a, b = runs[pair["a"]], runs[pair["b"]]
        names = {"dataset": a["dataset"], "a_label": a["label"], "b_label": b["label"]}
        yield {**pair, **names, **_ends(pair), **(pair["probabilities"] or {})}


def _ranks(comparison: Row) -> Iterator[Row]:
    if ranks := comparison["ranks"]:
        for method in ranks["methods"]:
            yield {
                **ranks,
                **ranks["friedman"],
                **method,
                "recommended": method["label"] == ranks["recommended"],
            }


def _ends(row: Row) -> Row:
    low, high = row["interval"] or (None, None)
    return {"low": low, "high": high}
