"""Stored trees, and each process's cache of the trees in use."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Any, NamedTuple

import orjson
from cachetools import LRUCache
from isal import igzip
from sqlalchemy import Row, Select, func, select
from sqlalchemy.orm import Session

from .. import memory
from ..tree import Tree, read_document
from .engine.database import Database
from .lists import Page, newest_ids
from .models import Import, Run, StoredTree
from .queries import NotFound

SWEEP_SECONDS = 10
LOOKUPS_AT_ONCE = 4
MIN_ENTRY_BYTES = 16 << 10
_OBJECT_BYTES = 150
KEEP_LARGE_SECONDS = 600

_SIZE_OF_FORM = {"document": 1, "gzipped": 0.5, "parsed": 4.5}
"""At most, for each byte of the document. A count of 0 is two bytes of text, and eight in an array."""
_OF_RUNS_ONLY = {"id", "dataset_id", "experiment_id"}
"""The filters that no imported tree passes. `id` is a run's."""
_FIND = {"tree": "SELECT id FROM trees WHERE id = ?", "alias": "SELECT tree_id FROM aliases WHERE name = ?"}


class _Entry(NamedTuple):
    value: Any
    size: int


class _SharedLookup:
    """Requests for one tree that arrive together share a query. PostgreSQL then serves a fifth more."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, Lock()
        self._asked, self._asked_at, self._found = ("", ""), 0.0, None

    def find(self, kind: str, key: str) -> str | None:
        arrived_at = time.perf_counter()
        with self._lock:
            # A query that began after this request arrived is as fresh as its own would be.
            if self._asked != (kind, key) or self._asked_at <= arrived_at:
                started_at = time.perf_counter()
                self._found = self._database.lookup(_FIND[kind], key)
                self._asked, self._asked_at = (kind, key), started_at
            return self._found


class TreeCache:
    """A tree never changes, so a copy is good for as long as its row exists.

    Each request calls `find`, which always asks the database, and passes the id to the other methods.
    """

    def __init__(self, database: Database, max_bytes: int) -> None:
        self._database = database
        self._lookups = [_SharedLookup(database) for _ in range(LOOKUPS_AT_ONCE)]
        self._entries: LRUCache[Any, _Entry] = LRUCache(max_bytes, lambda entry: entry.size + MIN_ENTRY_BYTES)
        self._lock = Lock()
        self._swept_at = time.monotonic()

    @property
    def size(self) -> float:
        return self._entries.currsize

    def find(self, reference: str) -> str:
        """The id of the tree that an id or `@alias` names now."""
        kind, key = ("alias", reference[1:]) if reference.startswith("@") else ("tree", reference)
        if (tree_id := self._lookups[hash(key) % LOOKUPS_AT_ONCE].find(kind, key)) is None:
            if kind == "tree" and self._database.lookup(_FIND["alias"], key):
                raise NotFound(kind, key, f"For the alias of that name, write @{key}.")
            raise NotFound(kind, key)
        return tree_id

    def document(self, tree_id: str) -> bytes:
        return self._get(tree_id, "document", self._read)

    def gzipped(self, tree_id: str) -> bytes:
        return self._get(tree_id, "gzipped", lambda tree_id: compress(self._read(tree_id)))

    def parsed(self, tree_id: str) -> Tree:
        return self._get(tree_id, "parsed", lambda tree_id: read_document(self._read(tree_id)))

    def _get(self, tree_id: str, form: str, make: Callable[[str], Any]) -> Any:
        key = (tree_id, form)
        with self._lock:
            if entry := self._entries.get(key):
                return entry.value
        if time.monotonic() - self._swept_at > SWEEP_SECONDS:
            self._forget_deleted()
        (length,) = self._select(tree_id, func.length(StoredTree.document))
        size = int(length * _SIZE_OF_FORM[form])
        fits = size + MIN_ENTRY_BYTES <= self._entries.maxsize

        def load() -> Any:
            with memory.charged(2 * length):  # the driver holds a copy
                return make(tree_id)

        # Requests that miss together share one load. What is too large to cache stays while there is room.
        value = memory.shared(key, size, load, keep_seconds=0 if fits else KEEP_LARGE_SECONDS)
        if fits:
            with self._lock, suppress(ValueError):  # it may have turned out larger than the whole cache
                self._entries[key] = _Entry(value, _size_of(value))
        return value

    def _read(self, tree_id: str) -> bytes:
        return self._select(tree_id, StoredTree.document)[0]

    def _select(self, tree_id: str, *columns: Any) -> Row:
        with self._database.read() as session:
            row = session.execute(select(*columns).where(StoredTree.id == tree_id)).first()
        if row is None:
            raise NotFound("tree", tree_id)
        return row

    def _forget_deleted(self) -> None:
        with self._lock:
            self._swept_at, keys = time.monotonic(), list(self._entries)
        with self._database.read() as session:
            alive = set(session.scalars(select(StoredTree.id).where(StoredTree.id.in_({k[0] for k in keys}))))
        with self._lock:
            for key in keys:
                if key[0] not in alive:
                    self._entries.pop(key, None)


def _size_of(value: bytes | Tree) -> int:
    """For a tree, this includes what it works out on first use."""
    if isinstance(value, bytes):
        return len(value)
    categories = [name for attribute in value.inputs for name in attribute.categories]
    texts = sum(map(len, categories)) + _OBJECT_BYTES * (len(categories) + len(value.attributes))
    profile = 8 * len(orjson.dumps(value.training))
    return 2 * value.nodes.counts.nbytes + sum(each.nbytes for each in value.nodes[1:]) * 2 + texts + profile


def compress(document: bytes) -> bytes:
    return igzip.compress(document, compresslevel=1, mtime=0)


def newest_trees(session: Session, limit: int, cursor: str | None = None, **wanted: Any) -> Page:
    """A page of the trees whose runs or imports pass these filters, each with its run or import."""
    if wanted.pop("status", "succeeded") != "succeeded":
        return Page([], None)
    pages = [newest_ids(session, Run, wanted | {"status": "succeeded"}, limit, cursor)]
    if _OF_RUNS_ONLY.isdisjoint(wanted):
        pages.append(newest_ids(session, Import, wanted, limit, cursor))
    # Both kinds of id sort by time, so one cursor serves both lists.
    ids = sorted((each for page in pages for each in page.items), reverse=True)
    has_more = len(ids) > limit or any(page.cursor for page in pages)
    ids = ids[:limit]
    found = session.execute(_with_origin().where(StoredTree.run_id.in_(ids) | StoredTree.id.in_(ids)))
    entries = sorted(found, key=lambda entry: entry.run_id or entry.id, reverse=True)
    return Page(entries, ids[-1] if has_more else None)


def get_entry(session: Session, tree_id: str) -> Row:
    if (entry := session.execute(_with_origin().where(StoredTree.id == tree_id)).first()) is None:
        raise NotFound("tree", tree_id)
    return entry


def _with_origin() -> Select:
    """A tree's columns but its document, and the name and tags of its run or import."""
    columns = [column for column in StoredTree.__table__.columns if column.name != "document"]
    name, tags = func.coalesce(Run.name, Import.name), func.coalesce(Run.tags, Import.tags)
    entries = select(*columns, name.label("name"), tags.label("tags")).select_from(StoredTree)
    return entries.outerjoin(Run, Run.id == StoredTree.run_id).outerjoin(Import)
