"""A tree's main page."""

from contextlib import suppress
from typing import Any

import numpy as np
from marshmallow import Schema, fields, validate

from ...api.http.context import backend
from ...export import depth_that_fits
from ...store.queries import Conflict
from ...tree import Tree
from ...usecases import browse, trees
from ...usecases.jobs import runs
from .. import forms
from ..charts import curves as curve_charts
from ..charts import trees as tree_charts
from ..site import blueprint
from . import rules
from .context import tree_page
from .drawing import Drawing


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
