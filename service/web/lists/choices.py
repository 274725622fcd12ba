"""What a form offers to choose from: the newest items, and any that are chosen already."""

from collections.abc import Iterable
from typing import Any

from ...api.http.context import backend
from ...usecases import browse
from ...usecases.backend import Document
from ..rendering import MAX_ROWS

Chosen = Iterable[str | None]


def newest(kind: str, chosen: Chosen = (), **wanted: Any) -> list[Document]:
    entries = browse.by_id(backend, kind, [each for each in chosen if each])
    for entry in browse.find(backend, kind, MAX_ROWS, **wanted).items:
        entries.setdefault(entry["id"], entry)
    return list(entries.values())


def newest_trees(chosen: Chosen = (), **wanted: Any) -> list[Document]:
    return newest("trees", chosen, **wanted)


def datasets_with_rows(chosen: Chosen = ()) -> list[Document]:
    return [dataset for dataset in newest("datasets", chosen) if not dataset["rows_erased"]]
