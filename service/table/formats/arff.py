"""Weka's ARFF. A nominal or string attribute is categorical, whatever its values look like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from ...errors import Refusal
from ..cells import clean, quote
from ..raw import RawColumn, RawTable, Source, decode
from ..table import ColumnType

_VALUE = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}%'"][^\s,{}%]*+"""
_TOKEN = re.compile(rf"({_VALUE})|%.*|([^\s,])")
_PLAIN_ROW = re.compile(r"""[^\s'"{}%]*""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_VALUE})\s*(.*)", re.IGNORECASE)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES: dict[str, ColumnType] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "categorical",
    "date": "date",
}
_JAVA_DAY = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "dd": "%d"}
_JAVA_TIME = {"HH": "%H", "mm": "%M", "ss": "%S", "SSS": "%f", "Z": "%z"}
_JAVA_DATE = _JAVA_DAY | _JAVA_TIME | {"'": ""}


@dataclass(frozen=True)
class _Declaration:
    name: str
    type: ColumnType
    values: frozenset[str] | None = None
    date_pattern: str | None = None


def read_arff(source: Source) -> RawTable:
    lines = _read_lines(decode(source))
    declarations = list(_read_header(lines))
    line_numbers: list[int] = []
    values: list[list[str]] = [[] for _ in declarations]
    for number, line in lines:
        source.limits.check_shape(len(line_numbers) + 1, len(values))
        cells = _read_row(line, number)
        if len(cells) != len(values):
            raise _bad(number, f"the row has {len(cells)} values for {len(values)} attributes.")
        line_numbers.append(number)
        for column, cell in zip(values, cells, strict=True):
            column.append(cell)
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
        return _Declaration(name, "categorical", frozenset(_unquote(token) for token in tokens if token))
    type = _TYPES.get(_unquote(tokens[0]).lower()) if tokens else None
    if type is None:
        problem = (
            f"attribute {quote(name)} is not numeric, nominal, string or date, which are the types read."
        )
        raise _bad(line, problem, "unsupported_arff")
    java_pattern = _unquote(tokens[1]) if type == "date" and len(tokens) > 1 else ""
    pattern = re.sub("|".join(_JAVA_DATE), lambda found: _JAVA_DATE[found[0]], java_pattern)
    return _Declaration(name, type, date_pattern=pattern)


def _read_row(line: str, number: int) -> list[str]:
    if _PLAIN_ROW.fullmatch(line):
        return line.removesuffix(",").split(",")
    tokens = _TOKEN.findall(line)
    if any(sign == "{" for _, sign in tokens):
        problem = (
            "the sparse format and row weights in braces are not read. Save the data as dense ARFF or CSV."
        )
        raise _bad(number, problem, "unsupported_arff")
    if any(sign for _, sign in tokens):
        raise _bad(number, "a quote or a brace has no partner.")
    return [_unquote(value) for value, _ in tokens if value]


def _unquote(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])


def _read_column(declared: _Declaration, cells: list[str], table: RawTable) -> RawColumn:
    def refuse(value: str, problem: str) -> Refusal:
        return table.refusal("bad_arff", cells.index(value), declared.name, f"{quote(value)} {problem}")

    if declared.values is not None and (undeclared := set(cells) - declared.values - {"?"}):
        first = next(cell for cell in cells if cell in undeclared)
        raise refuse(first, "is not among the attribute's values.")
    if declared.date_pattern:
        iso = {"?": "?"}
        for cell in cells:
            try:
                iso[cell] = iso.get(cell) or datetime.strptime(cell, declared.date_pattern).isoformat()
            except (ValueError, re.error):
                raise refuse(cell, "does not fit the attribute's date format.") from None
        cells = [iso[cell] for cell in cells]
    return RawColumn.of_text(declared.name, pl.Series(cells, dtype=pl.String), declared.type)
