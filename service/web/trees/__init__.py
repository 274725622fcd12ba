"""A tree's pages, and the aliases that put trees to use."""

from . import aliases, diff, drift, nodes, predictions, transfer, views
