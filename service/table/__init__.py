"""From bytes to a typed, encoded, immutable table."""

from .table import UNSEEN, Attribute, Column, Conventions, Table, format_date, parse_date

__all__ = ["UNSEEN", "Attribute", "Column", "Conventions", "Table", "format_date", "parse_date"]
