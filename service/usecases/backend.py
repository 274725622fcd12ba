"""What the use cases work on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from ..jobs import Jobs
from ..memory import Budget
from ..settings import Settings
from ..store.engine.database import Database
from ..store.queries import Conflict
from ..store.trees import TreeCache
from ..table import Limits

Document = dict[str, Any]
"""A resource or a result, ready to be written as JSON."""


class ConcurrentChange(Conflict):
    def __init__(self) -> None:
        message = "Something that this request names was changed or deleted at the same moment. Try again."
        super().__init__("concurrent_change", message)


class Backend:
    """Opens no connection and starts no thread until it is used, so a server may fork after making one."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.database_url)
        self.jobs = Jobs(self.database, settings)
        processes = settings.web_processes
        cache_bytes = min(settings.tree_cache_bytes, settings.web_memory_bytes // 4 // processes)
        self.trees = TreeCache(self.database, cache_bytes)
        self.budget = Budget(settings.web_memory_bytes - processes * cache_bytes, processes)
        self.limits = Limits(
            settings.max_body_bytes,
            settings.max_columns,
            settings.max_classes,
            settings.max_cell_bytes,
            settings.max_cells,
        )

    def read(self) -> Session:
        return self.database.read()

    @contextmanager
    def write(self) -> Iterator[Session]:
        try:
            with self.database.write() as session:
                yield session
        except IntegrityError as error:
            raise ConcurrentChange from error


def public_fields(row: Any, names: Iterable[str]) -> Document:
    """A row's id, time of creation, name and tags, and these other columns."""
    return {name: getattr(row, name) for name in ("id", "created_at", "name", "tags", *names)}
