"""Adding a table. The browser keeps the file and sends it with each correction, until the user saves it."""

import io
from contextlib import suppress
from importlib.resources import files
from typing import Any

from flask import request
from marshmallow import Schema, fields, validate
from werkzeug import Response

from ...api.http import problems
from ...api.http.access import only_reads
from ...api.http.context import backend
from ...api.schemas.common import LabelsSchema
from ...errors import Refusal
from ...table import FORMATS, ReadOptions
from ...usecases import preview
from .. import forms
from ..rendering import page
from ..site import blueprint
from .choices import NO_CHOICES, Choices
from .gains import best_first

EXAMPLES = {
    "tennis": "Quinlan's 14 days: does the weather allow a game?",
    "tennis-ru": "The same days in Russian, with words for the numbers.",
    "restaurants": "A name that differs in every row fools information gain.",
    "signals": "Three yes-or-no signals, and the entropy that each leaves.",
}


class ExampleQuery(Schema):
    example = fields.String(load_default=None, validate=validate.OneOf(list(EXAMPLES)))


@blueprint.get("/")
def add_table() -> str:
    if not (example := forms.read_query(ExampleQuery())["example"]):
        return _page()
    content = files("gaintree.examples").joinpath(f"{example}.csv").read_bytes()
    table = preview.describe_file(backend, io.BytesIO(content), ReadOptions(), drop=())
    return _page(text=content.decode(), table=table, name=example)


@blueprint.post("/preview")
@only_reads
def preview_table() -> tuple[str, int]:
    """How the table is read. A key that may not save it can ask for its gains here."""
    choices = Choices.from_form()
    (file, options), drop = forms.read_file(**choices.options), choices.columns("drop")
    shown: dict[str, Any] = {"choices": choices, "name": _name()}
    try:
        shown["table"] = preview.describe_file(backend, file, options, drop)
        if "gains" in request.form:
            shown["gains"] = best_first(preview.gains(backend, file, options, drop))
    except Refusal as refusal:
        answer = problems.answer(refusal)
        with suppress(Refusal):  # a file that has no columns yet can only be helped by the reading options
            shown["table"] = _untyped(preview.first_cells(backend, file, options))
        return _page(problem=answer.json, **shown), answer.status_code
    return _page(**shown), 200


@blueprint.post("/datasets")
def save_table() -> Response:
    choices = Choices.from_form()
    file, options = forms.read_file(**choices.options)
    labels = forms.load(LabelsSchema(), {"name": _name() or None})
    dataset = preview.save(backend, file, options, choices.columns("drop"), **labels)
    return forms.see(f"/datasets/{dataset['id']}")


def _name() -> str:
    return forms.filled("name").get("name") or forms.file_stem()


def _untyped(cells: dict[str, list[str | None]]) -> dict[str, Any]:
    sample = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    return {"columns": [{"name": name} for name in cells], "sample": sample}


def _page(choices: Choices = NO_CHOICES, **values: Any) -> str:
    return page(
        "datasets/add.html",
        examples=EXAMPLES,
        formats=FORMATS,
        choices=choices,
        precision=forms.DEFAULT_PRECISION,
        **values,
    )
