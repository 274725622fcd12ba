"""The request headers that views honour: `Accept`, `Idempotency-Key` and `Prefer: wait=N` (RFC 7240)."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from flask import request

from ...jobs.waiting import stopping_when
from ...usecases.idempotency import RequestKey
from .concurrency import SHOULD_STOP_WAITING, Idling
from .context import slots

MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "parquet": "application/vnd.apache.parquet"}
MAX_WAIT_SECONDS = 3600


_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', re.IGNORECASE)


def accepted_format(*others: str) -> str:
    """`json`, unless the path's extension names one of these other formats, or the client prefers one."""
    if (extension := request.path.rpartition(".")[2]) in others:
        return extension
    formats = {MEDIA_TYPES[name]: name for name in ("json", *others)}
    return formats[request.accept_mimetypes.best_match(formats, MEDIA_TYPES["json"])]


def request_key(headers: Mapping[str, str]) -> RequestKey | None:
    key = headers.get("idempotency_key")
    return RequestKey(key, [request.path, request.args.to_dict(flat=False)]) if key else None


@contextmanager
def preferred_wait(headers: Mapping[str, str]) -> Iterator[float]:
    """The seconds for which the block may wait.

    They are 0 when too many clients are waiting already, since a server may ignore any preference. A wait
    also ends when its client hangs up, or the server begins to stop.
    """
    if preference := _WAIT.search(headers.get("prefer", "")):
        should_stop = request.environ.get(SHOULD_STOP_WAITING, lambda: False)
        with slots.if_free(Idling.FOR_JOB) as is_free, stopping_when(should_stop):
            yield min(float(preference[1]), MAX_WAIT_SECONDS) if is_free else 0
    else:
        yield 0
