"""A tree's main page, and the page from which it is put to use."""

from contextlib import suppress
from typing import Any

import numpy as np
import orjson
from flask import request
from marshmallow import Schema, fields, validate

from ... import memory
from ...api.http.context import backend
from ...api.schemas.common import LabelsSchema
from ...api.schemas.tree_document import ImportedTreeSchema
from ...errors import Refusal
from ...export import FORMATS, MAX_DEPTH, depth_that_fits
from ...store.queries import Conflict
from ...tree import Tree
from ...usecases import browse, runs, trees
from .. import forms
from ..charts import curves as curve_charts
from ..charts import trees as tree_charts
from ..rendering import MAX_ROWS, page
from ..site import blueprint
from . import rules
from .context import tree_page
from .drawing import Drawing

_MEMORY_PER_JSON_BYTE = 30


class TreeQuery(Schema):
    node = fields.Integer(load_default=None, validate=validate.Range(min=0))
    class_name = fields.String(data_key="class", load_default=None)


@blueprint.get("/trees/<reference>")
def tree(reference: str) -> str:
    query = forms.read_query(TreeQuery())
    tree_id, tree = trees.load(backend, reference, query["node"] or 0)
    head = trees.read_head(backend, tree_id)
    run = runs.read(backend, head["run_id"]) if head["run_id"] else None
    class_name = _choose_class(tree, query["class_name"])
    charts: list[Any] = []
    if run:
        with suppress(Conflict):  # a run without a test has no curves
            charts = curve_charts.draw([("", runs.curves(backend, run["id"], class_name))])
    return tree_page(
        "tree.html",
        tree_id,
        tree,
        head=head,
        run=run,
        has_rows=bool(run) and not _dataset(head["dataset_id"]).get("rows_erased", True),
        chosen=query["node"],
        root=Drawing(tree, [] if query["node"] is None else [query["node"]]).first_view(),
        class_name=class_name,
        rules=rules.of_values(tree)
        if class_name is None
        else rules.of_class(tree, tree.classes.index(class_name)),
        curves=charts,
        confusion=tree_charts.confusion(run and run["metrics"]),
        sizes=tree_charts.score_by_size(head),
        importance=tree_charts.importance(head),
        svg_depth=depth_that_fits(tree),
    )


def _dataset(dataset_id: str) -> dict[str, Any]:
    return browse.by_id(backend, "datasets", [dataset_id]).get(dataset_id, {})


def _choose_class(tree: Tree, asked: str | None) -> str | None:
    """Of two classes the rarer is the one that people look for, and of more the commonest is a fair start."""
    if not tree.classes:
        return None
    if asked in tree.classes:
        return asked
    counts = tree.nodes.counts[0]
    return tree.classes[int(counts[1] <= counts[0]) if len(counts) == 2 else int(np.argmax(counts))]


@blueprint.get("/trees/<reference>/use")
def use_tree(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    depths = dict.fromkeys(FORMATS, tree.depth) | {"svg": depth_that_fits(tree), "nested": MAX_DEPTH}
    known = browse.find(backend, "aliases", MAX_ROWS, sort="name").items
    return tree_page("use.html", tree_id, tree, depths=depths, known_aliases=known)


@blueprint.get("/trees/import")
def ask_for_tree() -> str:
    return page("trees/import.html")


@blueprint.post("/trees")
def import_tree() -> Any:
    if not (file := request.files.get("file")):
        raise Refusal("no_file", "Choose the tree's file first.", option="file")
    memory.charge(_MEMORY_PER_JSON_BYTE * (request.content_length or 0))
    try:
        document = orjson.loads(file.read())
    except orjson.JSONDecodeError:
        message = "This file is not a tree's document. Download one from a tree's page, under “Put to use”."
        raise Refusal("invalid_json", message, option="file") from None
    labels = forms.load(
        LabelsSchema(), {"name": forms.filled("name").get("name") or forms.file_stem() or None}
    )
    entry = trees.import_document(backend, forms.load(ImportedTreeSchema(), document), None, **labels)
    return forms.see(f"/trees/{entry.id}")
