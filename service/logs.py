"""Logs as one JSON object a line, on standard error. A record's `extra` fields become keys."""

import logging
import os
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

from .errors import Refusal
from .store.database import UNAVAILABLE, describe_outage

_STDERR = 2
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        facts = {key: value for key, value in vars(record).items() if key not in _BUILT_IN}
        if record.exc_info and (error := record.exc_info[1]):
            facts |= _describe(error)
        return _line(record.levelname.lower(), record.name, record.getMessage(), facts).decode()


def info_directly(logger: logging.Logger, message: str, **facts: Any) -> None:
    """Like `logger.info`, for each request's line. Going through `logging` would slow fetches by 10%."""
    if logger.isEnabledFor(logging.INFO):
        with suppress(OSError):
            os.write(_STDERR, _line("info", logger.name, message, facts) + b"\n")


def _line(level: str, logger: str, message: str, facts: dict[str, Any]) -> bytes:
    entry = {
        "time": datetime.now(UTC),
        "level": level,
        "logger": logger,
        "pid": os.getpid(),
        "message": message,
    }
    return orjson.dumps(entry | facts, default=str, option=orjson.OPT_UTC_Z)


def _describe(error: BaseException) -> dict[str, Any]:
    """An exception's message may quote a user's data, so only its type and its place are logged."""
    if isinstance(error, UNAVAILABLE):
        return {"error": describe_outage(error)}
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": type(error).__name__, "stack": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}


def configure_logs(level: str) -> None:
    if level.upper() not in logging.getLevelNamesMapping():
        raise Refusal("bad_setting", f"GAINTREE_LOG_LEVEL must be info, warning or error, not {level!r}.")
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("gaintree").setLevel(level.upper())
    # DBOS writes plain text unless its logger has a handler.
    dbos = logging.getLogger("dbos")
    dbos.handlers, dbos.propagate = [handler], False
    dbos.setLevel(logging.WARNING)
