"""From a file of new rows to the cells that a tree reads."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import BinaryIO

import numpy as np
import orjson
import polars as pl

from ..errors import Refusal
from .content import read_content
from .formats import read_sheet
from .options import Limits, ReadOptions
from .scalars import Scalars, read_scalars, refuse_stray, settle
from .sheet import RawColumn, Sheet, Source, suggest
from .table import UNSEEN, Attribute, Conventions
from .threads import in_parallel
from .words import ALWAYS_MISSING, clean, match, read_words, show

_SMALL_JSON_BYTES = 2**24
_NUMBER = re.compile(r"[+-]?(?:\d{1,40}(?:[.,]\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,3})?", re.ASCII)
_WHOLE_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:[.,]0+)?")
_NUMBER_TYPES = {int, float, type(None)}


def read_rows(
    body: BinaryIO,
    options: ReadOptions,
    limits: Limits,
    attributes: Sequence[Attribute],
    conventions: Conventions,
    keep: Sequence[str] = (),
) -> tuple[np.ndarray, dict[str, pl.Series]]:
    """The (attributes, rows) matrix that `Table.cells` describes, and the columns named in `keep` as sent."""
    source = Source(read_content(body, limits), options, limits, [*(one.name for one in attributes), *keep])
    if plain := _read_plain_json(source, attributes, conventions, keep):
        return plain
    sheet = read_sheet(source)
    raws = _find_columns(sheet, attributes)
    missing = ALWAYS_MISSING.union(conventions.missing, map(clean, options.missing))
    cells = np.empty((len(attributes), sheet.rows))

    def read(index: int) -> Scalars | None:
        attribute = attributes[index]
        if attribute.type != "categorical":
            return read_scalars(
                raws[index], attribute.type, missing, options.date_format, conventions.date_format
            )
        cells[index] = _read_categories(raws[index], attribute, missing, conventions.fold_case)
        return None

    read_so_far = in_parallel(read, range(len(attributes)), sheet.rows)
    scalars = {index: column for index, column in enumerate(read_so_far) if column}
    for column in scalars.values():
        if len(column.strays):
            refuse_stray(column, sheet, may_be_categorical=False)
    for index, column in zip(
        scalars, settle([*scalars.values()], sheet, options, conventions)[0], strict=True
    ):
        cells[index] = column.cells
    as_sent = {raw.name: raw.as_sent or raw.as_typed for raw in sheet.columns}
    kept = sheet.find(keep, "keep")
    sheet.refuse_duplicates(kept)
    return cells, {name: as_sent[name]() for name in kept}


def _read_plain_json(
    source: Source, attributes: Sequence[Attribute], conventions: Conventions, keep: Sequence[str]
) -> tuple[np.ndarray, dict[str, pl.Series]] | None:
    """A short cut for rows that need no rule: each cell is null, a number or a known category."""
    options = source.options
    if options.format not in (None, "json") or options.missing or len(source.data) > _SMALL_JSON_BYTES:
        return None
    if options.encoding not in (None, "utf-8"):
        return None
    with suppress(ValueError, LookupError, TypeError, OverflowError):
        document = orjson.loads(memoryview(source.data))
        rows = document["rows"] if type(document) is dict and len(document) == 1 else document
        if type(rows) is not list or set(map(type, rows)) != {dict}:
            return None
        source.limits.check_shape(len(rows), len(rows[0]))
        markers = any(word[-1:].isdigit() for word in conventions.missing)
        lines = []
        for attribute in attributes:
            line = [row[attribute.name] for row in rows]
            if attribute.type == "categorical":
                line = [None if word is None else attribute.positions[word] for word in line]
            elif attribute.type == "date" or markers or not _NUMBER_TYPES.issuperset(map(type, line)):
                return None
            lines.append(line)
        kept = {name: [row[name] for row in rows] for name in keep}
        if all(set(map(type, values)) in ({str}, {int}) for values in kept.values()):
            cells = np.array(lines, float).reshape(len(attributes), len(rows))
            return cells, {name: pl.Series(values) for name, values in kept.items()}
    return None


def _find_columns(sheet: Sheet, attributes: Sequence[Attribute]) -> list[RawColumn]:
    wanted = [attribute.name for attribute in attributes]
    raws = {raw.name: raw for raw in sheet.columns}
    if "" in raws:
        raws.setdefault("column_1", replace(sheet.columns[0], name="column_1"))
    found = match(wanted, raws)
    for name in wanted:
        if name not in found or (found[name] != name and found[name] in wanted):
            spare = [other for other in raws if other and other not in found.values()]
            message = (
                f"No row has the column {show(name)}, which the tree tests. If its value is not known, send "
                f"null or an empty cell. {suggest(name, spare) if spare else ''}"
            )
            raise Refusal("missing_column", message.strip(), column=name)
    sheet.refuse_duplicates(found.values())
    return [raws[found[name]] for name in wanted]


def _read_categories(
    raw: RawColumn, attribute: Attribute, missing: frozenset[str], fold_case: bool
) -> np.ndarray:
    words = read_words(raw.name, raw.as_typed(), missing, fold_case)
    known = attribute.positions
    cell_of = {word: known[word] for word in words.values if word in known}
    if unknown := [word for word in words.values if word not in known]:
        cell_of |= {word: known[category] for word, category in match(unknown, known).items()}
        # Text must be a whole number to match by value: 1.0 is how pandas writes 1, but 1.10 is not 1.1.
        is_number = _NUMBER.fullmatch if raw.as_sent else _WHOLE_NUMBER.fullmatch
        if numbers := [word for word in unknown if is_number(word) and _NUMBER.fullmatch(word)]:
            equal = defaultdict(list)
            for category in filter(_NUMBER.fullmatch, filter(is_number, known)):
                equal[_value(category)].append(known[category])
            cell_of |= {word: alike[0] for word in numbers if len(alike := equal[_value(word)]) == 1}
    return np.array([*(cell_of.get(word, UNSEEN) for word in words.values), np.nan])[words.codes]


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", "."))
