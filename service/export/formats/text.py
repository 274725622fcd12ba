"""An indented tree, with one line for each branch."""

from collections.abc import Iterator

from ...tree import LEAF, TOLERANCE
from ..labels import amount, one_line, phrase, proportion, share_of_rows
from ..traversal import Traversal


def write_text(traversal: Traversal) -> Iterator[str]:
    tree = traversal.tree
    classes = [one_line(name) for name in tree.classes]
    # Where a leaf answers a minority, as under costs, `yes (410/316)` would read as a mistake.
    is_minority = tree.nodes.counts.max(axis=1) - traversal.hits > TOLERANCE
    has_minorities = is_minority[tree.nodes.attribute == LEAF].any()

    def rows_and_errors(node: int) -> str:
        weight, errors = traversal.weights[node], traversal.weights[node] - traversal.hits[node]
        return f"{amount(weight)}/{amount(errors)}" if errors > weight * 1e-9 else amount(weight)

    def answer(node: int) -> str:
        label = traversal.labels[node]
        text = (
            f": {classes[label]} ({share_of_rows(tree, node) if has_minorities else rows_and_errors(node)})"
        )
        if tree.adjusted:
            text += f", probability {proportion(tree.probabilities.item(node, label))}"
        return text

    for node in traversal.depth_first():
        ending = "" if traversal.children[node] else answer(node)
        if node:
            yield f"{'|   ' * (traversal.depths[node] - 1)}{phrase(traversal.conditions[node])}{ending}"
        elif ending:
            yield one_line(tree.target) + ending
