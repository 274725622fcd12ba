"""Compiling the reader's kernel, or loading it from the cache, before the first request needs it."""

from .formats.csv.prescan import prescan


def warm_up() -> None:
    """With no thread and no work for Polars, so the process may fork afterwards."""
    prescan(b"x,y\n", ",")
