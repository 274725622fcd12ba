"""Adding a table, and a dataset's pages."""

from . import upload, views
