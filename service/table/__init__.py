"""From bytes to a typed, encoded, immutable table."""

from .codec import pack, unpack
from .options import Limits, ReadOptions
from .profile import describe, fingerprint
from .ranks import make_table
from .table import UNSEEN, Attribute, Column, Conventions, Table, format_date, parse_date
from .write import table_as_csv, table_as_parquet, table_as_records, write_csv

__all__ = [
    "UNSEEN",
    "Attribute",
    "Column",
    "Conventions",
    "Limits",
    "ReadOptions",
    "Table",
    "describe",
    "fingerprint",
    "format_date",
    "make_table",
    "pack",
    "parse_date",
    "table_as_csv",
    "table_as_parquet",
    "table_as_records",
    "unpack",
    "write_csv",
]
