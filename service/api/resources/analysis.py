"""Gain tables, the bias probe and the diff of two trees."""

from typing import Any

from flask import Response, jsonify

from ...usecases import analysis
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..schemas.results.analysis import (
    BiasQuery,
    BiasSchema,
    DiffQuery,
    DiffSchema,
    GainTableSchema,
    PrecisionQuery,
)

gains_blueprint = Blueprint("gains", "How well each attribute tells the classes apart, under each criterion.")
bias_blueprint = Blueprint("bias", "How easily each criterion is misled by columns with many values.")
diff_blueprint = Blueprint("diff", "Where two trees part, and the rows that they disagree on.")


@gains_blueprint.get("/datasets/<dataset_id>/gains")
@gains_blueprint.arguments(PrecisionQuery, location="query")
@gains_blueprint.response(200, GainTableSchema)
def get_dataset_gains(query: dict[str, Any], dataset_id: str) -> Response:
    """Get a dataset's gain table

    Textbook figures, with no minimum of cases and no threshold penalty. A number shows its best cut.
    """
    return jsonify(analysis.dataset_gains(backend, dataset_id, **query))


@gains_blueprint.get("/trees/<tree_id>/nodes/<int:node>/gains")
@gains_blueprint.arguments(PrecisionQuery, location="query")
@gains_blueprint.response(200, GainTableSchema)
def get_node_gains(query: dict[str, Any], tree_id: str, node: int) -> Response:
    """Get the gain table of a node's rows, and why each attribute won or lost there"""
    return jsonify(analysis.node_gains(backend, tree_id, node, **query))


@bias_blueprint.get("/datasets/<dataset_id>/bias")
@bias_blueprint.arguments(BiasQuery, location="query")
@bias_blueprint.response(200, BiasSchema)
def get_bias(query: dict[str, Any], dataset_id: str) -> Response:
    """Set columns of noise against a dataset's attributes"""
    return jsonify(analysis.probe_bias(backend, dataset_id, **query))


@diff_blueprint.get("/trees/<tree_id>/diff/<other_id>")
@diff_blueprint.arguments(DiffQuery, location="query")
@diff_blueprint.response(200, DiffSchema)
def get_diff(query: dict[str, Any], tree_id: str, other_id: str) -> Response:
    """Compare two trees node by node and row by row"""
    return jsonify(analysis.diff(backend, tree_id, other_id, **query))
