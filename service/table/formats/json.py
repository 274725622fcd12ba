"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from ... import memory
from ...errors import Refusal
from ..cells import clean, match_spellings, quote
from ..footprint import NUMBER_BYTES, OBJECT_BYTES, charge_cells
from ..raw import RawColumn, RawTable, Source, decode

Pairs = tuple[tuple[str, Any], ...]
Columns = dict[str, list[Any]]

_SMALL_BYTES = 2**24
_SHAPES = 'Send a list of objects, {"rows": [...]} with no other field, or one object a line.'
_OPENING = re.compile(r'\s*(\{\s*"rows"\s*:\s*)?\[\s*')
_LONG_INTEGER = re.compile(r":\s*+-?[0-9]{19}")
_GAP = re.compile(r"\s*(,)?\s*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_decode_at = json.JSONDecoder(object_pairs_hook=tuple).raw_decode


def read_json(source: Source) -> RawTable:
    text = decode(source)
    memory.charge(len(text) + OBJECT_BYTES * text.count(":"))
    opening = _OPENING.match(text)
    reading = {"format": "json" if opening else "jsonl", "encoding": source.options.encoding or "utf-8"}
    table = RawTable([], 0, reading, unit="row" if opening else "line")
    if opening and (by_key := _parse_at_once(text, is_wrapped=bool(opening[1]))):
        names = _name_keys(by_key, source, table, 0)
        columns = dict(zip(names, by_key.values(), strict=True))
        table.rows = len(columns[names[0]])
        source.limits.check_shape(table.rows, len(columns))
    else:
        columns = _parse_by_row(text, opening, source, table)
    needed = source.needed(columns)
    charge_cells(table.rows, len(needed), NUMBER_BYTES)
    table.columns = [
        _read_column(name, values, table) if name in needed else RawColumn.skipped(name)
        for name, values in columns.items()
    ]
    return table


def _parse_at_once(text: str, is_wrapped: bool) -> Columns | None:
    """Three times as fast as parsing by row. None for a large text, or wherever the two could differ."""
    if len(text) > _SMALL_BYTES or _LONG_INTEGER.search(text):  # orjson rounds integers beyond 64 bits
        return None
    try:
        document = orjson.loads(text)
        rows = document["rows"] if is_wrapped else document
        # Every key has a colon. So with no colon to spare, no key is repeated and no row has one more.
        if type(rows[0]) is dict and text.count(":") == len(rows) * len(rows[0]) + int(is_wrapped):
            return {key: [row[key] for row in rows] for key in rows[0]}
    except (ValueError, LookupError, TypeError):
        pass
    return None


def _parse_by_row(text: str, opening: re.Match[str] | None, source: Source, table: RawTable) -> Columns:
    """The limits hold before the memory is spent. `table` gets the number of rows, and their lines."""
    starts: list[int] = []
    if not opening:
        table.line_of = lambda row: text.count("\n", 0, starts[row]) + 1
    columns: Columns = {}
    keys: tuple[str, ...] | None = None
    row_columns: list[list[Any]] = []
    charged_cells = 0
    for row, (start, pairs) in enumerate(_read_values(text, opening)):
        starts.append(start)
        if type(pairs) is not tuple or (not opening and _wraps_rows(pairs)):
            raise table.refusal("bad_json", row, None, f"this is not a row. {_SHAPES}")
        row_keys, cells = zip(*pairs, strict=True) if pairs else ((), ())
        if row_keys != keys:
            keys = row_keys
            row_columns = [columns.setdefault(name, []) for name in _name_keys(keys, source, table, row)]
            source.limits.check_shape(row + 1, len(columns))
            if row * len(columns) > charged_cells:  # a key that one row has takes a cell in all
                memory.charge(8 * (2 * row * len(columns) - charged_cells))
                charged_cells = 2 * row * len(columns)
            _pad(row_columns, row)
        for column, cell in zip(row_columns, cells, strict=True):
            column.append(cell)
    table.rows = len(starts)
    source.limits.check_shape(table.rows, len(columns))
    memory.charge(8 * max(table.rows * len(columns) - charged_cells, 0))
    _pad(columns.values(), table.rows)
    return columns


def _read_values(text: str, opening: re.Match[str] | None) -> Iterator[tuple[int, Any]]:
    """Each row's position in the text, and its value."""
    position = opening.end() if opening else len(text) - len(text.lstrip())
    try:
        while position < len(text) and not (opening and text[position] == "]"):
            value, end = _decode_at(text, position)
            yield position, value
            gap = _GAP.match(text, end)
            assert gap
            position = gap.end()
            if opening and not gap[1]:
                break
        if opening and "".join(text[position:].split()) != ("]}" if opening[1] else "]"):
            raise json.JSONDecodeError("Expecting a comma, or the end of the rows", text, position)
    except (ValueError, RecursionError) as error:
        position = getattr(error, "pos", position)
        line, character = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
        problem = getattr(error, "msg", "A value is too long or too deeply nested").removesuffix(" at")
        message = f"The JSON is not valid at line {line}, character {character}. {problem}. {_SHAPES}"
        raise Refusal("bad_json", message, line=line) from None


def _wraps_rows(pairs: Pairs) -> bool:
    return any(key == "rows" and type(value) in (list, tuple) for key, value in pairs)


def _name_keys(keys: Iterable[str], source: Source, table: RawTable, row: int) -> list[str]:
    """The column of each key. Rows may spell a wanted name in different cases."""
    names = [clean(key if key.isascii() else _SURROGATE.sub("\ufffd", key)) for key in keys]
    if len(set(names)) < len(names):
        twice = next(name for index, name in enumerate(names) if names.index(name) < index)
        raise table.refusal("duplicate_column", row, twice, "the key is there twice. Rename one.")
    wanted = source.wanted or ()
    renamed = {key: name for name, key in match_spellings(wanted, names).items() if key not in wanted}
    return [renamed.get(name, name) for name in names]


def _pad(columns: Iterable[list[Any]], rows: int) -> None:
    for column in columns:
        column.extend([None] * (rows - len(column)))


def _read_column(name: str, values: list[Any], table: RawTable) -> RawColumn:
    try:
        return RawColumn.of_values(name, values)
    except TypeError:
        row = next(row for row, value in enumerate(values) if type(value) in (list, tuple, dict))
        problem = f"a cell cannot be a list or an object. {_SHAPES}"
        raise table.refusal("nested_value", row, name, problem) from None
    except UnicodeError:
        row = next(row for row, value in enumerate(values) if type(value) is str and _SURROGATE.search(value))
        problem = f"{quote(ascii(values[row])[1:-1])} holds half of a surrogate pair, which is no character."
        raise table.refusal("bad_json", row, name, problem) from None
