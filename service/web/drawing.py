"""The part of a tree that a page shows. The rest is fetched as its branches are opened."""

from dataclasses import dataclass, field

from ..export.outline import Condition, branch_conditions
from ..export.words import caption, node_lines, phrase
from ..tree import Tree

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
    branches, counts, label = tree.children(node), tree.nodes.counts[node].tolist(), tree.labels[node]
    tested = tree.attributes[tree.nodes.attribute[node]] if branches else None
    title, support = node_lines(tested, tree.classes[label], counts[label], sum(counts))
    drawn = Drawn(node, title, support, counts, branches, None, None)
    if condition:
        drawn.caption, drawn.condition = caption(condition), phrase(condition, most=MAX_BRANCHES)
    if levels:
        shown = list(zip(branches, _conditions(tree, node), strict=True))[start : start + MAX_BRANCHES]
        drawn.children = [draw(tree, child, levels - 1, condition=test) for child, test in shown]
    return drawn


def rule(tree: Tree, node: int) -> list[str]:
    """What the path to a node asks of each attribute."""
    merged: dict[str, Condition] = {}
    for child in tree.path(node)[1:]:
        parent = tree.parents[child]
        condition = _conditions(tree, parent)[child - tree.children(parent).start]
        name = condition.attribute.name
        merged[name] = merged[name].narrowed(condition) if name in merged else condition
    return [phrase(condition, most=MAX_BRANCHES) for condition in merged.values()]


def _conditions(tree: Tree, node: int) -> list[Condition]:
    return branch_conditions(tree, range(node, node + 1))
