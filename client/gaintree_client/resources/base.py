"""An answer whose fields are attributes, and a stored resource, which can also be fetched and deleted."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..connection import Document, segment

if TYPE_CHECKING:
    from ..client import Client

Tags = Sequence[str] | Mapping[str, str]


class Answer:
    """Each field of the service's JSON is an attribute and a key: `run.metrics` or `run["metrics"]`."""

    def __init__(self, fields: Document) -> None:
        self._fields = fields

    @property
    def document(self) -> Document:
        """The whole of the JSON."""
        return self._fields

    __iter__ = None  # or Python would try the keys 0, 1 and so on

    def __getitem__(self, name: str) -> Any:
        return self._fields[name] if name in self._fields else self.document[name]

    def __contains__(self, name: str) -> bool:
        return name in self._fields or name in self.document

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}", name=name, obj=self)
        return self[name]

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *self._fields}


class Resource(Answer):
    """It may start with only some fields, as an item of a list does, and fetches the rest when asked."""

    collection: ClassVar[str]
    id: str

    def __init__(self, client: "Client", fields: Document, is_whole: bool = True) -> None:
        super().__init__(fields)
        self._client = client
        self._connection = client.connection
        self._is_whole = is_whole

    @property
    def _path(self) -> str:
        return f"{self.collection}/{segment(self.id)}"

    @property
    def document(self) -> Document:
        """The whole of the JSON."""
        return self._fields if self._is_whole else self.refresh()._fields

    def refresh(self) -> Self:
        """Fetches it again."""
        return self._take(self._connection.get(self._path))

    def delete(self, cascade: bool = False) -> None:
        """Deletes it. If others depend on it, that takes `cascade=True`, which deletes them too."""
        self._connection.request("DELETE", self._path, {"cascade": cascade})

    def _take(self, fields: Document) -> Self:
        self._fields, self._is_whole = fields, True
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resource) and other._path == self._path

    def __hash__(self) -> int:
        return hash(self._path)


class Named(Resource):
    name: str | None
    tags: Tags

    def relabel(self, **labels: str | Tags | None) -> Self:
        """Replaces the `name`, the `tags` or both."""
        return self._take(self._connection.request("PATCH", self._path, document=labels).json())


def id_of(resource: Resource | str) -> str:
    return resource if isinstance(resource, str) else resource.id
