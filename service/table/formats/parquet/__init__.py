"""Parquet. Its dates, and its enums and categories, keep their declared types."""

from .reader import read_parquet
