"""Stored trees. A `reference` is a tree's id or `@alias`."""

from typing import Any

import orjson

from ..export import export
from ..store.lists import Page
from ..store.models import StoredTree
from ..store.queries import Conflict, NotFound, get
from ..store.trees import compress, newest_trees
from ..tree import Tree, write_document
from .backend import Backend, Document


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


def read_entry(backend: Backend, tree_id: str) -> StoredTree:
    """What a list shows of a tree: where it came from, and its size."""
    with backend.read() as session:
        return get(session, StoredTree, tree_id)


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
    entry, tree = read_entry(backend, tree_id), backend.trees.parsed(tree_id).trimmed(max_depth)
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
    tree_id, tree = load(backend, reference)
    return tree_id, export(tree if max_depth is None else tree.trimmed(max_depth), format, **options)
