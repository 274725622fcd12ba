"""A tree's pages, and the aliases that put trees to use."""

from . import aliases, changes, nodes, predictions, views
