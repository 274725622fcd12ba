"""Delimited text record by record. This is slow, but forgives loose spacing and knows each record's line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ....errors import Refusal
from ...cells import clean, match_spellings
from ...raw import Content, Source
from ...raw.header import HEAD_ROWS, too_many_cells

_SEPARATORS = "\t;|,"  # on a tie the earlier wins, since a comma may be a decimal mark
_LONG_LINE = 2**20

csv.field_size_limit(2**31 - 1)  # cells have a limit of our own, with a message that names the place


def read_head(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """The first records, and the number of lines before each one and after the last."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    head, lines = [], [0]
    for record in islice(reader, HEAD_ROWS):
        head.append(record)
        lines.append(reader.line_num)
    return head, lines


def find_separator(text: str, wanted: Sequence[str] | None) -> str | None:
    """The separator that gives the most rows of one width. None means a single column."""
    first_line = clean(text.lstrip().partition("\n")[0]).strip('"')
    present = [separator for separator in _SEPARATORS if separator in text]
    if wanted and match_spellings(wanted, [first_line]):
        return None
    if len(present) < 2:
        return present[0] if present else None

    def evenness(separator: str) -> tuple[int, int]:
        records = [record for record in read_head(text, separator)[0] if len(record) > 1]
        widths = Counter(len(record) for record in records if not record[0].startswith("#"))
        rows = max(widths.values(), default=0)
        return rows + (separator in first_line), separator != "," or not re.search(r",[^\d]", first_line)

    return max(present, key=evenness)


def read_records(data: Content, separator: str, skip: int, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each record after the first `skip` lines, with the line that it starts on."""
    space_after_quote = re.compile(rf'(?<!")("(?:"")*) +(?={re.escape(separator)}|\r?$)')

    def lines() -> Iterator[str]:
        for number, line in enumerate(islice(io.BytesIO(data), skip, None), skip + 1):
            if len(line) > _LONG_LINE and line.count(separator.encode()) > _LONG_LINE:
                raise too_many_cells(number, width)
            text = line.decode()
            yield space_after_quote.sub(r"\1", text) if '" ' in text and separator != " " else text

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for record in reader:
            yield line, record
            line = skip + reader.line_num + 1
    except csv.Error:
        message = (
            f"Line {line}: a quote opens a cell and does not close at its end. "
            'Put quotes around the whole cell, and double each quote inside it: "5"" disk".'
        )
        raise Refusal("bad_quotes", message, line=line) from None


def rewrite(source: Source, separator: str, skip: int, width: int) -> bytes:
    """The same records as strict CSV, none of them wider than `width`."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    for line, record in read_records(source.data, separator, skip, width):
        if any(cell.strip() for cell in record[width:]):
            raise too_many_cells(line, width)
        writer.writerow(record[:width] or [""])
    return out.getvalue().encode()
