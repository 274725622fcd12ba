"""What every resource needs: finding, naming and listing."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import delete, insert
from sqlalchemy.orm import Session

from ..errors import Refusal
from .lists import Page, newest_ids, with_rows
from .models import TAGS, Base, Named

Model = TypeVar("Model", bound=Base)


class NotFound(Refusal):
    def __init__(self, kind: str, key: str, advice: str = "It may have been deleted.") -> None:
        super().__init__("not_found", f"There is no {kind} {key!r}. {advice}")


class Conflict(Refusal):
    """The request is sound, but what is stored does not allow it."""


def get(session: Session, model: type[Model], key: str, *, lock: bool = False) -> Model:
    """With `lock`, nobody can change the row, or add one that depends on it, until the transaction ends."""
    if (row := session.get(model, key, with_for_update=lock or None)) is None:
        kind = model.__name__.removeprefix("Stored").lower()
        raise NotFound(kind, key)
    return row


def index_tags(session: Session, rows: Sequence[Named]) -> None:
    """Lets lists find these flushed rows, all of one model, by their tags."""
    if found := [{"tag": tag, "owner_id": row.id} for row in rows for tag in _search_terms(row.tags)]:
        session.execute(insert(TAGS[type(rows[0])]), found)


def _search_terms(tags: Collection[str]) -> set[str]:
    pairs = tags.items() if isinstance(tags, Mapping) else ()
    return {*tags, *(f"{key}:{value}" for key, value in pairs)}


def relabel(session: Session, model: type[Named], key: str, changes: Mapping[str, Any]) -> Any:
    """Replaces the name, the tags or both."""
    row = get(session, model, key, lock=True)
    row.name = changes.get("name", row.name)
    if "tags" in changes:
        row.tags = changes["tags"]
        session.execute(delete(TAGS[model]).where(TAGS[model].owner_id == key))
        index_tags(session, [row])
    return row


def newest(session: Session, model: Any, limit: int, cursor: str | None = None, **wanted: Any) -> Page:
    """A page of the rows that have every `tag` and these values in their columns."""
    return with_rows(session, model.id, newest_ids(session, model, wanted, limit, cursor))
