"""Making a resource or a change exactly once, however often its request is sent."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..store.models import IdempotencyKey, Named
from ..store.queries import index_tags
from .backend import Backend, ConcurrentChange


class RequestKey(NamedTuple):
    text: str
    """Chosen by the caller, who sends it again with each retry."""
    address: Sequence[Any]
    """Where the request was sent, as JSON values. A retry has the same address and the same content."""


def create_once(
    backend: Backend, insert: Callable[[Session], Named], request_key: RequestKey | None, content: Any
) -> str:
    """The id of the row that `insert` adds in one transaction, or that it added earlier for this key."""
    return write_once(backend, lambda session: _insert(session, insert), request_key, content)


def write_once(
    backend: Backend, write: Callable[[Session], str], request_key: RequestKey | None, content: Any
) -> str:
    """Calls `write` in one transaction, unless that was done for this key. Gives the id that it returned."""
    if request_key is None:
        with backend.write() as session:
            return write(session)
    if made := made_before(backend, request_key, content):
        return made
    key, fingerprint = _digests(request_key, content)
    try:
        with backend.write() as session:
            claim = IdempotencyKey(key=key, fingerprint=fingerprint, resource_id="")
            session.add(claim)
            session.flush()  # waits for any other transaction that has claimed the key
            claim.resource_id = write(session)
            return claim.resource_id
    except ConcurrentChange:
        if made := made_before(backend, request_key, content):  # another client with the key was first
            return made
        raise


def _insert(session: Session, insert: Callable[[Session], Named]) -> str:
    row = insert(session)
    session.flush()
    index_tags(session, [row])
    return row.id


def made_before(backend: Backend, request_key: RequestKey | None, content: Any) -> str | None:
    """The id that this request gave when it was first sent. Ask before checks that may refuse it by now."""
    if request_key is None:
        return None
    key, fingerprint = _digests(request_key, content)
    with backend.read() as session:
        known = session.get(IdempotencyKey, key)
    if known and known.fingerprint != fingerprint:
        message = "This Idempotency-Key was first sent with another request. Use a new key for each new one."
        raise Refusal("idempotency_key_reused", message, option="Idempotency-Key")
    return known.resource_id if known else None


def _digests(request_key: RequestKey, content: Any) -> tuple[str, str]:
    return _digest(request_key.text), _digest([*request_key.address, content])


def _digest(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
