"""The file that a format's reader is given: its bytes, unpacked, and how to read them."""

import io
import mmap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from isal import igzip, isal_zlib

from ... import memory
from ...errors import Refusal
from ..cells import clean, match_spellings
from ..options import Limits, ReadOptions

_GZIP = b"\x1f\x8b"
_BLOCK_BYTES = 2**22
_WORTH_MAPPING = 2**20


class MappedFile(mmap.mmap):
    """A large file's bytes where they lie, since copying them would add a sixth to a large upload."""

    def __contains__(self, part: object) -> bool:
        return self.find(part, 0) >= 0  # type: ignore[arg-type]  # mmap's own way is byte by byte


Content = bytes | MappedFile


@dataclass(frozen=True)
class Source:
    """A file, unpacked, with all that its format needs to know."""

    data: Content
    options: ReadOptions
    limits: Limits
    wanted: Sequence[str] | None = None
    """At prediction, the names of the columns that matter."""

    def needed(self, names: Collection[str]) -> Collection[str]:
        """Those of a file's columns that must be read. A format may leave the others with no cells."""
        if self.wanted is None or set(names) <= set(self.wanted):
            return names
        if set(self.wanted) <= set(names):
            return self.wanted
        parts = [clean(part) for name in self.wanted for part in (name, *name.split(","))]
        return set(match_spellings(parts, names).values())


def read_content(body: BinaryIO, limits: Limits) -> Content:
    size = body.seek(0, io.SEEK_END)
    limits.check_bytes(size)
    body.seek(0)
    is_gzip = body.read(2) == _GZIP
    body.seek(0)
    if is_gzip:
        return _gunzip(body, limits)
    if size < _WORTH_MAPPING or isinstance(body, io.BytesIO):
        memory.charge(size)
        return body.read(size)  # with no size, it is copied twice
    return MappedFile(body.fileno(), size, access=mmap.ACCESS_READ)


def _gunzip(body: BinaryIO, limits: Limits) -> bytes:
    """Measured before any of it is kept, since a small file can unpack to any size."""
    try:
        with igzip.IGzipFile(fileobj=body, mode="rb") as packed:
            while packed.read(_BLOCK_BYTES):
                limits.check_bytes(packed.tell())
            size = packed.tell()
            memory.charge(size)
            packed.seek(0)
            return packed.read(size)
    except (OSError, EOFError, isal_zlib.error):  # type: ignore[misc]
        raise Refusal("bad_gzip", "The gzip file is damaged or cut short. Send it again.") from None


def decode(source: Source) -> str:
    encoding = source.options.encoding or "utf-8"
    try:
        with memory.charged(3 * len(source.data)):
            text = str(source.data, encoding).removeprefix("\ufeff")
            if encoding != "utf-8":
                text.encode()  # some codecs, such as UTF-7, let half a character through
    except LookupError:
        message = "The encoding is not known. Give one like utf-8, utf-16, cp1252 or cp1251 with encoding=."
        raise Refusal("bad_option", message, option="encoding") from None
    except ValueError as error:
        raise _not_text(source.data, getattr(error, "start", 0), f"is not {encoding} text") from None
    if "\0" in text:
        position = source.data.find(b"\0")
        raise _not_text(source.data, position, "holds a NUL, so the file is binary or in UTF-16")
    return text


def _not_text(data: Content, position: int, problem: str) -> Refusal:
    line = data[:position].count(b"\n") + 1
    return Refusal(
        "bad_encoding",
        f"Line {line} {problem}. Save the file as UTF-8, or name its encoding with encoding= "
        "(such as cp1252, cp1251 or utf-16).",
        line=line,
        option="encoding",
    )
