"""Weka's ARFF. A nominal or string attribute is categorical, whatever its values look like."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from ... import memory
from ...errors import Refusal
from ..cells import clean, quote
from ..footprint import OBJECT_BYTES, TEXT_BYTES, charge_cells
from ..raw import RawColumn, RawTable, Source, decode
from ..table import ColumnType
from .java_dates import strptime_pattern, to_iso

_VALUE = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}%'"][^\s,{}%]*+"""
_TOKEN = re.compile(rf"({_VALUE})|%.*|([^\s,])")
_PLAIN_ROW = re.compile(r"""[^\s'"{}%]*""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_VALUE})\s*(.*)", re.IGNORECASE)
_INDEX = re.compile(r"[0-9]{1,9}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES: dict[str, ColumnType] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "categorical",
    "date": "date",
}
_EPOCH = "1970-01-01T00:00:00"
_OMITTED: dict[ColumnType, str] = {"numeric": "0", "date": _EPOCH, "categorical": "?"}


@dataclass(frozen=True)
class _Declaration:
    name: str
    type: ColumnType
    omitted: str
    """The cell that a sparse row leaves out: zero, or the first nominal value. A string's is not known."""
    values: frozenset[str] | None = None
    date_pattern: str | None = None


def read_arff(source: Source) -> RawTable:
    text = decode(source)
    memory.charge(2 * len(text) + OBJECT_BYTES * sum(map(text.count, "\n\r, \t")))
    lines = _read_lines(text)
    declarations = list(_read_header(lines))
    rows = list(lines)
    source.limits.check_shape(len(rows), len(declarations))
    charge_cells(len(rows), len(declarations), TEXT_BYTES)
    values: list[list[str]] = [[] for _ in declarations]
    for row, (number, line) in enumerate(rows):
        for index, cell in _read_row(line, number, len(values)):
            column = values[index]
            if len(column) < row:
                column += [declarations[index].omitted] * (row - len(column))
            column.append(cell)
    line_numbers = [number for number, _ in rows]
    reading = {"encoding": source.options.encoding or "utf-8", "decimal": "."}
    table = RawTable([], len(line_numbers), reading, lambda row: line_numbers[row], "line")
    table.columns = [_read_column(*pair, table) for pair in zip(declarations, values, strict=True)]
    return table


def _bad(line: int, problem: str, code: str = "bad_arff") -> Refusal:
    return Refusal(code, f"Line {line}: {problem}", line=line)


def _read_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if line and line[0] != "%":
            yield number, line


def _read_header(lines: Iterator[tuple[int, str]]) -> Iterator[_Declaration]:
    for number, line in lines:
        if line.lower().startswith("@data"):
            return
        if found := _ATTRIBUTE.fullmatch(line):
            yield _declare(clean(_unquote(found[1])), found[2], number)
        elif not line.lower().startswith("@relation"):
            raise _bad(number, "an ARFF header has only @relation, @attribute and @data lines.")
    raise Refusal("bad_arff", "The ARFF file has no @data line.")


def _declare(name: str, kind: str, line: int) -> _Declaration:
    tokens = [value for value, _ in _TOKEN.findall(kind)]
    if kind.startswith("{"):
        values = [_unquote(token) for token in tokens if token]
        return _Declaration(name, "categorical", values[0] if values else "?", frozenset(values))
    type = _TYPES.get(_unquote(tokens[0]).lower()) if tokens else None
    if type is None:
        problem = (
            f"attribute {quote(name)} is not numeric, nominal, string or date, which are the types read."
        )
        raise _bad(line, problem, "unsupported_arff")
    java_pattern = _unquote(tokens[1]) if type == "date" and len(tokens) > 1 else ""
    try:
        return _Declaration(name, type, _OMITTED[type], date_pattern=strptime_pattern(java_pattern))
    except KeyError as letter:
        problem = f"the date format of attribute {quote(name)} has the letter {letter}, which is not read."
        raise _bad(line, problem, "unsupported_arff") from None


def _read_row(line: str, number: int, width: int) -> Iterable[tuple[int, str]]:
    """The cells that the row states, each with its attribute's index."""
    cells = _read_values(line, number)
    if line.startswith("{"):
        return _pair_with_indexes(cells, number, width)
    if len(cells) != width:
        raise _bad(number, f"the row has {len(cells)} values for {width} attributes.")
    return enumerate(cells)


def _read_values(line: str, number: int) -> list[str]:
    if _PLAIN_ROW.fullmatch(line):
        return line.removesuffix(",").split(",")
    tokens = _TOKEN.findall(line)
    signs = "".join(sign for _, sign in tokens)
    expected = "{}" if line.startswith("{") else ""
    if signs == expected + "{}":
        problem = "row weights in braces are not read. Make them an attribute, for a run's weight_column."
        raise _bad(number, problem, "unsupported_arff")
    if signs != expected:
        raise _bad(number, "a quote or a brace has no partner.")
    return [_unquote(value) for value, _ in tokens if value]


def _pair_with_indexes(values: list[str], number: int, width: int) -> Iterable[tuple[int, str]]:
    indexes = [int(text) if _INDEX.fullmatch(text) else width for text in values[::2]]
    if len(values) % 2 or len(set(indexes)) < len(indexes) or any(index >= width for index in indexes):
        problem = f"a sparse row must pair each value with its own index, from 0 to {width - 1}."
        raise _bad(number, problem)
    return zip(indexes, values[1::2], strict=True)


def _unquote(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])


def _read_column(declared: _Declaration, cells: list[str], table: RawTable) -> RawColumn:
    def refuse(value: str, problem: str) -> Refusal:
        return table.refusal("bad_arff", cells.index(value), declared.name, f"{quote(value)} {problem}")

    cells = cells + [declared.omitted] * (table.rows - len(cells))
    if declared.values is not None and (undeclared := set(cells) - declared.values - {"?"}):
        first = next(cell for cell in cells if cell in undeclared)
        raise refuse(first, "is not among the attribute's values.")
    if declared.date_pattern:
        iso = {"?": "?", _EPOCH: _EPOCH}
        for cell in cells:
            try:
                iso[cell] = iso.get(cell) or to_iso(cell, declared.date_pattern)
            except (ValueError, re.error):
                raise refuse(cell, "does not fit the attribute's date format.") from None
        cells = [iso[cell] for cell in cells]
    return RawColumn.of_text(declared.name, pl.Series(cells, dtype=pl.String), declared.type)
