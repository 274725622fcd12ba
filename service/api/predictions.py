"""Predictions, as JSON or CSV."""

from collections.abc import Iterator, Mapping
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
from ..table import read_rows, write_csv
from ..tree import Tree, explain, find_unseen, predict
from .blueprint import Blueprint, only_reads
from .context import trees
from .schemas import CommaList, about
from .uploads import FILE_BODY, ReadQuery, limits, uploaded

blueprint = Blueprint("predictions", "A tree's classes for new rows.")

JSON, CSV = "application/json", "text/csv"
VALUES_AT_ONCE = 500_000
"""A larger answer is sent in parts, since nothing bounds rows times classes."""
EXPLANATIONS_AT_ONCE = 100

Kept = Mapping[str, pl.Series]


class PredictionsQuery(ReadQuery):
    explain = fields.Boolean(load_default=False, metadata=about("Adds the paths that each row took."))
    keep = CommaList(fields.String(), metadata=about("Columns to echo, such as an id."))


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
    with uploaded(query) as (body, options):
        cells, kept = read_rows(body, options, limits(), tree.inputs, tree.conventions, query.get("keep", ()))
    step = EXPLANATIONS_AT_ONCE if explained else max(VALUES_AT_ONCE // (len(tree.classes) + len(kept)), 1)
    blocks = _blocks(cells, kept, step)
    parts = _as_csv(tree, blocks) if as_csv else _as_json(tree_id, tree, blocks, explained)
    return Response(parts if cells.shape[1] > step else b"".join(parts), mimetype=CSV if as_csv else JSON)


@lru_cache(maxsize=64)
def _prefers_csv(accept: str | None) -> bool:
    return parse_accept_header(accept, MIMEAccept).best_match([JSON, CSV]) == CSV


def _blocks(cells: np.ndarray, kept: Kept, step: int) -> Iterator[tuple[np.ndarray, Kept]]:
    for start in range(0, max(cells.shape[1], 1), step):
        rows = slice(start, start + step)
        yield np.ascontiguousarray(cells[:, rows]), {name: column[rows] for name, column in kept.items()}


def _as_json(
    tree_id: str, tree: Tree, blocks: Iterator[tuple[np.ndarray, Kept]], explained: bool
) -> Iterator[bytes]:
    yield b'{"tree_id":"%s","predictions":[' % tree_id.encode()
    for index, (cells, kept) in enumerate(blocks):
        yield b"," * (index > 0) + orjson.dumps(_records(tree, cells, kept, explained))[1:-1]
    yield b"]}"


def _records(tree: Tree, cells: np.ndarray, kept: Kept, explained: bool) -> list[dict[str, Any]]:
    labels, probabilities = predict(tree, cells)
    records: list[dict[str, Any]] = [
        {"class": tree.classes[label], "probabilities": dict(zip(tree.classes, shares, strict=True))}
        for label, shares in zip(labels.tolist(), probabilities.tolist(), strict=True)
    ]
    for row, names in find_unseen(tree, cells).items():
        records[row]["unseen"] = names
    for name, column in kept.items():
        for record, value in zip(records, column.to_list(), strict=True):
            record.setdefault("kept", {})[name] = value
    if explained:
        for record, row_cells in zip(records, cells.T, strict=True):
            record["explanation"] = explain(tree, row_cells)
    return records


def _as_csv(tree: Tree, blocks: Iterator[tuple[np.ndarray, Kept]]) -> Iterator[bytes]:
    classes = pl.Series(tree.classes, dtype=pl.Enum(tree.classes))
    for index, (cells, kept) in enumerate(blocks):
        (labels, probabilities), unseen = predict(tree, cells), find_unseen(tree, cells)
        flags = pl.repeat(None, len(labels), dtype=pl.String, eager=True)
        own = {
            "class": classes.gather(labels),
            **{
                f"probability_{label}": shares
                for label, shares in zip(tree.classes, probabilities.T, strict=True)
            },
            "unseen": flags.scatter(list(unseen), list(map("; ".join, unseen.values()))) if unseen else flags,
        }
        echoed = {_free_name(name, own, kept): column for name, column in kept.items()}
        yield write_csv(echoed | own, header=index == 0)


def _free_name(name: str, own: Mapping[str, Any], kept: Kept) -> str:
    """The true class is a common column to keep, and is often called `class` too."""
    if name in own:
        while name in kept:
            name = f"kept_{name}"
    return name
