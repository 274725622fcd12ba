"""The comparison of an experiment's runs, or of any stored runs."""

from collections.abc import Sequence
from typing import Any

from flask import Response, jsonify, request
from marshmallow import Schema, fields, validate

from ..evaluate import METRICS, ROPE, SHEETS, compare, tabulate
from ..store.experiments import load_entries
from ..store.models import Experiment, Run
from ..store.queries import Conflict, NotFound, get
from ..table import write_csv
from .blueprint import Blueprint
from .comparison_schemas import ComparisonSchema
from .context import database
from .schemas import CommaList, Text, about
from .waiting import PREFER, wait_if_preferred

blueprint = Blueprint(
    "comparisons", "Which runs are better, which are equivalent, and whose trees are smaller."
)

CSV = "text/csv"


class ComparisonQuery(Schema):
    metric = fields.String(load_default="accuracy", validate=validate.OneOf(list(METRICS)))
    rope = fields.Float(
        load_default=ROPE,
        validate=validate.Range(
            0, 1, max_inclusive=False, error="Must be from 0 to below 1; one point is 0.01."
        ),
        metadata=about("The largest difference that counts as equivalent. One point is 0.01."),
    )
    format = fields.String(validate=validate.OneOf(["json", "csv"]), metadata=about("Overrides `Accept`."))
    table = fields.String(
        load_default="runs", validate=validate.OneOf(SHEETS), metadata=about("What a CSV has a row for.")
    )


class RunsComparisonQuery(ComparisonQuery):
    run = CommaList(Text(), required=True, validate=validate.Length(1, 1000), metadata=about("Run ids."))


def compare_experiment(experiment_id: str, metric: str = "accuracy", rope: float = ROPE) -> dict[str, Any]:
    with database.read() as session:
        get(session, Experiment, experiment_id)
        entries = load_entries(session, Run.experiment_id == experiment_id, metric)
    if not entries:
        raise Conflict("no_runs", "Every run of this experiment has been deleted. Start a new experiment.")
    return compare(entries, metric, rope)


def compare_runs(run_ids: Sequence[str], metric: str = "accuracy", rope: float = ROPE) -> dict[str, Any]:
    with database.read() as session:
        entries = {entry.id: entry for entry in load_entries(session, Run.id.in_(run_ids), metric)}
    for run_id in run_ids:
        if run_id not in entries:
            raise NotFound("run", run_id)
    return compare([entries[run_id] for run_id in dict.fromkeys(run_ids)], metric, rope)


@blueprint.get("/experiments/<experiment_id>/comparison")
@blueprint.query(ComparisonQuery)
@blueprint.headers(PREFER)
@blueprint.answers(200, ComparisonSchema)
@blueprint.answers(200, {"type": "string"}, content_type=CSV)
def get_experiment_comparison(query: dict[str, Any], experiment_id: str) -> Response:
    """Compare an experiment's runs

    Until all have ended, the answer is 409.
    """
    wait_if_preferred(Run.experiment_id == experiment_id)
    return _answer(compare_experiment(experiment_id, query["metric"], query["rope"]), query)


@blueprint.get("/comparison")
@blueprint.query(RunsComparisonQuery)
@blueprint.headers(PREFER)
@blueprint.answers(200, ComparisonSchema)
@blueprint.answers(200, {"type": "string"}, content_type=CSV)
def get_comparison(query: dict[str, Any]) -> Response:
    """Compare any stored runs

    Runs on one dataset must have been validated on the same folds.
    """
    wait_if_preferred(Run.id.in_(query["run"]))
    return _answer(compare_runs(query["run"], query["metric"], query["rope"]), query)


def _answer(comparison: dict[str, Any], query: dict[str, Any]) -> Response:
    accepted = "csv" if request.accept_mimetypes.best_match(["application/json", CSV]) == CSV else "json"
    if query.get("format", accepted) == "csv":
        response = Response(write_csv(tabulate(comparison, query["table"])), mimetype=CSV)
    else:
        response = jsonify(comparison)
    response.vary.add("Accept")
    return response
