"""Any rows as a request's body: a file, so that it is sent in parts and can be sent again."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import quote

import httpx

from ..connection import CHUNK_BYTES, Connection
from .classes import Target
from .frames import Frame, as_frame
from .records import as_records, target_of, write_records

Rows = Any
"""A pandas or Polars frame, a list of dicts, one dict, a path, an open file, or a file's bytes."""

_MEMORY_BYTES = 16 << 20
"""A larger body waits in a temporary file."""


@dataclass
class Body:
    file: IO[bytes]
    options: dict[str, Any] = field(default_factory=dict)
    """How the service is to read the file."""
    headers: dict[str, str] = field(default_factory=dict)
    target: Callable[[str], Target | None] = lambda name: None
    """Gives the values that the caller has in a column, where those have types."""
    frame: Frame | None = None

    def post(self, connection: Connection, path: str, options: dict[str, Any]) -> httpx.Response:
        return connection.request("POST", path, options | self.options, file=self.file, headers=self.headers)


def is_file(rows: Rows) -> bool:
    return isinstance(rows, str | os.PathLike | bytes) or hasattr(type(rows), "read")


@contextmanager
def open_body(rows: Rows) -> Iterator[Body]:
    with ExitStack() as stack:
        if (frame := as_frame(rows)) is not None:
            yield stack.enter_context(frame_body(frame))
        elif isinstance(rows, str | os.PathLike):
            path = Path(rows).expanduser()
            file = stack.enter_context(path.open("rb"))
            # The name tells the format, and is the dataset's name unless that is given.
            headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(os.fsencode(path.name))}"}
            yield Body(
                file if file.seekable() else _copy(file, stack.enter_context(_spool())), headers=headers
            )
        elif isinstance(rows, bytes):
            yield Body(io.BytesIO(rows))
        elif is_file(rows):
            yield Body(_copy(rows, stack.enter_context(_spool())))
        else:
            records, spool = as_records(rows), stack.enter_context(_spool())
            write_records(records, spool)
            yield Body(spool, {"format": "json"}, target=partial(target_of, records))


@contextmanager
def frame_body(frame: Frame, numbered: bool = False) -> Iterator[Body]:
    with _spool() as spool:
        yield Body(spool, frame.write(spool, numbered), target=frame.target, frame=frame)


def _spool() -> IO[bytes]:
    return SpooledTemporaryFile(_MEMORY_BYTES)


def _copy(source: IO[Any], spool: IO[bytes]) -> IO[bytes]:
    while chunk := source.read(CHUNK_BYTES):
        spool.write(chunk.encode() if isinstance(chunk, str) else chunk)
    return spool
