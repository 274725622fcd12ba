"""The part of a tree that a page shows. The rest is fetched as its branches are opened."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ...export import caption, describe, phrase
from ...export.descriptions.description import Stripe
from ...tree import Condition, Tree

MAX_BRANCHES = 50
"""How many of a node's branches come at once."""
FIRST_NODES, FIRST_DEPTH = 24, 3
"""A page opens with as many whole levels as fit both."""
MAX_LEVELS = 60
"""Of a longer path only the end is drawn, since browsers limit how deep elements nest."""


@dataclass
class Drawn:
    id: int
    title: str
    support: str
    bar: list[Stripe]
    branches: range
    is_on_path: bool
    caption: str | None = None
    condition: str | None = None
    children: list["Drawn"] = field(default_factory=list)
    next_branch: int = 0
    """The first of its branches that has not been sent."""


class Drawing:
    """Draws a tree with the paths to some nodes open. Those that come first are the last to be left out."""

    def __init__(self, tree: Tree, ends: Sequence[int] = ()) -> None:
        self.tree, self.description = tree, describe(tree)
        paths = [tree.path(end) for end in ends]
        self.top = paths[0][-MAX_LEVELS:][0] if paths else 0
        self.on_path: Collection[int] = {
            node for path in paths if self.top in path for node in path[path.index(self.top) :][:MAX_LEVELS]
        }

    def first_view(self) -> Drawn:
        fitting = sum(end <= FIRST_NODES for end in self.tree.levels[2 : FIRST_DEPTH + 2])
        return self.draw(self.top, levels=max(fitting, 1))

    def paths_alone(self) -> Drawn:
        return self.draw(self.top)

    def draw(self, node: int, levels: int = 0, start: int = 0, condition: Condition | None = None) -> Drawn:
        """A node and so many levels below it, without its first `start` branches."""
        tree, branches = self.tree, self.tree.children(node)
        title, support = self.description.lines(node)
        drawn = Drawn(node, title, support, self.description.bar(node), branches, node in self.on_path)
        if condition:
            drawn.caption, drawn.condition = caption(condition), phrase(condition, most=MAX_BRANCHES)
        wanted = [each for each in self.on_path if each in branches]
        if levels > 0 or wanted:
            drawn.next_branch = start + MAX_BRANCHES
            shown = sorted({*branches[start : drawn.next_branch], *wanted})
            tests = zip(shown, tree.conditions(shown), strict=True)
            drawn.children = [self.draw(child, levels - 1, condition=test) for child, test in tests]
        return drawn


def rule(tree: Tree, node: int) -> list[str]:
    """What the path to a node asks of each attribute."""
    return [phrase(condition, most=12) for condition in tree.rule(node).values()]
