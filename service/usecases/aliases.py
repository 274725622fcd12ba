"""Aliases: movable names for trees, each with the history of its moves."""

import re
from collections.abc import Callable
from typing import Any

from sqlalchemy.orm import Session

from ..errors import Refusal
from ..store import aliases
from ..store.lists import Page
from ..store.models import Alias, AliasMove
from ..store.queries import Conflict, NotFound
from .backend import Backend
from .idempotency import RequestKey, write_once
from .trees import resolve

Precondition = Callable[[Alias | None], None]
"""Is shown the alias while nobody else can change it, and raises a Refusal if the change must not be made."""

_NAME = re.compile(r"\w[\w.-]{0,99}")


def search(backend: Backend, **query: Any) -> Page:
    if query.get("tree_id", "").startswith("@"):
        query["tree_id"] = resolve(backend, query["tree_id"])
    with backend.read() as session:
        return aliases.newest(session, **query)


def read(backend: Backend, name: str) -> Alias:
    with backend.read() as session:
        if (alias := session.get(Alias, name)) is None:
            raise _not_found(session, name)
        return alias


def history(backend: Backend, name: str, **query: Any) -> Page:
    with backend.read() as session:
        _latest_move(session, name)
        return aliases.history(session, name, **query)


def move(backend: Backend, name: str, reference: str, precondition: Precondition) -> tuple[Alias, bool]:
    """The alias, and whether it is new. A move to the tree that it names already changes nothing."""
    if not _NAME.fullmatch(name):
        message = (
            "An alias is up to 100 letters, digits and `_`, with `.` and `-` after the first, and no `@`."
        )
        raise Refusal("invalid_alias", message)
    tree_id = resolve(backend, reference)
    with backend.write() as session:
        precondition(alias := aliases.lock(session, name))
        if alias and alias.tree_id == tree_id:
            return alias, False
        if not aliases.hold_tree(session, tree_id):
            raise NotFound("tree", tree_id)
        latest = aliases.latest_move(session, name)
        forward = AliasMove(name=name, tree_id=tree_id, previous_at=latest.moved_at if latest else None)
        return aliases.record(session, forward, latest), alias is None


def roll_back(backend: Backend, name: str, precondition: Precondition, key: RequestKey | None) -> Alias:
    """Undoes the latest move that is not undone yet. This also restores an alias that went with its tree."""

    def go_back(session: Session) -> str:
        alias = aliases.lock(session, name)
        latest = _latest_move(session, name)
        precondition(alias)
        earlier = _move_before(session, latest)
        back = AliasMove(
            name=name, tree_id=earlier.tree_id, is_rollback=True, previous_at=earlier.previous_at
        )
        return aliases.record(session, back, latest).name

    return read(backend, write_once(backend, go_back, key, content=None))


def delete(backend: Backend, name: str, precondition: Precondition) -> None:
    """The history goes too, so that the name can start afresh."""
    with backend.write() as session:
        alias = aliases.lock(session, name)
        _latest_move(session, name)
        precondition(alias)
        aliases.remove(session, name)


def _latest_move(session: Session, name: str) -> AliasMove:
    if (latest := aliases.latest_move(session, name)) is None:
        raise _not_found(session, name)
    return latest


def _not_found(session: Session, name: str) -> NotFound:
    if name.startswith("@"):
        return NotFound("alias", name, "Here its name goes without the @.")
    if aliases.latest_move(session, name):
        return NotFound("alias", name, "It was deleted with its tree. Roll it back, or PUT another tree.")
    return NotFound("alias", name)


def _move_before(session: Session, latest: AliasMove) -> AliasMove:
    """The move to which a rollback goes. Its tree is held until the transaction ends."""
    name, advice = latest.name, "Move it to another tree with PUT."
    if latest.previous_at is None:
        raise Conflict("no_earlier_tree", f"@{name} has no earlier tree to go back to. {advice}")
    earlier = session.get_one(AliasMove, (name, latest.previous_at))
    if not aliases.hold_tree(session, earlier.tree_id):
        message = f"@{name} cannot go back to tree {earlier.tree_id}, which has been deleted. {advice}"
        raise Conflict("tree_deleted", message)
    return earlier
