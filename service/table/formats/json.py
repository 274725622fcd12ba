"""JSON and JSON Lines. Rows are decoded one at a time, so that the limits hold before the memory is spent."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ...errors import Refusal
from ..sheet import RawColumn, Sheet, Source
from ..words import clean, match, show
from .text import decode

Pairs = tuple[tuple[str, Any], ...]

_SHAPES = 'Send a list of objects, {"rows": [...]} with no other field, or one object a line.'
_OPENING = re.compile(r'\s*(\{\s*"rows"\s*:\s*)?\[\s*')
_GAP = re.compile(r"\s*(,)?\s*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_decode_at = json.JSONDecoder(object_pairs_hook=tuple).raw_decode


def read_json(source: Source) -> Sheet:
    text = decode(source)
    opening = _OPENING.match(text)
    starts: list[int] = []
    values: dict[str, list[Any]] = {}

    def line_of(row: int) -> int:
        return row + 1 if opening else text.count("\n", 0, starts[row]) + 1

    reading = {"format": "json" if opening else "jsonl", "encoding": source.options.encoding or "utf-8"}
    place = Sheet([], 0, reading, line_of, "row" if opening else "line")
    keys: tuple[str, ...] | None = None
    lists: list[list[Any]] = []
    for row, (start, pairs) in enumerate(_read_values(text, opening)):
        starts.append(start)
        if type(pairs) is not tuple or (not opening and _wraps_rows(pairs)):
            raise place.refusal("bad_json", row, None, f"this is not a row. {_SHAPES}")
        row_keys, cells = zip(*pairs, strict=True) if pairs else ((), ())
        if row_keys != keys:
            keys = row_keys
            lists = [values.setdefault(name, []) for name in _name_keys(keys, source, place, row)]
            source.limits.check_shape(row + 1, len(values))
            _pad(lists, row)
        for column, cell in zip(lists, cells, strict=True):
            column.append(cell)
    source.limits.check_shape(len(starts), len(values))
    _pad(list(values.values()), len(starts))
    needed = source.needed(values)
    columns = [_read_column(name, values[name] if name in needed else [], place) for name in values]
    return Sheet(columns, len(starts), reading, line_of, place.unit)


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


def _name_keys(keys: tuple[str, ...], source: Source, place: Sheet, row: int) -> list[str]:
    """The column of each key. Rows may spell a wanted name in different cases."""
    names = [clean(_SURROGATE.sub("\ufffd", key)) for key in keys]
    if len(set(names)) < len(names):
        twice = next(name for index, name in enumerate(names) if names.index(name) < index)
        raise place.refusal("duplicate_column", row, twice, "the key is there twice. Rename one.")
    wanted = source.wanted or ()
    renamed = {key: name for name, key in match(wanted, names).items() if key not in wanted}
    return [renamed.get(name, name) for name in names]


def _pad(columns: list[list[Any]], rows: int) -> None:
    for column in columns:
        column.extend([None] * (rows - len(column)))


def _read_column(name: str, values: list[Any], place: Sheet) -> RawColumn:
    if not {list, tuple}.isdisjoint(map(type, values)):
        row = next(row for row, value in enumerate(values) if type(value) in (list, tuple))
        raise place.refusal("nested_value", row, name, f"a cell cannot be a list or an object. {_SHAPES}")
    try:
        return RawColumn.of_values(name, values)
    except UnicodeError:
        row = next(row for row, value in enumerate(values) if type(value) is str and _SURROGATE.search(value))
        problem = f"{show(ascii(values[row])[1:-1])} holds half of a surrogate pair, which is no character."
        raise place.refusal("bad_json", row, name, problem) from None
