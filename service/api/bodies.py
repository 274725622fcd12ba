"""Receiving a request's whole body before its view runs, so that a slow client holds nothing but a thread."""

import io
import tempfile
from typing import IO

from flask import Flask, g, request

from ..errors import TooLarge
from .blueprint import has_mark
from .context import lanes, settings
from .problems import Rejection

SMALL_BYTES = 64 << 10
JSON_BYTES = 4 << 20
STEP_BYTES = 1 << 20


def install(app: Flask) -> None:
    app.before_request(_receive)
    app.teardown_request(_discard)


def _receive() -> None:
    """Makes `request.stream` a seekable file."""
    length, chunked = request.content_length, "HTTP_TRANSFER_ENCODING" in request.environ
    if not (length or chunked) or request.routing_exception:
        return
    limit = min(JSON_BYTES, settings.max_body_bytes) if has_mark("takes_json") else settings.max_body_bytes
    _check_size(length or 0, limit)
    is_small = length is not None and length <= SMALL_BYTES
    with (lanes.small_bodies if is_small else lanes.large_bodies).enter() as admitted:
        if not admitted:
            raise Rejection(429, "too_many_uploads", "Too many uploads are under way. Try again shortly.")
        g.body = body = io.BytesIO() if is_small else tempfile.TemporaryFile()  # noqa: SIM115
        _copy(request.stream, body, limit)
    if body.tell() < (length or 0):
        raise _broken_off()
    body.seek(0)
    request.stream = body


def _copy(source: IO[bytes], body: IO[bytes], limit: int) -> None:
    while piece := _read(source):
        _check_size(body.tell() + len(piece), limit)
        body.write(piece)


def _read(source: IO[bytes]) -> bytes:
    try:
        return source.read(STEP_BYTES)
    except Exception:  # the server has its own errors for a lost or silent client and for a bad chunk
        raise _broken_off() from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge("body_too_large", f"The body is over the limit of {limit:,} bytes. Send less at once.")


def _broken_off() -> Rejection:
    return Rejection(400, "incomplete_body", "The body broke off before its end. Send it again.")


def _discard(_error: BaseException | None) -> None:
    if body := g.get("body"):
        body.close()
