"""Finding a file's separator, header and likely types from its first records. The parser reads the rest."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np

from .... import memory
from ....errors import Refusal
from ...options import Limits
from ...raw import Content, RawTable, Source, decode, make_warning
from ...raw.header import Row, count_cells, find_blank_rows, find_start, name_columns
from .parser import CsvParser
from .records import find_separator, read_head

_HEAD_BYTES = 2**20
_SAMPLE_CELLS = 5_000
_NO_SEPARATOR = "\x1f"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_SEPARATOR_LINE = re.compile(r'"?sep=([\t -~])"?[,;\t]*\r?\n', re.IGNORECASE)
_PLAIN_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"
_PLAIN_NUMBERS = re.compile(rf"(?:(?:{_PLAIN_NUMBER}|(NA|N/A|#N/A|NULL|null|\?))?\n)*", re.ASCII)
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_RULE = re.compile(r":?[-=][-=+]*:?")
_QUOTED = re.compile(r'"[^"]*"')
_BARE_IN_R = re.compile(r"\b(?:NA|NaN|Inf|TRUE|FALSE)\b|(?<=\d)e(?=[+-]\d)")


def read_csv(source: Source) -> RawTable:
    options, data = source.options, _as_utf8(source)
    text = data[:_HEAD_BYTES].decode(errors="ignore")
    stated = _SEPARATOR_LINE.match(text)
    skip = max(options.skip or 0, 1 if stated else 0)
    text = _after_lines(text, skip)
    given = _given_separator(options.delimiter or (stated[1] if stated else None))
    found = given or find_separator(text, source.wanted)
    separator = found or _NO_SEPARATOR
    head, lines = read_head(text, separator)
    start = find_start(head, source)
    first = start + (options.header is not False)
    header = head[start] if first > start else None
    has_rule = header is not None and first < len(head) and _is_rule(head[first], separator)
    first += has_rule
    rows = head[first:]
    width = _find_width(head[start:], source.limits)
    is_from_r = _quotes_all_text(_after_lines(text, lines[start]))
    if is_from_r:
        # Polars would take a quoted "NA" as missing too. The space that protects it is trimmed later.
        data = re.sub(rb'"NA"(?!")', b'"NA "', data)
        if header and rows and all(len(row) == len(header) + 1 and row[-1] for row in rows[:-1] or rows):
            header = ["", *header]  # R's write.table has no name over the row index
    parser = CsvParser(replace(source, data=data), separator, skip + lines[first], width, is_from_r)
    parser.is_aligned = (
        separator == " " and "  " in text and len({count_cells(row) for row in rows[:-1] if row}) < 2
    )
    plain, has_point = _choose_plain_numbers(parser, rows[: max(5, _SAMPLE_CELLS // width)])
    reading = {
        "encoding": options.encoding or "utf-8",
        "delimiter": found,
        "decimal": "." if has_point else None,
        "header": header is not None,
        "lines_skipped": skip + lines[start],
    }
    if source.wanted is None:  # classes are kept as typed, and their text would take a second parse
        plain.pop(_likely_target(header or head[start], options.target), None)
    columns, length = parser.read(plain)
    header_line = skip + lines[start] + 1 if header else None
    table = RawTable(columns, length, reading, parser.line_of, "line", header_line)
    table = table.without(parser.confirm_blank(find_blank_rows(columns)))
    table = name_columns(table, head[:start], header)
    if has_rule:
        line = skip + lines[first]
        message = f"Line {line} only underlines the header, so it was left out."
        table.warnings.append(make_warning("rule_left_out", message, line=line))
    _check_short_rows(table, parser, count_cells(header or head[start]))
    return table


def _likely_target(header: Row, target: str | None) -> int:
    return header.index(target) if target in header else count_cells(header) - 1


def _is_rule(row: Row, separator: str) -> bool:
    """Whether the row is a line of dashes, as Markdown and psql put below a header."""
    cells = [cell for cell in map(str.strip, row) if cell]
    shortest = 1 if separator == "|" and len(row) > len(cells) > 1 and not row[0] else 3
    return bool(cells) and all(len(cell) >= shortest and _RULE.fullmatch(cell) for cell in cells)


def _after_lines(text: str, count: int) -> str:
    return "".join(text.split("\n", count)[count:])


def _find_width(rows: Sequence[Row], limits: Limits) -> int:
    """The cells in a row, with space for a row index and for one trailing separator."""
    limits.check_shape(0, len(rows[0]) - rows[0].count(""))
    return min(max(map(len, rows)), max(map(count_cells, rows)) + 1, limits.columns + 2)


def _check_short_rows(table: RawTable, parser: CsvParser, names: int) -> None:
    """A row that lost a cell may have others in the wrong column. A prediction has nowhere to warn of it."""
    may_be_short = table.columns and table.columns[-1].has_nulls()
    line = parser.find_short_line(table.rows, names) if may_be_short else None
    if line is None:
        return
    problem = f"Line {line} has fewer cells than the table's {names} columns."
    if parser.source.wanted is not None:
        raise Refusal("short_row", f"{problem} Send an empty cell for each missing value.", line=line)
    message = f"{problem} The last ones were taken as missing."
    table.warnings.append(make_warning("short_row", message, line=line))


def _as_utf8(source: Source) -> Content:
    data = source.data
    # Bytes past ASCII are negative as int8, so one pass finds them and NUL.
    if source.options.encoding not in (None, "utf-8") or np.frombuffer(data, np.int8).min() <= 0:
        data = decode(source).encode()
    data = re.sub(rb"\r(?!\n)", b"\n", data) if b"\r" in data else data
    if data is not source.data:
        memory.charge(len(data))
    return data


def _given_separator(given: str | None) -> str | None:
    separator = _SEPARATOR_NAMES.get(given, given) if given else None
    if separator and (len(separator) > 1 or not separator.isascii() or separator in '"\r\n\0'):
        message = "The delimiter must be one ASCII character other than a quote, or the word tab or space."
        raise Refusal("bad_option", message, option="delimiter")
    return separator


def _quotes_all_text(text: str) -> bool:
    """Whether the header and every word are quoted, as R writes them. A bare NA is then no word."""
    if not text.startswith('"'):
        return False
    bare = _QUOTED.sub("", text[: 2**16]).partition('"')[0].rpartition("\n")[0]
    return not re.search(r"[^\W\d]", _BARE_IN_R.sub("", bare))


def _choose_plain_numbers(parser: CsvParser, sample: Sequence[Row]) -> tuple[dict[int, str], bool]:
    """The columns that the parser may read as numbers, and whether one of them proves a decimal point."""
    source, separator = parser.source, parser.separator
    plain = _find_plain_numbers(sample, parser.width) if _point_is_likely(source, separator, sample) else {}
    points = [cell for row in sample for index, cell in enumerate(row) if index in plain and "." in cell]
    if not all(map(_MAY_BE_THOUSANDS.fullmatch, points)):
        return plain, True
    data = source.data
    may_group = (points or separator != ",") and b"." in data and re.search(rb"\.[0-9]{3}", data)
    return ({} if may_group else plain), False


def _point_is_likely(source: Source, separator: str, sample: Sequence[Row]) -> bool:
    """Whether nothing speaks for a decimal comma."""
    options = source.options
    if options.decimal == "," or options.date_format or (separator != "," and source.wanted is not None):
        return False
    return separator != ";" and not re.search(r"\d,\d", "\n".join(map("\n".join, sample)))


def _find_plain_numbers(sample: Sequence[Row], width: int) -> dict[int, str]:
    """The columns that start with plain numbers, and how each is likely to mark a missing one."""
    columns = enumerate(islice(zip_longest(*sample, fillvalue=""), width))
    found = {index: _PLAIN_NUMBERS.fullmatch("\n".join(cells) + "\n") for index, cells in columns}
    markers = {index: plain[1] for index, plain in found.items() if plain and re.search(r"\d", plain[0])}
    usual = next(filter(None, markers.values()), "")
    return {index: marker or usual for index, marker in markers.items()}
