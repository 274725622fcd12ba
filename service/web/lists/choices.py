"""What a form offers to choose from: the newest items, and any that are chosen already."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...api.http.context import backend
from ...usecases import browse, trees
from ...usecases.backend import Document
from ..rendering import MAX_ROWS

Chosen = Iterable[str | None]


def newest(kind: str, chosen: Chosen = (), **wanted: Any) -> list[Document]:
    entries = browse.by_id(backend, kind, [each for each in chosen if each])
    for entry in browse.find(backend, kind, MAX_ROWS, **wanted).items:
        entries.setdefault(entry["id"], entry)
    return list(entries.values())


def rivals_of(tree_id: str, chosen: Sequence[str] = ()) -> list[Document]:
    """The other trees that predict what this one does, with those of its own dataset first."""
    tree = trees.load(backend, tree_id)[1]
    dataset_id = trees.read_entry(backend, tree_id).dataset_id
    rivals = [
        each
        for each in newest("trees", chosen, task=tree.task)
        if each["id"] != tree_id and (each["target"] in (tree.target, None) or each["id"] in chosen)
    ]
    return sorted(rivals, key=lambda each: each["dataset_id"] != dataset_id)


def datasets_with_rows(chosen: Chosen = ()) -> list[Document]:
    return [dataset for dataset in newest("datasets", chosen) if not dataset["rows_erased"]]
