"""Receiving a request's whole body before its view runs, so that a slow client holds nothing but a thread."""

import io
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO

from flask import Response, current_app, g, request

from ...errors import TooLarge
from .concurrency import Idling, Slots
from .context import slots
from .problems import Rejection

SMALL_BYTES = 64 << 10
STEP_BYTES = 1 << 20
DISCARD_SECONDS = 30


def receive_body(limit: int) -> None:
    """Makes `request.stream` a seekable file."""
    environ, source = request.environ, request.stream
    length = None if "HTTP_TRANSFER_ENCODING" in environ else int(environ.get("CONTENT_LENGTH") or 0)
    _check_size(length or 0, limit)
    if length == 0:
        request.stream = io.BytesIO()
    elif length is not None and length <= SMALL_BYTES:
        with slots.required(Idling.SMALL_BODY):
            request.stream = io.BytesIO(b"".join(_arriving(source, length, limit)))
    else:
        held = g.held = ExitStack()
        held.enter_context(slots.required(Idling.LARGE_BODY))
        request.stream = held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        request.stream.writelines(_arriving(source, length, limit))
        request.stream.seek(0)


def release_held(_error: BaseException | None) -> None:
    """Gives back a large request's slot and its temporary file, once its view has ended."""
    if held := g.pop("held", None):
        held.close()


def discard_body_after(response: Response) -> None:
    """Many clients read no answer until they have sent their whole body, and would see only a broken pipe."""
    response.call_on_close(partial(_discard, request.input_stream, current_app.extensions["slots"]))


def _discard(source: IO[bytes], slots: Slots) -> None:
    deadline = time.monotonic() + DISCARD_SECONDS
    with slots.if_free(Idling.REFUSED_BODY) as is_free, suppress(Rejection):
        while is_free and time.monotonic() < deadline and _read(source, SMALL_BYTES):
            pass


def _arriving(source: IO[bytes], length: int | None, limit: int) -> Iterator[bytes]:
    size = 0
    while size != length and (piece := _read(source, STEP_BYTES)):
        _check_size(size := size + len(piece), limit)
        yield piece
    if size < (length or 0):
        raise _broken_off()


def _read(source: IO[bytes], size: int) -> bytes:
    try:
        return source.read(size)
    except Exception:  # the server has its own errors for a lost or silent client and for a bad chunk
        raise _broken_off() from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge("body_too_large", f"The body is over the limit of {limit:,} bytes. Send less at once.")


def _broken_off() -> Rejection:
    return Rejection(400, "incomplete_body", "The body broke off before its end. Send it again.")
