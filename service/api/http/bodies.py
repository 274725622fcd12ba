"""Receiving a request's whole body before its view runs, so that a slow client holds nothing but a thread."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Semaphore
from typing import IO

from flask import g, request

from ...errors import TooLarge
from .concurrency import try_acquire
from .context import slots
from .problems import Rejection

SMALL_BYTES = 64 << 10
HEAVY_BYTES = 16 << 20
STEP_BYTES = 1 << 20


def receive_body(limit: int) -> None:
    """Makes `request.stream` a seekable file."""
    environ, source = request.environ, request.stream
    length = None if "HTTP_TRANSFER_ENCODING" in environ else int(environ.get("CONTENT_LENGTH") or 0)
    _check_size(length or 0, limit)
    if length == 0:
        request.stream = io.BytesIO()
    elif length is not None and length <= SMALL_BYTES:
        with _slot_or_refusal(slots.small_bodies):
            request.stream = io.BytesIO(b"".join(_arriving(source, length, limit)))
    else:
        held = _hold_large_slot()
        request.stream = held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        size = sum(map(request.stream.write, _arriving(source, length, limit)))
        request.stream.seek(0)
        held.enter_context(slots.heavy_work if size > HEAVY_BYTES else slots.medium_work)


def hold_heavy_slot() -> None:
    """For a request that is about to load a large table. One with a large body has a slot already."""
    if "held" not in g:
        _hold_large_slot().enter_context(slots.heavy_work)


def release_held(_error: BaseException | None) -> None:
    """Gives back a large request's slots and its temporary file, once its view has ended."""
    if held := g.pop("held", None):
        held.close()


def _hold_large_slot() -> ExitStack:
    held = ExitStack()
    held.enter_context(_slot_or_refusal(slots.large_bodies))
    g.held = held
    return held


@contextmanager
def _slot_or_refusal(kind: Semaphore) -> Iterator[None]:
    with try_acquire(kind) as acquired:
        if not acquired:
            message = "Too many uploads or large reads are under way. Try again shortly."
            raise Rejection(429, "too_busy", message)
        yield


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


def _broken_off() -> Rejection:
    return Rejection(400, "incomplete_body", "The body broke off before its end. Send it again.")
