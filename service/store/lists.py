"""Pages of ids, cut by cursor and found by walking one index.

A filter is a query for the ids that pass it, and has an index in id order. With several, the rarest is walked
and the others are tested on the way. We count to find the rarest, since SQLite's planner cannot tell.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Double, Select, func, select, tuple_
from sqlalchemy.orm import Session

from ..errors import Refusal
from .models import TAGS, UtcTime

COUNTED = 4_000
_RARER_FIRST = ("id", "experiment_id", "fingerprint", "name", "tag", "created_at", "dataset_id", "criterion")
"""Settles the order of filters that pass more rows than are counted. Any other, such as status, is last."""

_ID_SLACK = timedelta(minutes=10)
"""More than the time between making a row's id and noting its `created_at`."""

_CURSOR_PARSERS: dict[type, Callable[[str], Any]] = {
    Double: float,
    UtcTime: lambda text: datetime.fromisoformat(text).astimezone(UTC),
}


class Page(NamedTuple):
    items: list[Any]
    cursor: str | None
    """Where the next page starts, if there is one."""


class Filter(NamedTuple):
    column: str
    ids: Select[Any]
    size: int = 0


def by_rarity(session: Session, model: Any, wanted: Mapping[str, Any]) -> list[Filter]:
    """The filters for these columns' values, for each `tag` and for the age, rarest first."""
    if not (filters := _filters(model, **wanted)):
        return []
    counts = (select(func.count()).select_from(each.ids.limit(COUNTED).subquery()) for each in filters)
    sizes = session.execute(select(*(count.scalar_subquery() for count in counts))).one()
    sized = (each._replace(size=size) for each, size in zip(filters, sizes, strict=True))
    ranks = {column: rank for rank, column in enumerate(_RARER_FIRST)}
    return sorted(sized, key=lambda each: (each.size, ranks.get(each.column, len(ranks))))


def _filters(
    model: Any,
    tag: Sequence[str] = (),
    created_before: datetime | None = None,
    created_after: datetime | None = None,
    **equal: Any,
) -> list[Filter]:
    def having(table: Any, id_column: str, column: str, value: Any) -> Filter:
        columns = table.__table__.alias().c
        return Filter(column, select(columns[id_column]).where(columns[column] == value))

    tags = [having(TAGS[model], "owner_id", "tag", each) for each in tag]
    ages = [_by_age(model, created_before, created_after)] if created_before or created_after else []
    return [*(having(model, "id", column, value) for column, value in equal.items()), *tags, *ages]


def _by_age(model: Any, before: datetime | None, after: datetime | None) -> Filter:
    """An id starts with the time at which it was made, so only a range of ids is walked."""
    columns = model.__table__.alias().c
    ids = select(columns.id)
    if before:
        ids = ids.where(columns.created_at < before, columns.id < _first_id_at(before + _ID_SLACK))
    if after:
        ids = ids.where(columns.created_at > after, columns.id > _first_id_at(after - _ID_SLACK))
    return Filter("created_at", ids)


def _first_id_at(moment: datetime) -> str:
    nanoseconds = int(moment.timestamp()) * 10**9
    return f"{min(max(nanoseconds, 0), 16**16 - 1):016x}"


def narrowed(ids: Select[Any], filters: Sequence[Filter]) -> Select[Any]:
    key = ids.selected_columns[0]
    tests = (each.ids.where(each.ids.selected_columns[0] == key) for each in filters)
    # The offset keeps PostgreSQL from making a test into a join, and walking the commoner index after all.
    return ids.where(*(test.offset(0).exists() for test in tests))


def newest_ids(
    session: Session, model: Any, wanted: Mapping[str, Any], limit: int, cursor: str | None
) -> Page:
    if len(filters := _filters(model, **wanted)) > 1:
        filters = by_rarity(session, model, wanted)
    ids = narrowed(filters[0].ids, filters[1:]) if filters else select(model.id)
    return paged(session, ids, [ids.selected_columns[0]], limit, cursor)


def with_rows(session: Session, key: Any, ids: Page) -> Page:
    """The page with each id replaced by the row that has it in the column `key`."""
    rows: dict[str, Any] = dict(session.execute(select(key, key.class_).where(key.in_(ids.items))).all())
    return Page([rows[each] for each in ids.items if each in rows], ids.cursor)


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
