"""Every error as an RFC 9457 problem document."""

import errno
import logging
from typing import Any

from flask import Response, jsonify, request
from werkzeug.exceptions import HTTPException
from werkzeug.http import HTTP_STATUS_CODES

from ...errors import Refusal, TooLarge
from ...jobs import QueueFull
from ...memory import Busy
from ...store.engine.database import UNAVAILABLE
from ...store.queries import Conflict, NotFound
from .telemetry import REQUEST_ID

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2
_LONGEST_DETAIL, _LONGEST_PLACE = 4000, 300

log = logging.getLogger(__name__)


class Rejection(Refusal):
    """A refusal for a reason that only HTTP has."""

    def __init__(self, status: int, code: str, message: str, **place: str | int) -> None:
        super().__init__(code, message, **place)
        self.status = status


_STATUSES = {NotFound: 404, Conflict: 409, TooLarge: 413, QueueFull: 429, Busy: 429}
_HEADERS = {
    401: {"WWW-Authenticate": 'Basic realm="Gaintree", charset="UTF-8", Bearer realm="Gaintree"'},
    429: {"Retry-After": str(RETRY_SECONDS)},
    503: {"Retry-After": str(RETRY_SECONDS)},
}


def answer(error: Exception) -> Response:
    document = {**as_document(_as_rejection(error)), "request_id": request.environ[REQUEST_ID]}
    response = jsonify(document)
    response.status_code, response.content_type = document["status"], MEDIA_TYPE
    response.headers.update(_HEADERS.get(response.status_code, {}))
    if methods := getattr(error, "valid_methods", None):
        response.allow.update(sorted(methods))
    return response


def as_document(rejection: Rejection) -> dict[str, Any]:
    return {
        "type": "about:blank",
        "title": HTTP_STATUS_CODES[rejection.status],
        "status": rejection.status,
        "detail": shorten(str(rejection), _LONGEST_DETAIL),
        "code": rejection.code,
        **{
            name: shorten(value, _LONGEST_PLACE) if isinstance(value, str) else value
            for name, value in rejection.place.items()
        },
    }


def shorten(text: str, longest: int) -> str:
    """Cuts out the middle, since a message ends with its advice. Users' text in one may be of any length."""
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[-(longest // 2) :]}"


def _as_rejection(error: Exception) -> Rejection:
    if isinstance(error, Rejection):
        return error
    if isinstance(error, Refusal):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
        return Rejection(status, error.code, str(error), **error.place)
    if isinstance(error, HTTPException):
        return _from_werkzeug(error)
    request_id = {"request_id": request.environ[REQUEST_ID]}
    # The text of any other error may quote a password or a user's data, so the answer never does.
    if isinstance(error, UNAVAILABLE):
        log.warning("The database is unavailable", exc_info=error, extra=request_id)
        message = "The database is unreachable, full or too busy. Try again shortly."
        return Rejection(503, "database_unavailable", message)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        log.warning("The disk is full", exc_info=error, extra=request_id)
        return Rejection(503, "disk_full", "The server's disk is full. Try again later.")
    log.error("A request failed", exc_info=error, extra=request_id)
    return Rejection(500, "internal_error", "This is a fault in Gaintree. Its log has this request_id.")


def _from_werkzeug(error: HTTPException) -> Rejection:
    """The names come from Werkzeug, since those in `http.HTTPStatus` differ between versions of Python."""
    status = error.code or 500
    if error is not request.routing_exception:
        detail = error.description or error.name
    elif status == 405:
        detail = f"{request.method} is not allowed here. The Allow header lists what is."
    else:
        detail = "No endpoint has this path. /docs lists them."
    code = "body_too_large" if status == 413 else error.name.lower().replace(" ", "_")
    return Rejection(status, code, detail)
