"""Predictions, as JSON or CSV."""

from array import array
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
import polars as pl
from flask import Response, request
from marshmallow import Schema, fields
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from ..errors import Refusal
from ..table import ahead, read_rows, write_csv
from ..tree import Tree, explain, find_unseen, predict
from .blueprint import Blueprint, only_reads
from .context import trees
from .schemas import about
from .uploads import FILE_BODY, ReadQuery, limits, uploaded

blueprint = Blueprint("predictions", "A tree's classes for new rows.")

JSON, CSV = "application/json", "text/csv"
VALUES_AT_ONCE = 200_000
"""A larger answer is sent in parts, since nothing bounds rows times classes."""
EXPLANATIONS_AT_ONCE = 100

Kept = Mapping[str, pl.Series]


class PredictionsQuery(ReadQuery):
    explain = fields.Boolean(load_default=False, metadata=about("Adds the paths that each row took."))
    keep = fields.List(fields.String(), metadata=about("Columns to echo, such as an id."))


class ExplanationSchema(Schema):
    paths = fields.List(
        fields.Dict(), required=True, metadata=about("Heaviest first: `weight`, `tests`, `node`, `support`.")
    )
    omitted_paths = fields.Integer(required=True)
    missing = fields.List(fields.String(), required=True)
    unseen = fields.List(fields.String(), required=True)


class PredictionSchema(Schema):
    label = fields.String(required=True, data_key="class")
    probabilities = fields.Dict(fields.String(), fields.Float(), required=True)
    unseen = fields.List(fields.String(), metadata=about("Attributes whose category had no branch, if any."))
    kept = fields.Dict()
    explanation = fields.Nested(ExplanationSchema)


class PredictionsSchema(Schema):
    tree_id = fields.String(required=True)
    predictions = fields.List(fields.Nested(PredictionSchema), required=True)


_ROWS = {
    "schema": {
        "type": "object",
        "properties": {"rows": {"type": "array", "items": {"type": "object"}}},
        "required": ["rows"],
    },
    "example": {"rows": [{"outlook": "sunny", "humidity": 65, "wind": "no"}]},
}


@blueprint.post("/trees/<tree_id>/predictions")
@blueprint.query(PredictionsQuery)
@blueprint.doc(requestBody={**FILE_BODY, "content": {JSON: _ROWS, **FILE_BODY["content"]}})
@blueprint.answers(200, PredictionsSchema)
@blueprint.answers(200, {"type": "string"}, content_type=CSV)
@only_reads
def predict_rows(query: dict[str, Any], tree_id: str) -> Response:
    """Predict the class of each row"""
    tree_id, explained = trees.find(tree_id), query["explain"]
    tree, as_csv = trees.parsed(tree_id), _prefers_csv(request.environ.get("HTTP_ACCEPT"))
    if as_csv and explained:
        raise Refusal("invalid_value", "Explanations do not fit in CSV. Ask for JSON.", option="explain")
    cells, kept = read_rows(*uploaded(query), limits(), tree.inputs, tree.conventions, query.get("keep", ()))
    step = EXPLANATIONS_AT_ONCE if explained else max(VALUES_AT_ONCE // (len(tree.classes) + len(kept)), 1)
    rows, media_type = cells.shape[1], CSV if as_csv else JSON

    def part(start: int) -> bytes:
        span = slice(start, start + step)
        block = np.ascontiguousarray(cells[:, span]), {name: column[span] for name, column in kept.items()}
        if as_csv:
            return write_csv(_columns(tree, *block), header=start == 0)
        opening = b"," if start else b'{"tree_id":"%s","predictions":[' % tree_id.encode()
        records = orjson.dumps(_records(tree, *block, explained))[1:-1]
        return opening + records + b"]}" * (start + step >= rows)

    return Response(part(0) if rows <= step else ahead(part, range(0, rows, step)), mimetype=media_type)


@lru_cache(maxsize=64)
def _prefers_csv(accept: str | None) -> bool:
    return parse_accept_header(accept, MIMEAccept).best_match([JSON, CSV]) == CSV


def _unseen(tree: Tree, cells: np.ndarray) -> dict[int, list[str]]:
    return find_unseen(tree, cells) if any(each.type == "categorical" for each in tree.inputs) else {}


def _records(tree: Tree, cells: np.ndarray, kept: Kept, explained: bool) -> list[dict[str, Any]]:
    labels, probabilities = predict(tree, cells)
    # The rows of one leaf share a record, which is copied only to add to it.
    figures = np.concatenate([labels[:, None], probabilities], axis=1)
    keys = figures.view(f"V{figures.itemsize * figures.shape[1]}").ravel().tolist()
    shared = {key: _record(tree, *array("d", key)) for key in set(keys)}
    records = [shared[key] for key in keys]
    for row, names in _unseen(tree, cells).items():
        records[row] = {**records[row], "unseen": names}
    if kept:
        echoes = pl.DataFrame(kept).to_dicts()
        records = [{**record, "kept": echo} for record, echo in zip(records, echoes, strict=True)]
    if explained:
        records = [
            {**record, "explanation": explain(tree, row)}
            for record, row in zip(records, cells.T, strict=True)
        ]
    return records


def _record(tree: Tree, label: float, *probabilities: float) -> dict[str, Any]:
    return {
        "class": tree.classes[int(label)],
        "probabilities": dict(zip(tree.classes, probabilities, strict=True)),
    }


def _columns(tree: Tree, cells: np.ndarray, kept: Kept) -> dict[str, Any]:
    (labels, probabilities), unseen = predict(tree, cells), _unseen(tree, cells)
    flags = pl.repeat(None, len(labels), dtype=pl.String, eager=True)
    own = {
        "class": pl.Series(tree.classes, dtype=pl.Enum(tree.classes)).gather(labels),
        **dict(zip((f"probability_{label}" for label in tree.classes), probabilities.T, strict=True)),
        "unseen": flags.scatter(list(unseen), list(map("; ".join, unseen.values()))) if unseen else flags,
    }
    return {_free_name(name, own, kept): column for name, column in kept.items()} | own


def _free_name(name: str, own: Mapping[str, Any], kept: Kept) -> str:
    """The true class is a common column to keep, and is often called `class` too."""
    if name in own:
        while name in kept:
            name = f"kept_{name}"
    return name
