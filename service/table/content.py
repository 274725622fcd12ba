"""A file's bytes, unpacked."""

import io
from typing import BinaryIO

from isal import igzip, isal_zlib

from ..errors import Refusal
from .options import Limits

_GZIP = b"\x1f\x8b"
_BLOCK_BYTES = 2**22


def read_content(body: BinaryIO, limits: Limits) -> bytes:
    limits.check_bytes(size := body.seek(0, io.SEEK_END))
    body.seek(0)
    is_packed = body.read(2) == _GZIP
    body.seek(0)
    return _unpack(body, limits) if is_packed else body.read(size)  # with no size, it is copied twice


def _unpack(body: BinaryIO, limits: Limits) -> bytes:
    """Measured before any of it is kept, since a small file can unpack to any size."""
    try:
        with igzip.IGzipFile(fileobj=body, mode="rb") as packed:
            while packed.read(_BLOCK_BYTES):
                limits.check_bytes(packed.tell())
            size = packed.tell()
            packed.seek(0)
            return packed.read(size)
    except (OSError, EOFError, isal_zlib.error):  # type: ignore[misc]
        raise Refusal("bad_gzip", "The gzip file is damaged or cut short. Send it again.") from None
