"""An indented tree, with one line for each branch."""

from collections.abc import Iterator

from ..descriptions import describe
from ..labels import one_line, phrase
from ..traversal import Traversal


def write_text(traversal: Traversal) -> Iterator[str]:
    description = describe(traversal.tree)
    for node in traversal.depth_first():
        ending = "" if traversal.children[node] else f": {description.leaf(node)}"
        if node:
            yield f"{'|   ' * (traversal.depths[node] - 1)}{phrase(traversal.conditions[node])}{ending}"
        elif ending:
            yield one_line(traversal.tree.target) + ending
