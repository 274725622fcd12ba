"""A file's bytes, unpacked."""

import io
import mmap
from typing import BinaryIO

from isal import igzip, isal_zlib

from ..errors import Refusal
from .options import Limits

_GZIP = b"\x1f\x8b"
_BLOCK_BYTES = 2**22
_WORTH_MAPPING = 2**20


class MappedFile(mmap.mmap):
    """A large file's bytes where they lie, since a copy would cost as much as receiving them did."""

    def __contains__(self, part: object) -> bool:
        return self.find(part, 0) >= 0  # type: ignore[arg-type]  # mmap's own way is byte by byte


Content = bytes | MappedFile


def read_content(body: BinaryIO, limits: Limits) -> Content:
    limits.check_bytes(size := body.seek(0, io.SEEK_END))
    body.seek(0)
    is_packed = body.read(2) == _GZIP
    body.seek(0)
    if is_packed:
        return _unpack(body, limits)
    if size < _WORTH_MAPPING or isinstance(body, io.BytesIO):
        return body.read(size)  # with no size, it is copied twice
    return MappedFile(body.fileno(), size, access=mmap.ACCESS_READ)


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
