"""What the readable formats say of a node. They lay out the tree, and are the same for both tasks."""

from ...tree import Tree
from .classification import ClassDescription
from .description import Description
from .regression import ValueDescription, quantity


def describe(tree: Tree) -> Description:
    return ValueDescription(tree, tree.estimates) if tree.estimates else ClassDescription(tree)


def node_lines(tree: Tree, node: int) -> tuple[str, str]:
    """What a drawn node tests or answers, and how many rows stand behind it."""
    return describe(tree).lines(node)
