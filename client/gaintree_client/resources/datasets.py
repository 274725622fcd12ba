"""Datasets and their versions."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..connection import Document
from ..display import Block, Table, as_html, as_text, show
from ..errors import warn_of
from ..options import tags_as_words
from ..rows.bodies import Rows, open_body
from .base import Named
from .reports import GainTable

_ROWS_PER_PAGE = 10_000


class Dataset(Named):
    """An immutable table with one target column."""

    collection = "datasets"
    rows: int
    target: str
    task: str
    classes: dict[str, int]
    columns: list[Document]
    fingerprint: str
    parent_id: str | None

    def new_version(self, rows: Rows = None, **options: Any) -> "Dataset":
        """A new dataset of these rows and any more `rows`. This one does not change.

        The options include `keep_last`, `drop`, `target`, `task`, `categorical` and `numeric`.
        """
        with open_body(b"" if rows is None else rows) as body:
            answer = body.post(self._connection, f"{self._path}/versions", tags_as_words(options))
            version = Dataset(self._client, answer.json())
            targets = self._client._targets
            if version.classes and version.target == self.target and self.id in targets:
                targets[version.id] = targets[self.id]
            elif version.classes and (target := body.target(version.target)):
                targets[version.id] = target
        warn_of(version["warnings"])
        return version

    def gains(self) -> GainTable:
        """How well each attribute tells the target, under each criterion."""
        return GainTable(self._connection.get(f"{self._path}/gains"))

    def records(self) -> Iterator[Document]:
        """The rows, as dicts."""
        return self._connection.items(f"{self._path}/rows", limit=_ROWS_PER_PAGE)

    def download(self, path: str | os.PathLike[str]) -> None:
        """Saves the rows as Parquet if the path ends in `.parquet`, and otherwise as CSV."""
        format = "parquet" if Path(path).suffix == ".parquet" else "csv"
        Path(path).write_bytes(self._connection.request("GET", f"{self._path}/rows.{format}").content)

    def erase_rows(self, cascade: bool = False) -> None:
        """Its runs and trees stay."""
        self._connection.request("DELETE", f"{self._path}/rows", {"cascade": cascade})
        self.refresh()

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Dataset {self.id}{name}: {self.rows:,} rows, target {self.target!r}>"

    def __str__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        header = ["column", "type", "distinct", "missing", "values"]
        rows = [
            [column["name"], column["type"], column["distinct"], column["missing"], _values_of(column)]
            for column in self.columns
        ]
        summary = f"Dataset {self.id} has {self.rows:,} rows, for the {self.task} of {self.target}."
        return [Table(header, rows), summary]


def _values_of(column: Document) -> str:
    if "min" in column:
        return "" if column["min"] is None else f"{show(column['min'])} to {show(column['max'])}"
    commonest = [each["value"][:20] for each in column.get("commonest", ())]
    return ", ".join(commonest) + (", …" if column["distinct"] > len(commonest) > 0 else "")
