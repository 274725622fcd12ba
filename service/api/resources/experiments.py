"""Experiments: named sets of runs on shared folds."""

from typing import Any

from flask import Response, jsonify

from ...usecases.jobs import experiments
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.headers import preferred_wait, request_key
from ..http.responses import LOCATION, created, listing
from ..schemas.common import CascadeQuery, JobHeaders, LabelsSchema, NamedPageQuery, WaitHeaders, page_of
from ..schemas.experiments import ExperimentEntrySchema, ExperimentSchema, NewExperimentSchema

blueprint = Blueprint("experiments", "An experiment is a named set of runs on shared folds.")


@blueprint.post("/experiments")
@blueprint.arguments(NewExperimentSchema)
@blueprint.arguments(JobHeaders, location="headers")
@blueprint.response(201, ExperimentSchema, description="The experiment has ended", headers=LOCATION)
@blueprint.response(
    202, ExperimentSchema, description="The experiment is queued or running", headers=LOCATION
)
def create_experiment(body: dict[str, Any], headers: dict[str, str]) -> Response:
    """Start an experiment"""
    experiment_id = experiments.start(backend, body, request_key(headers))
    with preferred_wait(headers) as seconds:
        experiments.wait(backend, experiment_id, seconds)
    return created(experiments.read(backend, experiment_id))


@blueprint.get("/experiments")
@blueprint.arguments(NamedPageQuery, location="query")
@blueprint.response(200, page_of(ExperimentEntrySchema))
def list_experiments(query: dict[str, Any]) -> Response:
    """List experiments"""
    return jsonify(listing(experiments.search(backend, **query)))


@blueprint.get("/experiments/<experiment_id>")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, ExperimentSchema)
def get_experiment(headers: dict[str, str], experiment_id: str) -> Response:
    """Get an experiment"""
    with preferred_wait(headers) as seconds:
        experiments.wait(backend, experiment_id, seconds)
    return jsonify(experiments.read(backend, experiment_id))


@blueprint.patch("/experiments/<experiment_id>")
@blueprint.arguments(LabelsSchema)
@blueprint.response(200, ExperimentSchema)
def relabel_experiment(changes: dict[str, Any], experiment_id: str) -> Response:
    """Change an experiment's name or tags"""
    return jsonify(experiments.relabel(backend, experiment_id, changes))


@blueprint.post("/experiments/<experiment_id>/cancel")
@blueprint.response(200, ExperimentSchema)
def cancel_experiment(experiment_id: str) -> Response:
    """Cancel an experiment

    The runs that have ended are kept, and can be compared.
    """
    return jsonify(experiments.cancel(backend, experiment_id))


@blueprint.delete("/experiments/<experiment_id>")
@blueprint.arguments(CascadeQuery, location="query")
@blueprint.response(204)
def delete_experiment(query: dict[str, Any], experiment_id: str) -> None:
    """Delete an experiment, with its runs and their trees

    While it has runs, this needs `cascade=true`.
    """
    experiments.delete(backend, experiment_id, **query)
