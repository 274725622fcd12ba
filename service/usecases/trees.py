"""Stored trees and their aliases. A `reference` is a tree's id or `@alias`."""

import re
from typing import Any

import orjson

from ..errors import Refusal
from ..export import export
from ..store.lists import Page
from ..store.models import Alias, StoredTree
from ..store.queries import NotFound, get
from ..store.trees import compress, newest_aliases, newest_trees
from ..tree import Tree, write_document
from .backend import Backend, Document

_ALIAS_NAME = re.compile(r"\w[\w.-]{0,99}")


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


def search_aliases(backend: Backend, **query: Any) -> Page:
    if query.get("tree_id", "").startswith("@"):
        query["tree_id"] = resolve(backend, query["tree_id"])
    with backend.read() as session:
        return newest_aliases(session, **query)


def read_alias(backend: Backend, name: str) -> Alias:
    with backend.read() as session:
        return get(session, Alias, name)


def set_alias(backend: Backend, name: str, reference: str) -> tuple[Alias, bool]:
    """The alias, and whether it is new."""
    if not _ALIAS_NAME.fullmatch(name):
        message = (
            "An alias is up to 100 letters, digits and `_`, with `.` and `-` after the first, and no `@`."
        )
        raise Refusal("invalid_alias", message)
    tree_id = resolve(backend, reference)
    with backend.write() as session:
        get(session, StoredTree, tree_id)
        existing = session.get(Alias, name, with_for_update=True)
        alias = existing or Alias(name=name)
        alias.tree_id = tree_id
        session.add(alias)
        return alias, existing is None


def delete_alias(backend: Backend, name: str) -> None:
    with backend.write() as session:
        session.delete(get(session, Alias, name, lock=True))
