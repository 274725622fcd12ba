"""The part of a tree that a page shows. The rest is fetched as its branches are opened."""

from dataclasses import dataclass, field

from ..export import caption, node_lines, phrase
from ..tree import Condition, Tree

MAX_BRANCHES = 50
"""How many of a node's branches come at once."""
FIRST_NODES, FIRST_DEPTH = 24, 3
"""A page opens with as many whole levels as fit both."""


@dataclass
class Drawn:
    id: int
    title: str
    support: str
    counts: list[float]
    branches: range
    caption: str | None
    condition: str | None
    children: list["Drawn"] = field(default_factory=list)


def first_view(tree: Tree) -> Drawn:
    fitting = sum(end <= FIRST_NODES for end in tree.levels[2 : FIRST_DEPTH + 2])
    return draw(tree, 0, levels=max(fitting, 1))


def draw(tree: Tree, node: int, levels: int, start: int = 0, condition: Condition | None = None) -> Drawn:
    """A node and so many levels below it, without its first `start` branches."""
    branches, (title, support) = tree.children(node), _lines(tree, node)
    drawn = Drawn(node, title, support, tree.nodes.counts[node].tolist(), branches, None, None)
    if condition:
        drawn.caption, drawn.condition = caption(condition), phrase(condition, most=MAX_BRANCHES)
    if levels:
        shown = branches[start : start + MAX_BRANCHES]
        tests = zip(shown, tree.conditions(shown), strict=True)
        drawn.children = [draw(tree, child, levels - 1, condition=test) for child, test in tests]
    return drawn


def _lines(tree: Tree, node: int) -> tuple[str, str]:
    if not tree.estimates:
        return node_lines(tree, node)
    tested, value = tree.attribute(node), f"{tree.estimates.value[node]:,.6g}"
    return tested.name if tested else value, f"{tree.weights[node]:,.0f} rows"


def rule(tree: Tree, node: int) -> list[str]:
    """What the path to a node asks of each attribute."""
    return [phrase(condition, most=MAX_BRANCHES) for condition in tree.rule(node).values()]
