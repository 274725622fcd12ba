"""What a table holds, in brief."""

import hashlib
from typing import Any

import numpy as np
import orjson

from ..threads import in_parallel
from .cells import format_date
from .table import Column, Table

_COMMONEST = 5


def describe(table: Table) -> dict[str, Any]:
    """`rows`, `target`, `task`, `classes` and `columns`, ready for JSON."""
    return {
        "rows": table.rows,
        "target": table.target,
        "task": table.task,
        "classes": dict(zip(table.classes, np.bincount(table.labels).tolist(), strict=False)),
        "columns": in_parallel(_describe_column, table.columns, table.rows),
    }


def _describe_column(column: Column) -> dict[str, Any]:
    values = column.values
    profile: dict[str, Any] = {
        "name": column.name,
        "type": column.type,
        "distinct": len(values),
        "missing": int(np.count_nonzero(column.codes == len(values))),
    }
    if column.type == "categorical":
        counts = np.bincount(column.codes)[: len(values)]
        commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]
        profile["commonest"] = [{"value": values[code], "rows": int(counts[code])} for code in commonest]
    elif len(values):
        display = format_date if column.type == "date" else float
        profile |= {"min": display(values[0]), "max": display(values[-1])}
    return profile


def fingerprint(table: Table) -> str:
    """A hash of the target's name and of each column's name, type and cells.

    The order of columns does not count, since the keys of JSON have none.
    """
    digests = sorted(in_parallel(_digest, table.columns, table.rows))
    return hashlib.sha256(orjson.dumps([table.target, digests])).hexdigest()


def _digest(column: Column) -> str:
    digest = hashlib.sha256(orjson.dumps([column.name, column.type, len(column.values)]))
    if column.type == "categorical":
        digest.update(orjson.dumps(column.values.tolist()))
    else:
        digest.update(column.values.astype("<f8", copy=False).data)
    digest.update(column.codes.astype(column.codes.dtype.newbyteorder("<"), copy=False).data)
    return digest.hexdigest()
