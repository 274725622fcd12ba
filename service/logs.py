"""Logs on standard error: lines for people in a terminal, and one JSON object a line elsewhere.

A record's `extra` fields are its facts, which become the object's keys.
"""

import logging
import os
import threading
import traceback
from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

from .errors import Refusal
from .store.engine.database import UNAVAILABLE, describe_outage

log = logging.getLogger(__name__)

_STDERR = 2
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _LineFormatter(logging.Formatter, ABC):
    def format(self, record: logging.LogRecord) -> str:
        facts = {key: value for key, value in vars(record).items() if key not in _BUILT_IN}
        if record.exc_info and (error := record.exc_info[1]):
            facts |= _describe(error)
        return self.line(record.levelname.lower(), record.name, record.getMessage(), facts).decode()

    @abstractmethod
    def line(self, level: str, logger: str, message: str, facts: dict[str, Any]) -> bytes: ...


class JsonFormatter(_LineFormatter):
    def line(self, level: str, logger: str, message: str, facts: dict[str, Any]) -> bytes:
        entry = {
            "time": datetime.now(UTC),
            "level": level,
            "logger": logger,
            "pid": os.getpid(),
            "message": message,
        }
        return orjson.dumps(entry | facts, default=str, option=orjson.OPT_UTC_Z)


class TextFormatter(_LineFormatter):
    def line(self, level: str, logger: str, message: str, facts: dict[str, Any]) -> bytes:
        if message == "request":
            method, route, status, seconds = map(facts.pop, ("method", "route", "status", "seconds"))
            message = f"{method} {route} {status} in {seconds * 1000:,.1f} ms"
        stack = facts.pop("stack", ())
        named = [
            f"{name}={round(value, 3) if isinstance(value, float) else value}"
            for name, value in facts.items()
            if value is not None and name != "url"  # the message has it
        ]
        line = "  ".join([f"{datetime.now():%H:%M:%S} {level:7} {message}", *named])
        return "\n    ".join([line, *stack]).encode(errors="replace")


_FORMATTERS = {"json": JsonFormatter(), "text": TextFormatter()}
_formatter = _FORMATTERS["json"]


def info_directly(logger: logging.Logger, message: str, **facts: Any) -> None:
    """Like `logger.info`, for each request's line. Going through `logging` would slow fetches by 10%."""
    if logger.isEnabledFor(logging.INFO):
        with suppress(OSError):
            os.write(_STDERR, _formatter.line("info", logger.name, message, facts) + b"\n")


def _describe(error: BaseException) -> dict[str, Any]:
    """An exception's message may quote a user's data, so only its type and its place are logged."""
    if isinstance(error, UNAVAILABLE):
        return {"error": describe_outage(error)}
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": type(error).__name__, "stack": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}


def configure_logs(level: str, form: str = "") -> None:
    global _formatter
    if level.upper() not in logging.getLevelNamesMapping():
        raise Refusal("bad_setting", f"GAINTREE_LOG_LEVEL must be info, warning or error, not {level!r}.")
    form = form.lower() or ("text" if os.isatty(_STDERR) else "json")
    if form not in _FORMATTERS:
        raise Refusal("bad_setting", f"GAINTREE_LOG_FORMAT must be text or json, not {form!r}.")
    _formatter = _FORMATTERS[form]
    handler = logging.StreamHandler()
    handler.setFormatter(_formatter)
    threading.excepthook = lambda failure: log.error("A thread failed", exc_info=failure.exc_value)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("gaintree").setLevel(level.upper())
    # DBOS writes plain text unless its logger has a handler.
    dbos = logging.getLogger("dbos")
    dbos.handlers, dbos.propagate = [handler], False
    dbos.setLevel(logging.WARNING)
    # Recovery may delete a cancelled job's workflow just as a worker takes it, which harms nothing.
    dbos.addFilter(lambda record: not record.getMessage().endswith("Workflow status not found"))
