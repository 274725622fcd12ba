"""Bytes as text."""

from ...errors import Refusal
from ..content import Content
from ..sheet import Source


def decode(source: Source) -> str:
    encoding = source.options.encoding or "utf-8"
    try:
        text = str(source.data, encoding).removeprefix("\ufeff")
        if encoding != "utf-8":
            text.encode()  # some codecs, such as UTF-7, let half a character through
    except LookupError:
        message = "The encoding is not known. Give one like utf-8, utf-16, cp1252 or cp1251 with encoding=."
        raise Refusal("bad_option", message, option="encoding") from None
    except ValueError as error:
        raise _not_text(source.data, getattr(error, "start", 0), f"is not {encoding} text") from None
    if "\0" in text:
        raise _not_text(
            source.data, source.data.find(b"\0"), "holds a NUL, so the file is binary or in UTF-16"
        )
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
