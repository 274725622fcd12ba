"""Runs, their trees, and the nodes of those."""

from typing import Any

from flask import redirect
from marshmallow import Schema, fields, validate

from ..api.http.context import backend
from ..api.http.responses import listing
from ..api.schemas.runs import RunsQuery
from ..export import FORMATS, MAX_DEPTH, depth_that_fits
from ..usecases import analysis, datasets, runs, trees
from . import drawing
from .datasets import read_precision
from .site import blueprint, page, read_query


class BranchesQuery(Schema):
    start = fields.Integer(load_default=0, validate=validate.Range(min=0))


@blueprint.get("/runs")
def list_runs() -> str:
    found = runs.search(backend, **read_query(RunsQuery()))
    names = datasets.names(backend, {run["dataset_id"] for run in found.items})
    return page("runs.html", listing=listing(found), datasets=names)


@blueprint.get("/runs/<run_id>")
def run(run_id: str) -> Any:
    run = runs.read(backend, run_id)
    if run["tree_id"]:
        return redirect(f"/trees/{run['tree_id']}")
    return page("run.html", run=run, dataset=datasets.read(backend, run["dataset_id"]))


@blueprint.get("/trees/<reference>")
def tree(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    head = trees.read_head(backend, tree_id)
    run = head["run_id"] and runs.read(backend, head["run_id"])
    return page(
        "tree.html",
        tree_id=tree_id,
        tree=head,
        root=drawing.first_view(tree),
        run=run,
        dataset=run and datasets.read(backend, run["dataset_id"]),
        depths=dict.fromkeys(FORMATS, tree.depth) | {"svg": depth_that_fits(tree), "nested": MAX_DEPTH},
    )


@blueprint.get("/trees/<reference>/nodes/<int:node>")
def node(reference: str, node: int) -> str:
    tree_id, tree = trees.load(backend, reference, node)
    return page(
        "node.html",
        tree_id=tree_id,
        criterion=tree.criterion,
        node=drawing.draw(tree, node, levels=0),
        rule=drawing.rule(tree, node),
        precision=read_precision(),
        gains=analysis.node_gains(backend, tree_id, node),
    )


@blueprint.get("/trees/<reference>/nodes/<int:node>/branches")
def branches(reference: str, node: int) -> str:
    """A part of the tree's page."""
    tree_id, tree = trees.load(backend, reference, node)
    drawn = drawing.draw(tree, node, levels=1, **read_query(BranchesQuery()))
    return page("branches.html", tree_id=tree_id, classes=tree.classes, node=drawn)
