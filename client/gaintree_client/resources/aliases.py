"""Aliases: movable names for trees."""

from typing import TYPE_CHECKING, Self

from ..connection import Document, segment
from .base import Resource
from .trees import Tree

if TYPE_CHECKING:
    from ..client import Client


class Alias(Resource):
    """A name, and the tree that it named when it was fetched. Its `id` is `@name`."""

    collection = "aliases"
    name: str
    tree_id: str

    @classmethod
    def _named(cls, client: "Client", name: str) -> Self:
        """Without asking the service. An alias whose tree was deleted still has a history."""
        return cls(client, {"name": name.removeprefix("@")}, is_whole=False)

    @property
    def id(self) -> str:  # type: ignore[override]
        return f"@{self.name}"

    @property
    def _path(self) -> str:
        return f"{self.collection}/{segment(self.name)}"

    @property
    def tree(self) -> Tree:
        return self._client.tree(self.tree_id)

    def history(self) -> list[Document]:
        """Its moves, newest first, each with `tree_id`, `moved_at` and whether it was a `rollback`."""
        return list(self._connection.items(f"{self._path}/history"))

    def rollback(self) -> Self:
        """Moves it back to the tree before. Each call goes further back."""
        return self._take(self._connection.request("POST", f"{self._path}/rollback").json())

    def delete(self, cascade: bool = False) -> None:
        """Deletes it with its history. Nothing depends on an alias, and its tree stays."""
        self._connection.request("DELETE", self._path)

    def __repr__(self) -> str:
        return f"<Alias {self.id!r}: tree {self.tree_id}>"
