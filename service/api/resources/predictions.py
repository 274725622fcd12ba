"""Predictions, as JSON or CSV."""

from typing import Any

from flask import Response

from ...usecases.predictions import predict_file
from ..http.access import only_predicts
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.headers import MEDIA_TYPES, accepted_format
from ..http.uploads import uploaded
from ..schemas.bodies import ROWS_BODY
from ..schemas.predictions import PredictionsQuery, PredictionsSchema

blueprint = Blueprint("predictions", "A tree's classes or values for new rows.")


@blueprint.post("/trees/<tree_id>/predictions")
@blueprint.arguments(PredictionsQuery, location="query")
@blueprint.doc(requestBody=ROWS_BODY)
@blueprint.response(200, PredictionsSchema)
@blueprint.response(200, {"type": "string"}, content_type=MEDIA_TYPES["csv"])
@only_predicts
def predict_rows(query: dict[str, Any], tree_id: str) -> Response:
    """Predict the class or value of each row"""
    file, options = uploaded(query)
    format, keep = accepted_format("csv"), query.get("keep", ())
    body = predict_file(backend, tree_id, file, options, keep, query["explain"], as_csv=format == "csv")
    return Response(body, mimetype=MEDIA_TYPES[format])
