"""Aliases, and the history of their moves."""

from datetime import datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from .lists import Page, paged
from .models import Alias, AliasMove, StoredTree, now

_TICK = timedelta(microseconds=1)


def lock(session: Session, name: str) -> Alias | None:
    """The alias, if there is one. Nobody else can make, move or delete it until the transaction ends."""
    # A new alias has no row to lock, so its name is locked. SQLite has only one writer at a time.
    if session.get_bind().dialect.name == "postgresql":
        session.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(f"@{name}", 0))))
    return session.get(Alias, name, with_for_update=True)


def hold_tree(session: Session, tree_id: str) -> bool:
    """Whether the tree exists. If so, it cannot be deleted until the transaction ends."""
    found = select(StoredTree.id).filter_by(id=tree_id).with_for_update(read=True, key_share=True)
    return session.scalar(found) is not None


def latest_move(session: Session, name: str) -> AliasMove | None:
    return session.scalar(select(AliasMove).filter_by(name=name).order_by(AliasMove.moved_at.desc()).limit(1))


def record(session: Session, move: AliasMove, latest: AliasMove | None) -> Alias:
    """Adds the move to the history, after `latest`, and points the alias at its tree."""
    move.moved_at = max(now(), latest.moved_at + _TICK) if latest else now()
    session.add(move)
    return session.merge(Alias(name=move.name, tree_id=move.tree_id, updated_at=move.moved_at))


def remove(session: Session, name: str) -> None:
    for model in (Alias, AliasMove):
        session.execute(delete(model).filter_by(name=name))


def newest(
    session: Session,
    limit: int,
    cursor: str | None = None,
    created_before: datetime | None = None,
    created_after: datetime | None = None,
    **equal: str,
) -> Page:
    wanted = select(Alias).filter_by(**equal)
    if created_before:
        wanted = wanted.where(Alias.updated_at < created_before)
    if created_after:
        wanted = wanted.where(Alias.updated_at > created_after)
    return paged(session, wanted, [Alias.updated_at, Alias.name], limit, cursor)


def history(session: Session, name: str, limit: int, cursor: str | None = None) -> Page:
    return paged(session, select(AliasMove).filter_by(name=name), [AliasMove.moved_at], limit, cursor)
