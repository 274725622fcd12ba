"""Evaluations, which score stored trees on a labelled dataset."""

from typing import Any

from flask import Response, jsonify

from ...usecases.jobs import evaluations
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.headers import preferred_wait, request_key
from ..http.responses import LOCATION, created, listing
from ..schemas.common import CascadeQuery, JobHeaders, LabelsSchema, WaitHeaders, page_of
from ..schemas.evaluations import (
    EvaluationCurvesQuery,
    EvaluationEntrySchema,
    EvaluationSchema,
    EvaluationsQuery,
    NewEvaluationSchema,
)
from ..schemas.results.curves import EvaluationCurvesSchema

blueprint = Blueprint("evaluations", "An evaluation scores and compares stored trees on a labelled dataset.")


@blueprint.post("/evaluations")
@blueprint.arguments(NewEvaluationSchema)
@blueprint.arguments(JobHeaders, location="headers")
@blueprint.response(201, EvaluationSchema, description="The evaluation has ended", headers=LOCATION)
@blueprint.response(
    202, EvaluationSchema, description="The evaluation is queued or running", headers=LOCATION
)
def create_evaluation(body: dict[str, Any], headers: dict[str, str]) -> Response:
    """Start an evaluation"""
    evaluation_id = evaluations.start(backend, body, request_key(headers))
    with preferred_wait(headers) as seconds:
        evaluations.wait(backend, evaluation_id, seconds)
    return created(evaluations.read(backend, evaluation_id))


@blueprint.get("/evaluations")
@blueprint.arguments(EvaluationsQuery, location="query")
@blueprint.response(200, page_of(EvaluationEntrySchema))
def list_evaluations(query: dict[str, Any]) -> Response:
    """List evaluations"""
    return jsonify(listing(evaluations.search(backend, **query)))


@blueprint.get("/evaluations/<evaluation_id>")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, EvaluationSchema)
def get_evaluation(headers: dict[str, str], evaluation_id: str) -> Response:
    """Get an evaluation"""
    with preferred_wait(headers) as seconds:
        evaluations.wait(backend, evaluation_id, seconds)
    return jsonify(evaluations.read(backend, evaluation_id))


@blueprint.get("/evaluations/<evaluation_id>/curves")
@blueprint.arguments(EvaluationCurvesQuery, location="query")
@blueprint.arguments(WaitHeaders, location="headers")
@blueprint.response(200, EvaluationCurvesSchema)
def get_evaluation_curves(query: dict[str, Any], headers: dict[str, str], evaluation_id: str) -> Response:
    """Get the curves of an evaluation's tree

    ROC, precision-recall, lift and calibration for one class; in regression, predictions and residuals.
    """
    with preferred_wait(headers) as seconds:
        evaluations.wait(backend, evaluation_id, seconds)
    return jsonify(evaluations.curves(backend, evaluation_id, **query))


@blueprint.patch("/evaluations/<evaluation_id>")
@blueprint.arguments(LabelsSchema)
@blueprint.response(200, EvaluationSchema)
def relabel_evaluation(changes: dict[str, Any], evaluation_id: str) -> Response:
    """Change an evaluation's name or tags"""
    return jsonify(evaluations.relabel(backend, evaluation_id, changes))


@blueprint.post("/evaluations/<evaluation_id>/cancel")
@blueprint.response(200, EvaluationSchema)
def cancel_evaluation(evaluation_id: str) -> Response:
    """Cancel an evaluation

    One that has ended stays as it is.
    """
    return jsonify(evaluations.cancel(backend, evaluation_id))


@blueprint.delete("/evaluations/<evaluation_id>")
@blueprint.arguments(CascadeQuery, location="query")
@blueprint.response(204)
def delete_evaluation(_query: dict[str, Any], evaluation_id: str) -> None:
    """Delete an evaluation

    Nothing depends on one, so `cascade` makes no difference.
    """
    evaluations.delete(backend, evaluation_id)
