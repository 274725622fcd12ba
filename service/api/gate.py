"""What every request passes before its view: access, a sound address, and the arrival of its body."""

from typing import Any
from urllib.parse import unquote_to_bytes

from flask import Flask, Request, request

from ..settings import Settings
from ..store.queries import NotFound
from .access import check_access
from .bodies import receive_body
from .lanes import Lanes
from .observing import ROUTE
from .parsing import unknown
from .problems import Rejection

JSON_BYTES = 4 << 20


def install(app: Flask, settings: Settings, lanes: Lanes) -> None:
    @app.before_request
    def admit() -> None:
        asked: Any = request._get_current_object()  # type: ignore[attr-defined]  # the proxy is slow
        rule = asked.environ[ROUTE] = asked.url_rule
        marks = getattr(app.view_functions[rule.endpoint], "__dict__", {}) if rule else {}
        check_access(asked, settings, marks)
        if rule is None:
            return
        if "\0" in asked.path:  # no id holds one, and PostgreSQL could not be asked
            raise NotFound("path", asked.path, "/docs lists them.")
        if asked.query_string:
            _check_query(asked, marks.get("takes_query", True))
        if asked.method not in ("GET", "HEAD"):
            limit = (
                min(JSON_BYTES, settings.max_body_bytes) if "takes_json" in marks else settings.max_body_bytes
            )
            receive_body(asked, limit, lanes)


def _check_query(asked: Request, takes_query: bool) -> None:
    try:
        asked.query_string.decode()
        unquote_to_bytes(asked.query_string).decode()
    except UnicodeDecodeError:
        message = "The query is not UTF-8. Percent-encode its values, and write % itself as %25."
        raise Rejection(400, "invalid_query", message) from None
    if asked.args and not takes_query:
        raise unknown("parameter", next(iter(asked.args)), ())
