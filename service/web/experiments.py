"""Experiments, and comparisons."""

from flask import request

from .. import learn
from ..api.comparisons import ComparisonQuery, RunsComparisonQuery, compare_experiment, compare_runs
from ..api.datasets import find_datasets
from ..api.experiments import MAIN_CRITERIA, find_experiments, read_experiment
from ..api.paging import NamedPageQuery
from ..api.parsing import read_query
from ..errors import Refusal
from ..store.models import ACTIVE
from .site import MAX_ROWS, blueprint, page

_SHOWN = ("metric", "rope")


@blueprint.get("/experiments")
def experiments() -> str:
    return page(
        "experiments.html",
        listing=find_experiments(**read_query(NamedPageQuery())),
        datasets=[each for each in find_datasets(limit=MAX_ROWS)["items"] if not each["rows_erased"]],
        criteria=[*learn.criteria(), learn.AUTO],
        usual=MAIN_CRITERIA,
    )


@blueprint.get("/experiments/<experiment_id>")
def experiment(experiment_id: str) -> str:
    query, experiment = read_query(ComparisonQuery(only=_SHOWN)), read_experiment(experiment_id)
    try:
        comparison = None if experiment["status"] in ACTIVE else compare_experiment(experiment_id, **query)
    except Refusal as refusal:
        return page("comparison.html", experiment=experiment, refusal=str(refusal))
    source = f"/v1/experiments/{experiment_id}/comparison"
    return page("comparison.html", experiment=experiment, comparison=comparison, source=source)


@blueprint.get("/comparison")
def comparison() -> str:
    if not request.args:
        raise Refusal("nothing_to_compare", "Tick the runs to compare in the list of runs.", option="run")
    query = read_query(RunsComparisonQuery(only=("run", *_SHOWN)))
    return page(
        "comparison.html", comparison=compare_runs(query.pop("run"), **query), source="/v1/comparison"
    )
