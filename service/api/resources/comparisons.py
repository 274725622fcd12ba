"""The comparison of an experiment's runs, or of any stored runs."""

from typing import Any

from flask import Response, jsonify

from ...evaluate import tabulate
from ...table import write_csv
from ...usecases.jobs import comparisons, experiments, runs
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.headers import MEDIA_TYPES, accepted_format, preferred_wait
from ..schemas.common import WaitHeaders
from ..schemas.results.comparisons import ComparisonQuery, ComparisonSchema, RunsComparisonQuery

blueprint = Blueprint(
    "comparisons", "Which runs are better, which are equivalent, and whose trees are smaller."
)


@blueprint.get("/experiments/<experiment_id>/comparison")
@blueprint.arguments(ComparisonQuery, location="query")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, ComparisonSchema)
@blueprint.response(200, {"type": "string"}, content_type=MEDIA_TYPES["csv"])
def get_experiment_comparison(query: dict[str, Any], headers: dict[str, str], experiment_id: str) -> Response:
    """Compare an experiment's runs

    Until all have ended, the answer is 409.
    """
    with preferred_wait(headers) as seconds:
        experiments.wait(backend, experiment_id, seconds)
    return _answer(comparisons.of_experiment(backend, experiment_id, query["metric"], query["rope"]), query)


@blueprint.get("/comparison")
@blueprint.arguments(RunsComparisonQuery, location="query")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, ComparisonSchema)
@blueprint.response(200, {"type": "string"}, content_type=MEDIA_TYPES["csv"])
def get_comparison(query: dict[str, Any], headers: dict[str, str]) -> Response:
    """Compare any stored runs

    Runs on one dataset must have been validated on the same folds.
    """
    with preferred_wait(headers) as seconds:
        runs.wait(backend, query["run"], seconds)
    return _answer(comparisons.of_runs(backend, query["run"], query["metric"], query["rope"]), query)


def _answer(comparison: dict[str, Any], query: dict[str, Any]) -> Response:
    if query.get("format", accepted_format("csv")) == "csv":
        response = Response(write_csv(tabulate(comparison, query["table"])), mimetype=MEDIA_TYPES["csv"])
    else:
        response = jsonify(comparison)
    response.vary.add("Accept")
    return response
