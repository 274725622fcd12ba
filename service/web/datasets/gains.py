"""A gain table in the order of its page, and as a spreadsheet."""

from collections.abc import Iterator
from typing import Any

from ...table import write_csv
from ...usecases.backend import Document
from ..wording import branch_test

_OF_ATTRIBUTES = {
    "classification": ("conditional_entropy", "informative_value", "split_information"),
    "regression": ("conditional_variance", "explained_share", "split_information"),
}
_OF_BRANCHES = {
    "classification": ("share", "entropy", "informative_value", "weighted_entropy"),
    "regression": ("share", "mean", "deviation", "weighted_variance"),
}
_OF_TABLE = {
    "classification": ("entropy", "informative_value"),
    "regression": ("mean", "variance", "deviation"),
}
_IN_TARGET_UNITS = ("mean", "deviation", "conditional_variance", "weighted_variance")
_LARGE_DEVIATION = 1000
"""For a target such as a house's price, decimals only hide the size of those figures and of the scores."""


def best_first(gains: Document) -> Document:
    """The winners and then the highest gains, with their heaviest values first, and the figures to show."""
    winners = {name for names in gains["best"].values() for name in names}
    first_criterion = next(iter(gains["best"]))

    def merit(attribute: Document) -> tuple[bool, float]:
        return attribute["name"] in winners, attribute["scores"][first_criterion]

    return gains | {
        "attributes": [
            _heaviest_first(each) for each in sorted(gains["attributes"], key=merit, reverse=True)
        ],
        "figures": _OF_ATTRIBUTES[gains["task"]],
        "branch_figures": _OF_BRANCHES[gains["task"]],
        "large_figures": _IN_TARGET_UNITS if gains.get("deviation", 0) > _LARGE_DEVIATION else (),
    }


def _heaviest_first(attribute: Document) -> Document:
    branches = [each | {"rows": each.get("weight") or sum(each["counts"])} for each in attribute["branches"]]
    if attribute["type"] == "categorical":
        branches.sort(key=lambda branch: -branch["rows"])
    return attribute | {"branches": branches}


def as_csv(gains: Document, precision: int) -> bytes:
    """A row for each value of each attribute. The attribute's figures and the table's are repeated."""
    rows = list(_rows(best_first(gains))) or [_of_table(gains)]

    def rounded(value: Any) -> Any:
        return round(value, precision) if isinstance(value, float) else value

    names = dict.fromkeys(name for row in rows for name in row)
    return write_csv({name: [rounded(row.get(name)) for row in rows] for name in names})


def _rows(gains: Document) -> Iterator[Document]:
    of_table = _of_table(gains)
    for attribute in gains["attributes"]:
        name, omitted = attribute["name"], attribute["omitted_branches"]
        own = {
            "attribute": name,
            **attribute["scores"],
            "best_by": " ".join(criterion for criterion, best in gains["best"].items() if name in best),
            **{figure: attribute[figure] for figure in (*gains["figures"], "missing_share")},
        }
        for branch in attribute["branches"]:
            figures = {f"branch_{figure}": branch[figure] for figure in ("rows", *gains["branch_figures"])}
            yield (
                own | {"branch": branch_test(branch)} | figures | _counts("branch", branch, gains) | of_table
            )
        if omitted or not attribute["branches"]:
            yield (
                own | {"branch": f"({omitted:,} rarer values are not listed)" if omitted else None} | of_table
            )


def _of_table(gains: Document) -> Document:
    figures = {f"table_{figure}": gains[figure] for figure in ("rows", *_OF_TABLE[gains["task"]])}
    return figures | _counts("table", gains, gains)


def _counts(prefix: str, part: Document, gains: Document) -> Document:
    counts = zip(gains.get("classes", ()), part.get("counts", ()), strict=True)
    return {f"{prefix}_count_{label}": count for label, count in counts}
