"""Predicting one row, whose path lights up in the tree, or a whole file."""

import io
from codecs import BOM_UTF8
from itertools import chain
from typing import Any

import orjson
from flask import Response

from ...api.http.access import only_reads
from ...api.http.context import backend
from ...errors import Refusal
from ...table import FORMATS, ReadOptions
from ...tree import Tree
from ...usecases import preview, trees
from ...usecases.predictions import predict_file
from .. import forms
from ..site import blueprint
from .context import tree_page
from .drawing import Drawing, rule

_PATHS_DRAWN = 8


@blueprint.get("/trees/<reference>/predict")
def ask_for_row(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    return _page(tree_id, tree, root=Drawing(tree).first_view())


@blueprint.post("/trees/<reference>/predict")
@only_reads
def predict_row(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    # A tree that tests nothing still needs a row, and so a column.
    row = {each.name: _cell(index) for index, each in enumerate(tree.inputs)} or {tree.target: None}
    file = io.BytesIO(orjson.dumps([row]))
    try:
        answer = predict_file(backend, tree_id, file, ReadOptions(format="json"), explained=True)
    except Refusal as refusal:
        raise _of_its_field(refusal, tree) from None
    [prediction] = orjson.loads(answer if isinstance(answer, bytes) else b"".join(answer))["predictions"]
    ends = [path["node"] for path in prediction["explanation"]["paths"][:_PATHS_DRAWN]]
    root = Drawing(tree, ends).paths_alone()
    return _page(tree_id, tree, root=root, prediction=prediction, rule=rule(tree, ends[0]), chosen=ends[0])


@blueprint.post("/trees/<reference>/predictions")
@only_reads
def predict_rows(reference: str) -> Response:
    """The file comes back with all its columns, and a byte-order mark for Excel."""
    file, options = forms.read_file()
    columns = list(preview.first_cells(backend, file, options))
    answer = predict_file(backend, reference, file, options, keep=columns, as_csv=True)
    body = BOM_UTF8 + answer if isinstance(answer, bytes) else chain([BOM_UTF8], answer)
    headers = {"Content-Disposition": 'attachment; filename="predictions.csv"'}
    return Response(body, mimetype="text/csv", headers=headers)


def _of_its_field(refusal: Refusal, tree: Tree) -> Refusal:
    """The refusal of a file's cell speaks of rows and reading options, which this form does not have."""
    for index, attribute in enumerate(tree.inputs):
        if attribute.name == refusal.place.get("column"):
            wanted = "a date like 2025-03-25" if attribute.type == "date" else "a plain number like 1250.5"
            message = f'"{attribute.name}" cannot be "{_cell(index)}". Give {wanted}, or leave it blank.'
            return Refusal(refusal.code, message, option=f"cell-{index}")
    return refusal


def _cell(index: int) -> str | None:
    name = f"cell-{index}"
    return forms.filled(name).get(name)


def _page(tree_id: str, tree: Tree, **values: Any) -> str:
    """The form asks first for what the tree relies on most."""
    importance = {
        each["name"]: each["importance"] for each in trees.read_head(backend, tree_id)["attributes"]
    }
    inputs = sorted(enumerate(tree.inputs), key=lambda pair: -importance[pair[1].name])
    return tree_page("predict.html", tree_id, tree, inputs=inputs, formats=FORMATS, **values)
