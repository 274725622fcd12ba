"""A tree in other forms: to read, to look at, and to predict with elsewhere."""

from .formats import FORMATS, export

__all__ = ["FORMATS", "export"]
