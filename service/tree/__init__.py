"""A built tree: its node arrays, its JSON document and its predictions."""

from .tree import LEAF, Branch, Nodes, Tree

__all__ = ["LEAF", "Branch", "Nodes", "Tree"]
