"""Receiving a request's whole body before its view runs, so that a slow client holds nothing but a thread."""

import io
import tempfile
from typing import IO

from flask import Request

from ..errors import TooLarge
from .lanes import Lanes
from .problems import Rejection

SMALL_BYTES = 64 << 10
STEP_BYTES = 1 << 20


class ReceivedRequest(Request):
    def close(self) -> None:
        super().close()
        if isinstance(body := vars(self).get("stream"), io.BufferedRandom):
            body.close()


def receive_body(request: Request, limit: int, lanes: Lanes) -> None:
    """Makes `request.stream` a seekable file."""
    environ, source = request.environ, request.stream
    length = None if "HTTP_TRANSFER_ENCODING" in environ else int(environ.get("CONTENT_LENGTH") or 0)
    _check_size(length or 0, limit)
    is_small = length is not None and length <= SMALL_BYTES
    request.stream = body = io.BytesIO() if is_small else tempfile.TemporaryFile()  # noqa: SIM115
    if length == 0:
        return
    with (lanes.small_bodies if is_small else lanes.large_bodies).enter() as admitted:
        if not admitted:
            raise Rejection(429, "too_many_uploads", "Too many uploads are under way. Try again shortly.")
        while body.tell() != length and (piece := _read(source)):
            _check_size(body.tell() + len(piece), limit)
            body.write(piece)
    if body.tell() < (length or 0):
        raise _broken_off()
    body.seek(0)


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
