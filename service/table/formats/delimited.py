"""Delimited text. The layout is found from the first records, and Polars parses the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, zip_longest

import numpy as np
import polars as pl

from ...errors import Refusal
from ..sheet import RawColumn, Sheet, Source
from ..threads import in_parallel
from .grid import Row, find_start, name_columns
from .records import find_separator, read_head, read_records, rewrite
from .survey import survey
from .text import decode

_HEAD_BYTES = 2**20
_NO_SEPARATOR = "\x1f"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_SEPARATOR_LINE = re.compile(r'"?sep=([\t -~])"?[,;\t]*\r?\n', re.IGNORECASE)
_PLAIN_NUMBERS = re.compile(r"(?:(?:-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)?\n)*+", re.ASCII)
_QUOTED = re.compile(r'"[^"]*"')
_BARE_IN_R = re.compile(r"\b(?:NA|NaN|Inf|TRUE|FALSE)\b|(?<=\d)e(?=[+-]\d)")


def read_delimited(source: Source) -> Sheet:
    options = source.options
    data = _as_utf8(source)
    skip = options.skip or 0
    text = data[:_HEAD_BYTES].decode(errors="ignore")
    if stated := _SEPARATOR_LINE.match(text):
        skip = max(skip, 1)
    text = "".join(text.split("\n", skip)[skip:])
    found = (
        _given_separator(options.delimiter) or (stated and stated[1]) or find_separator(text, source.wanted)
    )
    separator = _given_separator(found) or _NO_SEPARATOR
    head, lines = read_head(text, separator)
    start = find_start(head, source)
    first = start + (options.header is not False)
    header = head[start] if first > start else None
    width = max(map(len, head[start:]))
    source.limits.check_shape(0, len(head[start]) - head[start].count(""))
    width = min(width, source.limits.columns + 2)  # leaves room for a row index and a trailing separator

    from_r = _quotes_all_text(text.split("\n", lines[start])[-1])
    if from_r:
        # Polars would take a quoted "NA" as missing too. The space that protects it is trimmed later.
        data = re.sub(rb'"NA"(?!")', b'"NA "', data)
        if header and all(len(row) == len(header) + 1 and row[-1] for row in head[first:-1] or head[first:]):
            header = ["", *header] if width > len(header) else header  # write.table leaves the index unnamed
    body = _Body(replace(source, data=data), separator, skip + lines[first], width, ["NA"] if from_r else [])
    sample = head[first : first + max(5, 5_000 // width)]
    plain = _find_plain_numbers(sample, width) if _point_is_certain(source, separator, sample) else set()
    columns, rows = body.read(plain)
    has_point = any("." in cell for row in sample for index, cell in enumerate(row) if index in plain)
    reading = {
        "encoding": options.encoding or "utf-8",
        "delimiter": found,
        "decimal": "." if has_point else None,
        "header": header is not None,
        "lines_skipped": skip + lines[start],
    }
    header_line = skip + lines[start] + 1 if header else None
    sheet = Sheet(columns, rows, reading, body.line_of, "line", header_line)
    return name_columns(sheet, head[:start], header)


def _as_utf8(source: Source) -> bytes:
    data = source.data
    if source.options.encoding or not data.isascii() or 0 in data:
        data = decode(source).encode(errors="replace")
    return re.sub(rb"\r(?!\n)", b"\n", data) if b"\r" in data else data


def _given_separator(given: str | None) -> str | None:
    separator = _SEPARATOR_NAMES.get(given, given) if given else None
    if separator and (len(separator) > 1 or not separator.isascii() or separator in '"\r\n\0'):
        message = "The delimiter must be one ASCII character other than a quote, or the word tab."
        raise Refusal("bad_option", message, option="delimiter")
    return separator


def _quotes_all_text(text: str) -> bool:
    """Whether the header and every word are quoted, as R writes them. A bare NA is then no word."""
    if not text.startswith('"'):
        return False
    bare = _QUOTED.sub("", text[: 2**16]).partition('"')[0].rpartition("\n")[0]
    return not re.search(r"[^\W\d]", _BARE_IN_R.sub("", bare))


def _point_is_certain(source: Source, separator: str, sample: Sequence[Row]) -> bool:
    """Whether 1.234 can only be a little over one."""
    options = source.options
    if options.decimal == "," or options.date_format or (separator != "," and source.wanted is not None):
        return False
    return separator != ";" and not re.search(r"\d,\d", "\n".join(map("\n".join, sample)))


def _find_plain_numbers(sample: Sequence[Row], width: int) -> set[int]:
    columns = islice(zip_longest(*sample, fillvalue=""), width)
    return {
        index
        for index, cells in enumerate(columns)
        if any(cells) and _PLAIN_NUMBERS.fullmatch("\n".join(cells) + "\n")
    }


@dataclass
class _Body:
    """The records below the header."""

    source: Source
    separator: str
    skip: int
    width: int
    nulls: list[str]
    rewritten: bytes | None = None

    def read(self, plain: set[int]) -> tuple[list[RawColumn], int]:
        """The columns and their length. Those in `plain` are parsed straight to numbers, if they all are."""
        lines, has_leading_zeros, has_strict_quotes = survey(self.source.data, self.separator)
        self.source.limits.check_shape(lines - self.skip, min(self.width, self.source.limits.columns))
        frame = None
        if has_strict_quotes:
            frame = self._try(plain) if plain and not has_leading_zeros else None
            frame = self._try(set()) if frame is None else frame
        if frame is None:
            self.rewritten = rewrite(self.source, self.separator, self.skip, self.width)
            frame = self._parse(set())
        return in_parallel(self._column, frame.get_columns(), frame.height), frame.height

    def line_of(self, row: int) -> int:
        if b'"' not in self.source.data:
            return self.skip + row + 1
        records = read_records(self.source.data, self.separator, self.skip, self.width)
        return next(islice(records, row, None))[0]

    def _try(self, plain: set[int]) -> pl.DataFrame | None:
        try:
            return self._parse(plain)
        except pl.exceptions.PolarsError:
            return None

    def _parse(self, plain: set[int]) -> pl.DataFrame:
        return pl.read_csv(
            self.source.data if self.rewritten is None else self.rewritten,
            skip_lines=self.skip if self.rewritten is None else 0,
            has_header=False,
            separator=self.separator,
            schema={str(index): pl.Float64 if index in plain else pl.String for index in range(self.width)},
            null_values=self.nulls or None,
            missing_columns="insert",
            raise_if_empty=False,
        )

    @cached_property
    def _text(self) -> pl.DataFrame:
        return self._parse(set())

    def _as_typed(self, index: int) -> pl.Series:
        return self._text.to_series(index)

    def _column(self, cells: pl.Series) -> RawColumn:
        index = int(cells.name)
        if cells.dtype == pl.String:
            return RawColumn.of_text("", cells)
        # NumPy's memory comes in huge pages, so joining the chunks here is quicker than letting Polars do it.
        numbers = (
            np.concatenate([chunk.to_numpy() for chunk in cells.get_chunks()])
            if len(cells) > 10_000
            else cells.to_numpy()
        )
        if np.fmax.reduce(numbers, initial=0) >= 2**53 or np.fmin.reduce(numbers, initial=0) <= -(2**53):
            return RawColumn.of_text("", self._as_typed(index))  # an infinity, or perhaps a long code
        return RawColumn("", numbers, None, partial(self._as_typed, index))
