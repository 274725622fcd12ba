"""The command `list`."""

from argparse import Namespace
from itertools import islice
from typing import Any

from ..client import Client
from ..connection import Document
from ..display import Table
from .output import Output

COLUMNS = {
    "datasets": ["id", "created_at", "name", "rows", "target", "task"],
    "runs": ["id", "created_at", "name", "criterion", "status", "accuracy", "roc_auc", "r2", "tree_id"],
    "trees": ["id", "created_at", "name", "criterion", "leaves", "depth", "dataset_id"],
    "experiments": ["id", "created_at", "name", "status", "criteria"],
    "evaluations": ["id", "created_at", "name", "status", "metric", "tree_ids"],
    "aliases": ["name", "tree_id", "updated_at"],
    "criteria": ["name", "task", "description"],
}


def list_items(client: Client, arguments: Namespace) -> Output:
    """List what is stored, or the criteria."""
    filters = {name: getattr(arguments, name) for name in ("name", "tag") if name in arguments}
    found = client.connection.items(arguments.kind, **filters | dict(arguments.where))
    items, columns = list(islice(found, arguments.limit)), COLUMNS[arguments.kind]
    ids = [item[columns[0]] for item in items]
    return Output(lambda: _as_text(items, columns) or f"No {arguments.kind}.", lambda: items, ids)


def _as_text(items: list[Document], columns: list[str]) -> str:
    """Without the columns that no item has."""
    filled = [name for name in columns if any(_cell(item, name) is not None for item in items)]
    return Table(filled, [[_cell(item, name) for name in filled] for item in items]).as_text()


def _cell(item: Document, name: str) -> Any:
    parts = (part for part in (item, item.get("metrics"), item.get("summary")) if isinstance(part, dict))
    value = next((part[name] for part in parts if name in part), None)
    if name.endswith("_at") and value:
        return f"{value[:10]} {value[11:16]} UTC"
    return ", ".join(value) if isinstance(value, list) else value
