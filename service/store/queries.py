"""What every resource needs: finding, naming, listing and deleting."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Double, Select, delete, exists, func, insert, select, tuple_
from sqlalchemy.orm import Session, aliased

from ..errors import Refusal
from .models import TAGS, Base, Named, Run, StoredTree, UtcTime

Row = TypeVar("Row", bound=Base)


class NotFound(Refusal):
    def __init__(self, kind: str, key: str, advice: str = "It may have been deleted.") -> None:
        super().__init__("not_found", f"There is no {kind} {key!r}. {advice}")


class Conflict(Refusal):
    """The request is sound, but what is stored does not allow it."""


class Page(NamedTuple):
    items: list[Any]
    cursor: str | None
    """Where the next page starts, if there is one."""


def get(session: Session, model: type[Row], key: str, *, lock: bool = False) -> Row:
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


def refuse_if_needed(session: Session, dependents: str, condition: ColumnElement[bool]) -> None:
    """Stops a deletion that would take along the rows which meet `condition`."""
    if count := session.scalar(select(func.count()).where(condition)):
        raise Conflict(
            "has_dependents",
            f"Other things depend on this ({dependents}: {count:,}). "
            "Delete them first, or add cascade=true to delete them with it.",
            option="cascade",
        )


def has_tag(model: type[Named], owner_id: Any, tag: str) -> ColumnElement[bool]:
    tags = aliased(TAGS[model])
    return exists().where(tags.owner_id == owner_id, tags.tag == tag)


def newest(
    session: Session,
    model: Any,
    *conditions: ColumnElement[bool],
    limit: int,
    cursor: str | None = None,
    tag: Sequence[str] = (),
    **equal: Any,
) -> Page:
    """A page of the rows that have every tag, these values in their columns, and meet the conditions.

    A tree has the tags of its run.
    """
    statement, key = select(model).filter_by(**equal).where(*conditions), model.id
    if tag:
        # Walking one tag's index in order spares reading and sorting all that have it.
        owner, owner_id = (Run, model.run_id) if model is StoredTree else (model, model.id)
        tags, key = TAGS[owner], TAGS[owner].owner_id
        others = (has_tag(owner, key, other) for other in tag[1:])
        statement = statement.join(tags, key == owner_id).where(tags.tag == tag[0], *others)
    return paged(session, statement, [key], limit, cursor)


def paged(
    session: Session,
    statement: Select[Any],
    keys: Sequence[Any],
    limit: int,
    cursor: str | None,
    descending: bool = True,
) -> Page:
    """A page in the order of `keys`. It starts from the last keys seen, so every page costs the same."""
    if cursor is not None:
        position, last = tuple_(*keys), _read_cursor(cursor, keys)
        statement = statement.where(position < last if descending else position > last)
    order = (key.desc() if descending else key for key in keys)
    rows = session.execute(statement.add_columns(*keys).order_by(*order).limit(limit + 1)).all()
    items = [row[0] for row in rows[:limit]]
    return Page(items, _write_cursor(rows[limit - 1][1:]) if len(rows) > limit else None)


def _write_cursor(values: Sequence[Any]) -> str:
    return "~".join(value.isoformat() if isinstance(value, datetime) else str(value) for value in values)


def _read_cursor(cursor: str, keys: Sequence[Any]) -> tuple[Any, ...]:
    parsers = (_CURSOR_PARSERS.get(type(key.type), str) for key in keys)
    try:
        return tuple(parse(part) for parse, part in zip(parsers, cursor.split("~"), strict=True))
    except (ValueError, OverflowError):
        message = "This cursor is not from this list. Follow the link in `next` as it is."
        raise Refusal("invalid_cursor", message, option="cursor") from None


_CURSOR_PARSERS: dict[type, Callable[[str], Any]] = {
    Double: float,
    UtcTime: lambda text: datetime.fromisoformat(text).astimezone(UTC),
}
