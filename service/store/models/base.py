"""What the tables share. Ids sort by time of creation, so an index that ends in `id` is a list."""

import secrets
import time
from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, Double, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.types import TypeDecorator


def new_id() -> str:
    return f"{time.time_ns():016x}{secrets.token_hex(4)}"


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """SQLite forgets a time's zone and PostgreSQL answers in its own, so both hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s"})
    type_annotation_map: ClassVar = {
        str: Text().with_variant(Text(collation="C"), "postgresql"),  # both sort by code point
        int: BigInteger,
        float: Double,
        datetime: UtcTime,
        Any: JSON(none_as_null=True),
    }


def part_of(table: str, **options: Any) -> Mapped[Any]:
    """The id of a row in `table`, whose deletion deletes this row too."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def listed_by(*columns: str) -> tuple[Index, ...]:
    return tuple(Index(None, column, "id") for column in columns)


class Resource(Base):
    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


class Named(Resource):
    __abstract__ = True

    name: Mapped[str | None] = mapped_column(sort_order=-1)
    tags: Mapped[Any] = mapped_column(default=dict, sort_order=-1)
    """As the user gave them. Lists search the rows of `TAGS` instead."""


class Tag(Base):
    __abstract__ = True

    tag: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
