"""Stored trees. A `reference` is a tree's id or `@alias`."""

import hashlib
from typing import Any

import orjson
import sqlalchemy as sql
from sqlalchemy import Row
from sqlalchemy.orm import Session

from .. import memory
from ..evaluate import check_training_profile
from ..export import export
from ..store import dependents, queries
from ..store.lists import Page
from ..store.models import Import, Run, StoredTree, new_id
from ..store.queries import Conflict, NotFound, get
from ..store.trees import compress, get_entry, newest_trees
from ..tree import Tree, write_document
from ..tree.validation import read_untrusted
from . import deletions
from .backend import Backend, Document
from .idempotency import RequestKey, create_once

_WRITING_BYTES_PER_NODE, _WRITING_BYTES_PER_COUNT = 1500, 80


def import_document(backend: Backend, document: Document, key: RequestKey | None, **labels: Any) -> Row:
    """Stores a tree that was built elsewhere, and gives its entry. `labels` are its `name` and `tags`."""
    tree, tree_id = read_untrusted(document, backend.limits), new_id()
    check_training_profile(tree)
    # What is stored is written anew from the checked tree, so it can be trusted like any other document.
    text = write_document(tree, id=tree_id, run_id=None, dataset_id=None)
    content = hashlib.sha256(text.replace(tree_id.encode(), b"", 1)).hexdigest()
    columns = {name: getattr(tree, name) for name in ("criterion", "summary", "task", "built_with")}

    def insert(session: Session) -> Import:
        session.execute(sql.insert(StoredTree), {"id": tree_id, "document": text, **columns})
        session.add(row := Import(id=tree_id, criterion=tree.criterion, **labels))
        return row

    return read_entry(backend, create_once(backend, insert, key, content))


def relabel(backend: Backend, reference: str, changes: Document) -> Row:
    """Replaces the name, the tags or both. Those of a tree that was built here are its run's."""
    entry = read_entry(backend, resolve(backend, reference))
    with backend.write() as session:
        queries.relabel(session, Run if entry.run_id else Import, entry.run_id or entry.id, changes)
    return read_entry(backend, entry.id)


def delete(backend: Backend, reference: str, cascade: bool) -> None:
    tree_id = resolve(backend, reference)
    with backend.write() as session:
        if run_id := get(session, StoredTree, tree_id, lock=True).run_id:
            message = f"A tree that was built here is deleted with its run: DELETE /v1/runs/{run_id}."
            raise Conflict("has_run", message)
        if not cascade:
            dependents.require_cascade(*deletions.of_imported_tree(session, tree_id))
        session.execute(sql.delete(StoredTree).where(StoredTree.id == tree_id))


def resolve(backend: Backend, reference: str) -> str:
    """The id of the tree that the reference names now."""
    return backend.trees.find(reference)


def load(backend: Backend, reference: str, node: int = 0) -> tuple[str, Tree]:
    """A tree with its id. It must have this node."""
    tree_id = resolve(backend, reference)
    tree = backend.trees.parsed(tree_id)
    if node >= len(tree):
        raise NotFound("node", str(node), f"This tree's nodes are 0 to {len(tree) - 1}.")
    return tree_id, tree


def read_entry(backend: Backend, tree_id: str) -> Row:
    """What a list shows of a tree: where it came from, and its size."""
    with backend.read() as session:
        return get_entry(session, tree_id)


def training_dataset_id(backend: Backend, tree_id: str) -> str:
    """For what needs the rows that a tree was built from."""
    if (dataset_id := read_entry(backend, tree_id).dataset_id) is None:
        message = f"Tree {tree_id} was imported, so its training rows are not here. Ask where it was built."
        raise Conflict("imported_tree", message)
    return dataset_id


def search(backend: Backend, **query: Any) -> Page:
    with backend.read() as session:
        return newest_trees(session, **query)


def read_document(backend: Backend, tree_id: str, max_depth: int | None, gzipped: bool) -> bytes:
    if max_depth is None:
        return backend.trees.gzipped(tree_id) if gzipped else backend.trees.document(tree_id)
    entry, tree = read_entry(backend, tree_id), _to_write(backend, tree_id, max_depth)
    document = write_document(tree, id=tree_id, run_id=entry.run_id, dataset_id=entry.dataset_id)
    return compress(document) if gzipped else document


def read_head(backend: Backend, tree_id: str) -> Document:
    """A tree's document without its nodes, which come last and are nearly all of it."""
    document = backend.trees.document(tree_id)
    return orjson.loads(document[: document.rindex(b',"nodes":[')] + b"}")


def export_as(
    backend: Backend, reference: str, format: str, max_depth: int | None = None, **options: Any
) -> tuple[str, Any]:
    """A tree's id, and the tree written in one of the export formats."""
    tree_id = resolve(backend, reference)
    return tree_id, export(_to_write(backend, tree_id, max_depth), format, **options)


def _to_write(backend: Backend, tree_id: str, max_depth: int | None) -> Tree:
    """The tree, cut off at `max_depth`. The request is charged for the memory that writing it takes."""
    tree = backend.trees.parsed(tree_id)
    depth = tree.depth if max_depth is None else min(max_depth, tree.depth)
    nodes = tree.levels[depth + 1]
    memory.charge(nodes * (_WRITING_BYTES_PER_NODE + _WRITING_BYTES_PER_COUNT * tree.nodes.counts.shape[1]))
    return tree.trimmed(depth)
