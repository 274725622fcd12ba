"""The calculator, the list of datasets, and a dataset's gain table."""

from importlib.resources import files
from typing import Any

from flask import Response
from marshmallow import Schema, fields, validate

from .. import learn
from ..api.http.context import backend
from ..api.http.responses import listing
from ..api.schemas.analysis import PrecisionQuery
from ..api.schemas.datasets import DatasetsQuery
from ..table import write_csv
from ..usecases import analysis, datasets
from .site import blueprint, page, read_query
from .wording import BRANCH_FIGURES, FIGURES, branch_test

EXAMPLES = {
    "tennis": "Quinlan's 14 days: does the weather allow a game?",
    "tennis-ru": "The same days in Russian, with words for the numbers.",
    "restaurants": "A name that differs in every row fools information gain.",
    "signals": "Three yes-or-no signals, and the entropy that each leaves.",
}
DEFAULT_PRECISION = 3


class ExampleQuery(Schema):
    example = fields.String(load_default=None, validate=validate.OneOf(list(EXAMPLES)))


def read_precision() -> int:
    return read_query(PrecisionQuery()).get("precision", DEFAULT_PRECISION)


@blueprint.get("/")
def calculator() -> str:
    example = read_query(ExampleQuery())["example"]
    text = files("gaintree.examples").joinpath(f"{example}.csv").read_text("utf-8") if example else ""
    return page("calculator.html", examples=EXAMPLES, example=example, text=text, precision=DEFAULT_PRECISION)


@blueprint.get("/datasets")
def list_datasets() -> str:
    return page("datasets.html", listing=listing(datasets.search(backend, **read_query(DatasetsQuery()))))


@blueprint.get("/datasets/<dataset_id>")
def dataset(dataset_id: str) -> str:
    precision, dataset = read_precision(), datasets.read(backend, dataset_id)
    gains = None if dataset["rows_erased"] else analysis.dataset_gains(backend, dataset_id)
    criteria = [*learn.criteria(dataset["task"]), learn.AUTO]
    return page("dataset.html", dataset=dataset, gains=gains, precision=precision, criteria=criteria)


@blueprint.get("/datasets/<dataset_id>/gains.csv")
def gains_as_csv(dataset_id: str) -> Response:
    """A row for each branch of each attribute, with the attribute's figures repeated."""
    precision, gains = read_precision(), analysis.dataset_gains(backend, dataset_id)
    rows = [(each, branch) for each in gains["attributes"] for branch in each["branches"] or [{}]]

    def rounded(figures: Any) -> list[float | None]:
        return [None if figure is None else round(float(figure), precision) for figure in figures]

    columns = {
        "attribute": [each["name"] for each, _ in rows],
        **{key: rounded(each[key] for each, _ in rows) for key in FIGURES[gains["task"]]},
        **{key: rounded(each["scores"][key] for each, _ in rows) for key in gains["best"]},
        "best_by": [
            " ".join(k for k, best in gains["best"].items() if each["name"] in best) for each, _ in rows
        ],
        "branch": [branch_test(branch) if branch else None for _, branch in rows],
        **{
            f"branch_{key}": rounded(branch.get(key) for _, branch in rows)
            for key in BRANCH_FIGURES[gains["task"]]
        },
    }
    headers = {"Content-Disposition": 'attachment; filename="gains.csv"'}
    return Response(write_csv(columns), mimetype="text/csv", headers=headers)
