"""From bytes to a typed, encoded, immutable table."""

from .codec import pack, unpack
from .dates import LATEST
from .formats import FORMATS, format_of
from .options import Limits, ReadOptions
from .profile import describe, fingerprint
from .rows import read_rows
from .table import UNSEEN, Attribute, Column, Conventions, Table, format_date, parse_date
from .threads import ahead
from .upload import Upload, read_table
from .warm_up import warm_up
from .words import ALWAYS_MISSING
from .write import table_as_csv, table_as_parquet, table_as_records, write_csv

__all__ = [
    "ALWAYS_MISSING",
    "FORMATS",
    "LATEST",
    "UNSEEN",
    "Attribute",
    "Column",
    "Conventions",
    "Limits",
    "ReadOptions",
    "Table",
    "Upload",
    "ahead",
    "describe",
    "fingerprint",
    "format_date",
    "format_of",
    "pack",
    "parse_date",
    "read_rows",
    "read_table",
    "table_as_csv",
    "table_as_parquet",
    "table_as_records",
    "unpack",
    "warm_up",
    "write_csv",
]
