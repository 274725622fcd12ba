"""Drift of new rows from a tree's training rows."""

from typing import Any

from flask import Response, jsonify

from ...usecases.drift import measure_file
from ..http.access import only_reads
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.uploads import uploaded
from ..schemas.bodies import ROWS_BODY
from ..schemas.datasets import ReadQuery
from ..schemas.results.drift import TreeDriftSchema

blueprint = Blueprint("drift", "Whether new rows are still like those that a tree was trained on.")


@blueprint.post("/trees/<tree_id>/drift")
@blueprint.arguments(ReadQuery, location="query")
@blueprint.doc(requestBody=ROWS_BODY)
@blueprint.response(200, TreeDriftSchema)
@only_reads
def measure_drift(query: dict[str, Any], tree_id: str) -> Response:
    """Find which tested attributes have moved from training

    The rows need no target, and are not stored.
    """
    return jsonify(measure_file(backend, tree_id, *uploaded(query)))
