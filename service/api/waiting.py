"""`Prefer: wait=N` (RFC 7240)."""

import re

from flask import request
from sqlalchemy import ColumnElement

from ..store.models import FINAL
from .context import jobs, lanes

MAX_WAIT_SECONDS = 3600

PREFER = {
    "name": "Prefer",
    "description": "`wait=N` holds the answer until the work ends or N seconds pass.",
    "schema": {"type": "string", "example": "wait=30"},
}

_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', re.IGNORECASE)


def wait_if_preferred(runs: ColumnElement[bool]) -> None:
    """Holds the request while any of these runs is active. Call it with no session open.

    When too many clients are waiting already it returns at once, as a server may with any preference.
    """
    if preference := _WAIT.search(request.headers.get("Prefer", "")):
        with lanes.waiting.enter() as admitted:
            if admitted:
                jobs.wait(runs, min(float(preference[1]), MAX_WAIT_SECONDS))


def created_or_accepted(status: str) -> int:
    return 201 if status in FINAL else 202
