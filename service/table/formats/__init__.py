"""From a file in any format to a sheet."""

import re
from collections.abc import Callable
from dataclasses import replace

from ...errors import Refusal
from ..options import Limits as Limits
from ..sheet import Sheet, Source
from .arff import read_arff
from .delimited import read_delimited
from .json import read_json
from .parquet import read_parquet
from .xlsx import read_xlsx

FORMATS: dict[str, Callable[[Source], Sheet]] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "json": read_json,
    "jsonl": read_json,
    "parquet": read_parquet,
    "xlsx": read_xlsx,
    "arff": read_arff,
}
_EXTENSIONS = {name: name for name in FORMATS} | {"ndjson": "jsonl", "pq": "parquet", "xlsm": "xlsx"}
_CONTENT_TYPES = {
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/jsonl": "jsonl",
    "application/x-ndjson": "jsonl",
    "application/vnd.apache.parquet": "parquet",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "text/x-arff": "arff",
}
_SIGNATURES = {
    "parquet": re.compile(rb"PAR1[\0-\x1f]"),
    "xlsx": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "json": re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:\[\s*+(?:\{|\[|\]\s*$)|\{\s*+["}])'),
    "arff": re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE),
}


def format_of(content_type: str, file_name: str | None = None) -> str | None:
    """The format that a file's name or else its content type states, if either does."""
    stem, _, extension = (file_name or "").lower().removesuffix(".gz").rpartition(".")
    return (_EXTENSIONS.get(extension) if stem else None) or _CONTENT_TYPES.get(content_type)


def read_sheet(source: Source) -> Sheet:
    if not source.data:
        message = "The file is empty. Send it as the request's body, or as the multipart field named file."
        raise Refusal("empty_file", message)
    stated = source.options.format
    evident = next((name for name, signature in _SIGNATURES.items() if signature.match(source.data)), None)
    if evident and stated in ("csv", "tsv") and not source.options.delimiter:
        message = f"The file was sent as {stated}, but looks like {evident}. Send it with format={evident}."
        raise Refusal("wrong_format", message, option="format")
    format = stated or evident or "csv"
    sheet = FORMATS[format](source)
    source.limits.check_shape(sheet.rows, sum(1 for column in sheet.columns if column.name))
    if not sheet.rows:
        raise Refusal("no_rows", "The table has no rows. Send at least one below the header.")
    _check_cell_sizes(sheet, source.limits.cell_bytes)
    return replace(sheet, reading={"format": format} | sheet.reading)


def _check_cell_sizes(sheet: Sheet, limit: int) -> None:
    problem = f"is over the limit of {limit:,} bytes. Shorten it, or leave the column out."
    for number, column in enumerate(sheet.columns, 1):
        if len(column.name.encode()) > limit:
            raise Refusal(
                "cell_too_large", f"The name of column {number} {problem}", line=sheet.header_line or 1
            )
        text = column.text
        if (
            text is not None
            and text.estimated_size() > limit
            and (large := text.str.len_bytes() > limit).any()
        ):
            raise sheet.refusal("cell_too_large", large.arg_true()[0], column.name, f"the cell {problem}")
