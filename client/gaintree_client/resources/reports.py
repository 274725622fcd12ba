"""Answers that people read. Each prints as a table and a summary, in a terminal or a notebook."""

from ..connection import Document
from ..display import Block, Table, as_html, as_text, show, show_interval
from .base import Answer

_BEST_NOTE = "* marks each criterion's choice. One that ends in _ratio skips gains below the average."


class Report:
    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


class Comparison(Report, Answer):
    """Which runs are better, which are equivalent, and which to use."""

    metric: str
    summary: str
    runs: list[Document]
    pairs: list[Document]
    datasets: list[Document]
    ranks: Document | None

    def _blocks(self) -> list[Block]:
        recommended = {dataset["recommended"] for dataset in self.datasets}
        header = ["dataset", "run", self.metric, "95% interval", "baseline", "leaves", "tree", ""]
        rows = [
            [
                run["dataset"] or run["dataset_id"],
                run["label"],
                run["mean"],
                show_interval(run["interval"]),
                run["baseline"],
                round(run["leaves"], 1),
                run["tree_id"],
                "recommended" if run["id"] in recommended else "",
            ]
            for run in self.runs
        ]
        first = 0 if len(self.datasets) > 1 else 1
        blocks: list[Block] = [Table(header[first:], [row[first:] for row in rows])]
        if self.ranks:
            ranks = [[each["label"], each["mean_rank"], each["mean"]] for each in self.ranks["methods"]]
            blocks.append(Table(["method", "mean rank", f"mean {self.metric}"], ranks))
        left_out = [f"{run['label']} was left out: {run['reason']}" for run in self["left_out"]]
        return [*blocks, *left_out, self.summary]


class GainTable(Report, Answer):
    """Each attribute's score under each criterion, and at a node why it won or lost."""

    attributes: list[Document]
    best: dict[str, list[str]]

    def _blocks(self) -> list[Block]:
        criteria = list(self.best)
        header = ["attribute", "split", *criteria]
        rows = [
            [each["name"], _split_of(each), *(_score(each, name, self.best[name]) for name in criteria)]
            for each in self.attributes
        ]
        if "node" not in self:
            return [Table(header, rows), _BEST_NOTE]
        outcomes = [attribute.get("decision", {}).get("outcome") for attribute in self.attributes]
        rows = [[*row, outcome] for row, outcome in zip(rows, outcomes, strict=True)]
        return [Table([*header, "outcome"], rows), self["summary"]]


def _split_of(attribute: Document) -> str:
    branches = attribute["branches"]
    if branches and "value" in branches[0]:
        return f"{branches[0]['op']} {str(branches[0]['value']).removesuffix('.0')}"
    count = len(branches) + attribute["omitted_branches"]
    return f"{count:,} branches" if count > 1 else "none"


def _score(attribute: Document, criterion: str, best: list[str]) -> str:
    return show(attribute["scores"].get(criterion)) + (" *" if attribute["name"] in best else "")


class Drift(Report, Answer):
    """Which of the attributes that a tree tests have moved from training, and how its predictions have."""

    drifted: list[str]
    attributes: list[Document]
    predictions: Document
    summary: str

    def _blocks(self) -> list[Block]:
        shares = ["missing", "unseen", "out_of_range"]
        rows = [
            [each["name"], each["drifted"], each["distance"], *(_percent(each[name]) for name in shares)]
            for each in self.attributes
        ]
        return [Table(["attribute", "drifted", "distance", *shares], rows), self.summary]


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
