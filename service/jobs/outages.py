"""How a worker sits out a database that is down, read-only or full."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from ..store.engine.database import UNAVAILABLE

log = logging.getLogger(__name__)
T = TypeVar("T")


def retrying(action: Callable[..., T], *arguments: Any) -> T:
    """Calls `action` again each second for as long as the outage lasts."""
    while True:
        try:
            return action(*arguments)
        except UNAVAILABLE:
            log.warning("Waiting for the database", exc_info=True)
            time.sleep(1)
