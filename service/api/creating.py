"""Making a resource exactly once, however often its request is sent."""

import hashlib
from collections.abc import Callable
from typing import Any

import orjson
from flask import request
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from ..store import idempotency
from ..store.models import Named
from ..store.queries import index_tags
from .context import database

IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "description": "Within a day, the same request with the same key answers with what the first one made.",
    "schema": {"type": "string"},
}
LOCATION = {"Location": {"description": "The new resource.", "schema": {"type": "string"}}}


def create(insert: Callable[[Session], Named], content: Any) -> str:
    """The id of the row that `insert` adds in one transaction, or that it added for this Idempotency-Key.

    `content` is JSON that tells this request from another with the same path and query.
    """
    if not (given := request.headers.get("Idempotency-Key")):
        with database.write() as session:
            return _insert(session, insert)
    key, fingerprint = _digest(given), _digest([request.path, request.args.to_dict(flat=False), content])
    if made := _recall(key, fingerprint):
        return made
    try:
        with database.write() as session:
            claim = idempotency.claim(session, key, fingerprint)
            claim.resource_id = _insert(session, insert)
            return claim.resource_id
    except IntegrityError:
        if made := _recall(key, fingerprint):  # another client with the same key got there first
            return made
        raise


def location(resource_id: str) -> dict[str, str]:
    """The header for a resource that this POST to its collection made."""
    return {"Location": f"{request.script_root}{request.path}/{resource_id}"}


def _insert(session: Session, insert: Callable[[Session], Named]) -> str:
    row = insert(session)
    session.flush()
    index_tags(session, [row])
    return row.id


def _recall(key: str, fingerprint: str) -> str | None:
    with database.read() as session:
        return idempotency.recall(session, key, fingerprint)


def _digest(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
