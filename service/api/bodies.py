"""Receiving a request's whole body before its view runs, so that a slow client holds nothing but a thread."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

from flask import Request

from ..errors import TooLarge
from ..table import ahead
from .lanes import Lanes
from .problems import Rejection

SMALL_BYTES = 64 << 10
HEAVY_BYTES = 16 << 20
HEAVY_CELLS = 2_000_000
STEP_BYTES = 1 << 20


class ReceivedRequest(Request):
    held: ExitStack | None = None
    """What a large request holds until its view has ended."""

    def close(self) -> None:
        super().close()
        if self.held:
            self.held.close()


def receive_body(request: ReceivedRequest, limit: int, lanes: Lanes) -> None:
    """Makes `request.stream` a seekable file."""
    environ, source = request.environ, request.stream
    length = None if "HTTP_TRANSFER_ENCODING" in environ else int(environ.get("CONTENT_LENGTH") or 0)
    _check_size(length or 0, limit)
    if length == 0:
        request.stream = io.BytesIO()
    elif length is not None and length <= SMALL_BYTES:
        with lanes.small_bodies.enter() as admitted:
            _check_place(admitted)
            request.stream = io.BytesIO(b"".join(_arriving(source, length, limit)))
    else:
        held = _hold_large_place(request, lanes)
        request.stream = held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        size = sum(ahead(request.stream.write, _arriving(source, length, limit), threads=1))
        request.stream.seek(0)
        held.enter_context(lanes.heavy_turns if size > HEAVY_BYTES else lanes.medium_turns)


def take_heavy_turn(request: Any, lanes: Lanes) -> None:
    """For a view that is about to hold a large table. The turn lasts as long as the view."""
    if request.held is None:
        _hold_large_place(request, lanes).enter_context(lanes.heavy_turns)


def _hold_large_place(request: ReceivedRequest, lanes: Lanes) -> ExitStack:
    held = ExitStack()
    _check_place(held.enter_context(lanes.large_bodies.enter()))
    request.held = held
    return held


def _arriving(source: IO[bytes], length: int | None, limit: int) -> Iterator[bytes]:
    size = 0
    while size != length and (piece := _read(source)):
        _check_size(size := size + len(piece), limit)
        yield piece
    if size < (length or 0):
        raise _broken_off()


def _read(source: IO[bytes]) -> bytes:
    try:
        return source.read(STEP_BYTES)
    except Exception:  # the server has its own errors for a lost or silent client and for a bad chunk
        raise _broken_off() from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge("body_too_large", f"The body is over the limit of {limit:,} bytes. Send less at once.")


def _check_place(admitted: bool) -> None:
    if not admitted:
        raise Rejection(429, "too_busy", "Too many uploads or large reads are under way. Try again shortly.")


def _broken_off() -> Rejection:
    return Rejection(400, "incomplete_body", "The body broke off before its end. Send it again.")
