"""Experiments, and comparisons."""

from flask import request

from .. import learn
from ..api.http.context import backend
from ..api.http.responses import listing
from ..api.schemas.common import NamedPageQuery
from ..api.schemas.comparisons import ComparisonQuery, RunsComparisonQuery
from ..errors import Refusal
from ..store.models import ACTIVE
from ..usecases import comparisons, datasets, experiments
from .site import MAX_ROWS, blueprint, page, read_query

_SHOWN = ("metric", "rope")


@blueprint.get("/experiments")
def list_experiments() -> str:
    return page(
        "experiments.html",
        listing=listing(experiments.search(backend, **read_query(NamedPageQuery()))),
        datasets=[each for each in datasets.search(backend, limit=MAX_ROWS).items if not each["rows_erased"]],
        criteria=[*learn.criteria(), learn.AUTO],
        usual=experiments.MAIN_CRITERIA,
    )


@blueprint.get("/experiments/<experiment_id>")
def experiment(experiment_id: str) -> str:
    query, experiment = read_query(ComparisonQuery(only=_SHOWN)), experiments.read(backend, experiment_id)
    is_active = experiment["status"] in ACTIVE
    try:
        comparison = None if is_active else comparisons.of_experiment(backend, experiment_id, **query)
    except Refusal as refusal:
        return page("comparison.html", experiment=experiment, refusal=str(refusal))
    source = f"/v1/experiments/{experiment_id}/comparison"
    return page("comparison.html", experiment=experiment, comparison=comparison, source=source)


@blueprint.get("/comparison")
def comparison() -> str:
    if not request.args:
        raise Refusal("nothing_to_compare", "Tick the runs to compare in the list of runs.", option="run")
    query = read_query(RunsComparisonQuery(only=("run", *_SHOWN)))
    comparison = comparisons.of_runs(backend, query["run"], query["metric"], query["rope"])
    return page("comparison.html", comparison=comparison, source="/v1/comparison")
