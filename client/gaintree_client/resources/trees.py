"""Trees: predictions, drift, exports and the picture in a notebook."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..connection import Document, segment
from ..display import as_html, html_box
from ..rows.bodies import Rows, open_body
from ..rows.predictions import predict
from .base import Resource, id_of
from .reports import Drift, GainTable

if TYPE_CHECKING:
    from .jobs import Run

_PICTURE_NODES = 100
"""A notebook shows as many levels as have no more nodes than this, and always the first split."""
_MOST_PICTURE_NODES = 5000


class Tree(Resource):
    """A stored tree. `print(tree)` shows it as text, and a notebook as a picture."""

    collection = "trees"
    run_id: str | None
    dataset_id: str | None
    target: str
    summary: dict[str, int]
    attributes: list[Document]
    nodes: list[Document]

    @cached_property
    def run(self) -> "Run | None":
        """The run that built it. An imported tree has none."""
        return self._client.run(self.run_id) if self.run_id else None

    @property
    def metrics(self) -> Document | None:
        """Its run's figures on held-out rows."""
        return self.run.metrics if self.run else None

    def predict(self, rows: Rows, **options: Any) -> Any:
        """A frame for a frame, on the same index; a dict for a dict; and otherwise a list of dicts.

        Each has a `class` and its probabilities, or in regression a `value` between `lower` and `upper`.
        The options say how to read a file. For anything but a frame they include `explain` and `keep`.
        """
        target = self._client._targets.get(self._fields.get("dataset_id") or "")
        return predict(self._connection, self._path, rows, target, options)

    def drift(self, rows: Rows, **options: Any) -> Drift:
        """How the rows differ from those that it was trained on. They need no target."""
        with open_body(rows) as body:
            return Drift(body.post(self._connection, f"{self._path}/drift", options).json())

    def export(self, format: str = "text", **options: Any) -> str:
        """As `text`, `rules`, `nested`, `dot`, `svg`, `sql`, `python` or `pmml`. `class_` is for `class`."""
        query = {name.removesuffix("_"): value for name, value in options.items()}
        return self._connection.request("GET", f"{self._path}/export", query | {"format": format}).text

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes its document, which `Client.import_tree` takes."""
        Path(path).write_text(json.dumps(self.document), encoding="utf-8")

    def gains(self, node: int = 0) -> GainTable:
        """Each attribute's scores on the rows that reached a node, and why it won or lost there."""
        return GainTable(self._connection.get(f"{self._path}/nodes/{node:d}/gains"))

    def diff(self, other: "Tree | str", **options: Any) -> Document:
        """Where the two trees part, and the rows that they disagree on."""
        return self._connection.get(f"{self._path}/diff/{segment(id_of(other))}", **options)

    def __repr__(self) -> str:
        return f"<Tree {self.id}: {self.summary['leaves']:,} leaves, depth {self.summary['depth']}>"

    def __str__(self) -> str:
        return self.export().rstrip("\n")

    def _repr_svg_(self) -> str:
        return self._picture[0]

    def _repr_html_(self) -> str:
        svg, depth = self._picture
        if depth == self.summary["depth"]:
            return html_box(svg)
        note = f"These are {depth} of its {self.summary['depth']} levels. print(tree) shows all."
        return html_box(svg) + as_html([note])

    @cached_property
    def _picture(self) -> tuple[str, int]:
        """The SVG, in which the service has escaped all text, and the depth that it shows."""
        depth = _depth_to_show(self.nodes)
        return self.export("svg", max_depth=depth), depth


def _depth_to_show(nodes: list[Document]) -> int:
    depth, shown, level = 0, 1, [nodes[0]]
    while True:
        splits = [node["split"] for node in level if "split" in node]
        level = [nodes[branch["node"]] for split in splits for branch in split["branches"]]
        shown += len(level)
        if not level or shown > (_PICTURE_NODES if depth else _MOST_PICTURE_NODES):
            return depth
        depth += 1
