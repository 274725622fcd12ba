"""What the pages of a tree share."""

from typing import Any

from ...api.http.context import backend
from ...store.queries import NotFound
from ...tree import Tree
from ...usecases import aliases, browse
from ..rendering import MAX_ROWS, page


def tree_page(template: str, tree_id: str, tree: Tree, **values: Any) -> str:
    """A page under the tree's heading and tabs."""
    if not (entry := browse.by_id(backend, "trees", [tree_id]).get(tree_id)):
        raise NotFound("tree", tree_id)
    return page(
        f"trees/{template}",
        tree_id=tree_id,
        tree=tree,
        entry=entry,
        aliases=aliases.search(backend, limit=MAX_ROWS, tree_id=tree_id).items,
        spread=spread_of(tree),
        **values,
    )


def spread_of(tree: Tree) -> float | None:
    """The deviation of a regression tree's target, which sets the decimals of its values."""
    return float(tree.estimates.deviation[0]) if tree.estimates else None
