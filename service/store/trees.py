"""Stored trees, and each process's cache of the trees in use."""

import time
from collections.abc import Callable
from threading import Condition, Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from isal import igzip
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..tree import Tree, read_document
from .database import Database
from .lists import Page, newest_ids, with_rows
from .models import Run, StoredTree
from .queries import NotFound

SWEEP_SECONDS = 10
LOOKUPS_AT_ONCE = 4
MIN_ENTRY_BYTES = 16 << 10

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
        self._lock = Condition()  # threads that miss together wait for the first
        self._entry = cached(self._entries, condition=self._lock)(self._make)
        self._swept_at = time.monotonic()

    @property
    def size(self) -> float:
        return self._entries.currsize

    def find(self, reference: str) -> str:
        """The id of the tree that an id or `@alias` names now."""
        kind, key = ("alias", reference[1:]) if reference.startswith("@") else ("tree", reference)
        if (tree_id := self._lookups[hash(key) % LOOKUPS_AT_ONCE].find(kind, key)) is None:
            raise NotFound(kind, key)
        return tree_id

    def document(self, tree_id: str) -> bytes:
        return self._entry(tree_id, self._read).value

    def gzipped(self, tree_id: str) -> bytes:
        return self._entry(tree_id, self._compress).value

    def parsed(self, tree_id: str) -> Tree:
        return self._entry(tree_id, self._parse).value

    def _make(self, tree_id: str, form: Callable[[str], _Entry]) -> _Entry:
        if time.monotonic() - self._swept_at > SWEEP_SECONDS:
            self._forget_deleted()
        return form(tree_id)

    def _read(self, tree_id: str) -> _Entry:
        with self._database.read() as session:
            document = session.scalar(select(StoredTree.document).where(StoredTree.id == tree_id))
        if document is None:
            raise NotFound("tree", tree_id)
        return _Entry(document, len(document))

    def _compress(self, tree_id: str) -> _Entry:
        packed = compress(self.document(tree_id))
        return _Entry(packed, len(packed))

    def _parse(self, tree_id: str) -> _Entry:
        document = self.document(tree_id)
        return _Entry(read_document(document), len(document))  # its arrays take about as much as its text

    def _forget_deleted(self) -> None:
        with self._lock:
            self._swept_at, keys = time.monotonic(), list(self._entries)
        with self._database.read() as session:
            alive = set(session.scalars(select(StoredTree.id).where(StoredTree.id.in_({k[0] for k in keys}))))
        with self._lock:
            for key in keys:
                if key[0] not in alive:
                    self._entries.pop(key, None)


def compress(document: bytes) -> bytes:
    return igzip.compress(document, compresslevel=1, mtime=0)


def newest_trees(session: Session, limit: int, cursor: str | None = None, **wanted: Any) -> Page:
    """A page of the trees of the runs that pass these filters. A run has a tree once it has succeeded."""
    if wanted.setdefault("status", "succeeded") != "succeeded":
        return Page([], None)
    return with_rows(session, StoredTree.run_id, newest_ids(session, Run, wanted, limit, cursor))
