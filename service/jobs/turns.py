"""The order of the queue: small jobs go ahead of large ones, and none waits for ever.

This is self-clocked fair queueing. Each job gets a turn when it joins, and the lowest turn starts first. The
turn is the job's size past the latest turn of the jobs that have started, or that wait and are no larger.
So jobs of one size start in order, and since turns only rise, a job lets a limited number overtake it.
"""

from math import log2

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select, union_all

from ..store.models import Job
from .states import MODELS

_SMALLEST_WORK = 25_000
"""Up to this many cells, a job's time goes mostly to the database."""
_MAX_SIZE = 256


def size_of(rows: int, columns: int, passes: int) -> int:
    """The size of a job that builds or applies so many trees. It doubles when the work grows fourfold."""
    work = max(rows * columns * passes / _SMALLEST_WORK, 1)
    return min(2 ** int(log2(work) / 2), _MAX_SIZE)


def _latest_turns(model: type[Job]) -> list[Select]:
    def latest(*conditions: ColumnElement[bool]) -> Select:
        return select(func.max(model.turn).label("turn")).where(model.turn.is_not(None), *conditions)

    # With a query for each status, each is one step in the index.
    started = [latest(model.status == status) for status in ("running", "succeeded", "failed")]
    return [*started, latest(model.status == "queued", model.size <= bindparam("size"))]


_TURNS = union_all(*(query for model in MODELS for query in _latest_turns(model))).subquery()
_LATEST_TURN = select(func.max(_TURNS.c.turn))


def next_turn(connection: Connection, size: int) -> int:
    return (connection.scalar(_LATEST_TURN, {"size": size}) or 0) + size
