"""A version of a table: the parent's rows and new ones, perhaps with fewer columns, or other types."""

from .assembly import Changes, make_version
