"""Runs, their trees, and the nodes of those."""

from typing import Any

import orjson
from flask import redirect
from marshmallow import Schema, fields, validate
from sqlalchemy import select

from ..api.context import database, trees
from ..api.datasets import read_dataset
from ..api.gains import node_gains
from ..api.parsing import read_query
from ..api.runs import RunsQuery, find_runs, read_run
from ..api.trees import tree_with_node
from ..export import FORMATS, MAX_DEPTH, depth_that_fits
from ..store.models import Dataset
from . import drawing
from .datasets import read_precision
from .site import blueprint, page


class BranchesQuery(Schema):
    start = fields.Integer(load_default=0, validate=validate.Range(min=0))


@blueprint.get("/runs")
def runs() -> str:
    listing = find_runs(**read_query(RunsQuery()))
    listed = Dataset.id.in_({run["dataset_id"] for run in listing["items"]})
    with database.read() as session:
        named = session.execute(select(Dataset.id, Dataset.name).where(listed)).mappings()
        return page("runs.html", listing=listing, datasets={dataset["id"]: dataset for dataset in named})


@blueprint.get("/runs/<run_id>")
def run(run_id: str) -> Any:
    run = read_run(run_id)
    if run["tree_id"]:
        return redirect(f"/trees/{run['tree_id']}")
    return page("run.html", run=run, dataset=read_dataset(run["dataset_id"]))


@blueprint.get("/trees/<reference>")
def tree(reference: str) -> str:
    tree_id, tree = tree_with_node(reference)
    head = _head(trees.document(tree_id))
    run = read_run(head["run_id"])
    return page(
        "tree.html",
        tree_id=tree_id,
        tree=head,
        root=drawing.first_view(tree),
        run=run,
        dataset=read_dataset(run["dataset_id"]),
        depths=dict.fromkeys(FORMATS, tree.depth) | {"svg": depth_that_fits(tree), "nested": MAX_DEPTH},
    )


@blueprint.get("/trees/<reference>/nodes/<int:node>")
def node(reference: str, node: int) -> str:
    tree_id, tree = tree_with_node(reference, node)
    return page(
        "node.html",
        tree_id=tree_id,
        criterion=tree.criterion,
        node=drawing.draw(tree, node, levels=0),
        rule=drawing.rule(tree, node),
        precision=read_precision(),
        gains=node_gains(tree_id, node),
    )


@blueprint.get("/trees/<reference>/nodes/<int:node>/branches")
def branches(reference: str, node: int) -> str:
    """A part of the tree's page."""
    tree_id, tree = tree_with_node(reference, node)
    drawn = drawing.draw(tree, node, levels=1, **read_query(BranchesQuery()))
    return page("branches.html", tree_id=tree_id, classes=tree.classes, node=drawn)


def _head(document: bytes) -> dict[str, Any]:
    """A tree's document without its nodes, which come last and are nearly all of it."""
    return orjson.loads(document[: document.rindex(b',"nodes":[')] + b"}")
