"""A graph for Graphviz to lay out."""

from collections.abc import Iterator

from ..descriptions import describe
from ..labels import caption, shortened
from ..traversal import Traversal


def write_dot(traversal: Traversal) -> Iterator[str]:
    description = describe(traversal.tree)
    yield "digraph tree {"
    yield "  rankdir=LR;"
    yield '  node [shape=box, fontname="Helvetica"];'
    yield '  edge [fontname="Helvetica"];'
    for node, children in enumerate(traversal.children):
        fill = description.colour(node)
        style = "" if children else f', style="rounded,filled", fillcolor="{fill}40"'
        yield f"  {node} [{_label(*description.lines(node))}{style}];"
    for node, condition in traversal.conditions.items():
        yield f"  {traversal.parents[node]} -> {node} [{_label(caption(condition))}];"
    yield "}"


def _label(*lines: str) -> str:
    # Graphviz reads entities and backslash sequences even in a quoted label.
    text = "\n".join(map(shortened, lines)).replace("&", "&amp;").replace("\\", "\\\\")
    return 'label="' + text.replace('"', '\\"').replace("\n", "\\n") + '"'
