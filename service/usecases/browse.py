"""Lists for people: searched by a part of a name, in any order, with only the columns that a list shows."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, or_, select

from ..store.experiments import states_of
from ..store.lists import Page, by_rarity
from ..store.models import SCORES, Alias, Dataset, Experiment, Import, Run, SortKey, StoredTree
from ..store.models.evaluations import Evaluation
from .backend import Backend, Document

_SEARCHED = ("name", "dataset_name", "target", "criterion")


class _Source(NamedTuple):
    model: Any
    entries: Any
    """A SELECT."""


def _source(model: Any, *names: str) -> _Source:
    entries = select(*(getattr(model, name) for name in ("id", "created_at", *names)))
    if "dataset_id" in names:
        entries = entries.add_columns(Dataset.name.label("dataset_name"))
        entries = entries.outerjoin(Dataset, Dataset.id == model.dataset_id)
    return _Source(model, entries)


def _trees() -> _Source:
    """A tree has the name of its run or import. Only its document knows the target of an import."""
    entries = (
        _source(StoredTree, "run_id", "dataset_id", "criterion", "summary", "task")
        .entries.add_columns(func.coalesce(Run.name, Import.name).label("name"), Run.metrics, Dataset.target)
        .outerjoin(Run, Run.id == StoredTree.run_id)
        .outerjoin(Import, Import.id == StoredTree.id)
    )
    return _Source(StoredTree, entries)


_JOB = ("name", "dataset_id", "status", "progress")
_SOURCES = {
    "datasets": _source(Dataset, "name", "rows", "rows_erased", "stored_bytes", "target", "task", "classes"),
    "trees": _trees(),
    "runs": _source(Run, *_JOB, "criterion", "options", "metrics", "error"),
    "experiments": _source(Experiment, "name", "criteria", "dataset_ids", "cancelled"),
    "evaluations": _source(Evaluation, *_JOB, "tree_ids", "summary"),
    "aliases": _Source(Alias, select(Alias.name.label("id"), Alias.name, Alias.tree_id, Alias.updated_at)),
}


def find(
    backend: Backend,
    kind: str,
    limit: int,
    cursor: int = 0,
    search: str | None = None,
    sort: str = "-id",
    **wanted: Any,
) -> Page:
    """`sort` is a column or a metric, with `-` for descending. `wanted` has the filters of the API's list."""
    model, entries = _SOURCES[kind]
    if search:
        entries = entries.where(_holds(entries, search))
    with backend.read() as session:
        filters = (model.id.in_(each.ids) for each in by_rarity(session, model, wanted))
        found = session.execute(_sorted(entries.where(*filters), sort).offset(cursor).limit(limit + 1)).all()
        rows: list[Any] = list(found[:limit])
        items = [row._asdict() for row in rows]
        if model is Experiment:
            states = states_of(session, rows)
            items = [item | state._asdict() for item, state in zip(items, states, strict=True)]
    return Page(items, str(cursor + limit) if len(found) > limit else None)


def by_id(backend: Backend, kind: str, ids: Collection[str]) -> dict[str, Document]:
    """The entries of those that still exist."""
    entries = _SOURCES[kind].entries
    with backend.read() as session:
        found = session.execute(entries.where(entries.selected_columns.id.in_(ids)))
        return {row.id: row._asdict() for row in found}


def _holds(entries: Select[Any], text: str) -> ColumnElement[bool]:
    columns = entries.selected_columns
    # SQLite folds only the case of ASCII, so the usual spellings of other scripts are tried too.
    spellings = {text} if text.isascii() else {text, text.lower(), text.capitalize(), text.upper()}
    tests = (
        columns[name].icontains(spelling, autoescape=True)
        for name in _SEARCHED
        if name in columns
        for spelling in spellings
    )
    return or_(columns.id == text, *tests)


def _sorted(entries: Select[Any], sort: str) -> Select[Any]:
    columns, name = entries.selected_columns, sort.removeprefix("-")
    key: Any
    if name in SCORES:
        run_id = columns.run_id if "run_id" in columns else columns.id
        entries = entries.join(SortKey, (SortKey.run_id == run_id) & (SortKey.metric == name))
        key = SortKey.value
    else:
        key = func.lower(columns.name) if name == "name" else columns[name]
    order = key.desc() if sort.startswith("-") else key.asc()
    return (
        entries.order_by(order) if name == "id" else entries.order_by(order.nulls_last(), columns.id.desc())
    )
