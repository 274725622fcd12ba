"""Runs, which build one tree each, and the criteria that they may name."""

from typing import Any

from flask import Response, jsonify

from ... import learn
from ...usecases.jobs import runs
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.headers import preferred_wait, request_key
from ..http.responses import LOCATION, created, listing
from ..schemas.common import CascadeQuery, JobHeaders, LabelsSchema, WaitHeaders, page_of
from ..schemas.results.curves import CurvesQuery, CurvesSchema
from ..schemas.runs import CriteriaQuery, CriteriaSchema, NewRunSchema, RunSchema, RunsQuery

blueprint = Blueprint("runs", "A run builds one tree from a dataset, and validates that choice.")
criteria_blueprint = Blueprint("criteria", "Ways to score a split.")


@blueprint.post("/runs")
@blueprint.arguments(NewRunSchema)
@blueprint.arguments(JobHeaders, location="headers")
@blueprint.response(201, RunSchema, description="The run has ended", headers=LOCATION)
@blueprint.response(202, RunSchema, description="The run is queued or running", headers=LOCATION)
def create_run(body: dict[str, Any], headers: dict[str, str]) -> Response:
    """Start a run"""
    run_id = runs.start(backend, body, request_key(headers))
    with preferred_wait(headers) as seconds:
        runs.wait(backend, [run_id], seconds)
    return created(runs.read(backend, run_id))


@blueprint.get("/runs")
@blueprint.arguments(RunsQuery, location="query")
@blueprint.response(200, page_of(RunSchema))
def list_runs(query: dict[str, Any]) -> Response:
    """List runs"""
    return jsonify(listing(runs.search(backend, **query)))


@blueprint.get("/runs/<run_id>")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, RunSchema)
def get_run(headers: dict[str, str], run_id: str) -> Response:
    """Get a run"""
    with preferred_wait(headers) as seconds:
        runs.wait(backend, [run_id], seconds)
    return jsonify(runs.read(backend, run_id))


@blueprint.get("/runs/<run_id>/curves")
@blueprint.arguments(CurvesQuery, location="query")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, CurvesSchema)
def get_curves(query: dict[str, Any], headers: dict[str, str], run_id: str) -> Response:
    """Get a run's curves

    From the held-out rows of all folds: ROC, precision-recall, lift and calibration for one class; in
    regression, predictions and residuals.
    """
    with preferred_wait(headers) as seconds:
        runs.wait(backend, [run_id], seconds)
    return jsonify(runs.curves(backend, run_id, **query))


@blueprint.patch("/runs/<run_id>")
@blueprint.arguments(LabelsSchema)
@blueprint.response(200, RunSchema)
def relabel_run(changes: dict[str, Any], run_id: str) -> Response:
    """Change a run's name or tags"""
    return jsonify(runs.relabel(backend, run_id, changes))


@blueprint.post("/runs/<run_id>/cancel")
@blueprint.response(200, RunSchema)
def cancel_run(run_id: str) -> Response:
    """Cancel a run

    A run that has ended stays as it is.
    """
    return jsonify(runs.cancel(backend, run_id))


@blueprint.delete("/runs/<run_id>")
@blueprint.arguments(CascadeQuery, location="query")
@blueprint.response(204)
def delete_run(query: dict[str, Any], run_id: str) -> None:
    """Delete a run and its tree

    If an alias names the tree, or the run is part of an experiment, this needs `cascade=true`.
    """
    runs.delete(backend, run_id, **query)


@criteria_blueprint.get("/criteria")
@criteria_blueprint.arguments(CriteriaQuery, location="query")
@criteria_blueprint.response(200, CriteriaSchema)
def list_criteria(query: dict[str, Any]) -> dict[str, Any]:
    """List the criteria

    A run may also name `auto`, which chooses among them.
    """
    broken = [{"name": name, "reason": reason} for name, reason in learn.broken_plugins().items()]
    return {"items": list(learn.criteria(**query).values()), "next": None, "broken": broken}
