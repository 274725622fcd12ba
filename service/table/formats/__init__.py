"""One reader for each file format, from a `Source` to a `RawTable`.

To add a format, write its reader beside the others and give it an entry in `FORMATS`. Uploads, predictions
and the API's `format=` option all follow that.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...errors import Refusal
from ..raw import Content, RawTable, Source
from .arff import read_arff
from .csv.reader import read_csv
from .json import read_json
from .parquet import read_parquet
from .xlsx.reader import read_xlsx


@dataclass(frozen=True)
class Format:
    read: Callable[[Source], RawTable]
    extensions: Sequence[str]
    content_types: Sequence[str]
    signature: re.Pattern[bytes] | None = None
    """How such a file starts. It identifies a file whose format is not stated."""
    orders_columns: bool = True
    """Whether the file has a last column, to be the target by default."""


_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:\[\s*+(?:\{|\[|\]\s*$)|\{\s*+["}])')
_PARQUET = re.compile(rb"PAR1[\0-\x1f]")
_XLSX = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_FENCE = re.compile(rb'(?:\xef\xbb\xbf)?(?:[^"\n]*+\n){0,10}?(```|~~~)[\w ]*\r?(?=\n)')
_PASTED_FORMATS = ("csv", "tsv", "json", "jsonl")
_JSONL_TYPES = ["application/jsonl", "application/x-ndjson"]
_XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "csv": Format(read_csv, ["csv"], ["text/csv"]),
    "tsv": Format(read_csv, ["tsv"], ["text/tab-separated-values"]),
    "json": Format(read_json, ["json"], ["application/json"], _JSON, orders_columns=False),
    "jsonl": Format(read_json, ["jsonl", "ndjson"], _JSONL_TYPES, orders_columns=False),
    "parquet": Format(read_parquet, ["parquet", "pq"], ["application/vnd.apache.parquet"], _PARQUET),
    "xlsx": Format(read_xlsx, ["xlsx", "xlsm"], [_XLSX_TYPE], _XLSX),
    "arff": Format(read_arff, ["arff"], ["text/x-arff"], _ARFF),
}
_EXTENSIONS = {extension: name for name, format in FORMATS.items() for extension in format.extensions}
_CONTENT_TYPES = {type: name for name, format in FORMATS.items() for type in format.content_types}


def format_of(content_type: str, file_name: str | None = None) -> str | None:
    """The format that a file's name or else its content type states, if either does."""
    stem, _, extension = (file_name or "").lower().removesuffix(".gz").rpartition(".")
    return (_EXTENSIONS.get(extension) if stem else None) or _CONTENT_TYPES.get(content_type)


def read_raw_table(source: Source) -> RawTable:
    if not source.data:
        message = "The file is empty. Send it as the request's body, or as the multipart field named file."
        raise Refusal("empty_file", message)
    format = _choose_format(source)
    if format in _PASTED_FORMATS and (fenced := _inside_fence(source.data)):
        source = replace(source, data=fenced)
        format = _choose_format(source)
    table = FORMATS[format].read(source)
    table.reading = {"format": format, "rows_left_out": 0} | table.reading
    source.limits.check_shape(table.rows, sum(1 for column in table.columns if column.name))
    if not table.rows:
        raise Refusal("no_rows", "The table has no rows. Send at least one below the header.")
    _check_cell_sizes(table, source.limits.cell_bytes)
    return table


def _inside_fence(data: Content) -> bytes | None:
    """The table in a Markdown code block. Blank lines stand in above it, so that lines keep their numbers."""
    opening = _FENCE.match(data[:2000])
    if opening is None or (end := data.find(b"\n" + opening[1], opening.end())) < 0:
        return None
    return b"\n" * opening[0].count(b"\n") + data[opening.end() : end + 1]


def _choose_format(source: Source) -> str:
    stated = source.options.format
    if stated and (stated not in ("csv", "tsv") or source.options.delimiter):
        return stated
    for name, format in FORMATS.items():
        if format.signature and format.signature.match(source.data):
            if stated:
                message = f"The file was sent as {stated}, but looks like {name}. Send it with format={name}."
                raise Refusal("wrong_format", message, option="format")
            return name
    return stated or "csv"


def _check_cell_sizes(table: RawTable, limit: int) -> None:
    problem = f"is over the limit of {limit:,} bytes. Shorten it, or leave the column out."
    for number, column in enumerate(table.columns, 1):
        if len(column.name.encode()) > limit:
            message = f"The name of column {number} {problem}"
            raise Refusal("cell_too_large", message, line=table.header_line or 1)
        if column.text is not None and column.text.estimated_size() > limit:
            large = (column.text.str.len_bytes() > limit).arg_true()
            if len(large):
                raise table.refusal("cell_too_large", large[0], column.name, f"the cell {problem}")
