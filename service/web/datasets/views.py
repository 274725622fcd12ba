"""A dataset's gains and columns, and its versions."""

from codecs import BOM_UTF8
from typing import Any

from flask import Response, request

from ...api.http.context import backend
from ...api.schemas.datasets import VersionQuery
from ...errors import Refusal
from ...table import FORMATS, Changes, ReadOptions
from ...usecases import analysis, browse, datasets, deletions, rows
from ...usecases.preview import SAMPLE_ROWS
from .. import forms
from ..rendering import page
from ..site import blueprint
from . import gains
from .choices import NO_CHOICES, Choices

_CELLS_AT_ONCE = 1_000_000
"""The page of a larger table comes first, and its figures follow."""


@blueprint.get("/datasets/<dataset_id>")
def dataset(dataset_id: str) -> str:
    dataset = datasets.read(backend, dataset_id)
    is_deferred = dataset["rows"] * len(dataset["columns"]) > _CELLS_AT_ONCE and "whole" not in request.args
    shown: dict[str, Any] = {"precision": forms.read_precision(), "is_deferred": is_deferred}
    if not (is_deferred or dataset["rows_erased"]):
        try:
            dataset["sample"] = rows.read_page(backend, dataset_id, 0, SAMPLE_ROWS).items
            shown["gains"] = gains.best_first(analysis.dataset_gains(backend, dataset_id))
        except Refusal as refusal:  # such as too little memory, which need not hide the rest
            shown["refusal"] = str(refusal)
    if parent_id := dataset["parent_id"]:
        shown["parent"] = browse.by_id(backend, "datasets", [parent_id]).get(parent_id)
    is_in_use = bool(deletions.effects(backend, "datasets", dataset_id))
    return page("datasets/dataset.html", dataset=dataset, choices=NO_CHOICES, is_in_use=is_in_use, **shown)


@blueprint.get("/datasets/<dataset_id>/gains.csv")
def gains_as_csv(dataset_id: str) -> Response:
    """Excel reads UTF-8 only after a byte-order mark."""
    content = gains.as_csv(analysis.dataset_gains(backend, dataset_id), forms.read_precision())
    headers = {"Content-Disposition": 'attachment; filename="gains.csv"'}
    return Response(BOM_UTF8 + content, mimetype="text/csv", headers=headers)


@blueprint.post("/datasets/<dataset_id>/corrections")
def correct(dataset_id: str) -> Any:
    """Makes a version. With `replace` the parent goes, unless something has come to depend on it."""
    choices = Choices.from_form()
    options = ReadOptions(
        **forms.load(VersionQuery(), {**choices.options, "missing": forms.values("missing")})
    )
    drop = choices.columns("drop")
    if options == ReadOptions(categorical=[], numeric=[], missing=[]) and not drop:
        raise Refusal("no_changes", "Nothing was changed. Choose another type or column to predict first.")
    tags = datasets.read(backend, dataset_id)["tags"]
    version = datasets.add_version(backend, dataset_id, None, options, Changes(drop), tags=tags)
    if "replace" in request.form and not deletions.effects(backend, "datasets", dataset_id):
        datasets.delete(backend, dataset_id, cascade=False)
    return forms.see(f"/datasets/{version['id']}")


@blueprint.get("/datasets/<dataset_id>/add")
def ask_for_rows(dataset_id: str) -> str:
    return page("datasets/add_rows.html", dataset=datasets.read(backend, dataset_id), formats=FORMATS)


@blueprint.post("/datasets/<dataset_id>/add")
def add_rows(dataset_id: str) -> Any:
    file, options = forms.read_file()
    given = forms.load(VersionQuery(), forms.filled("name", "keep_last"))
    changes = Changes(keep_last=given.pop("keep_last", None))
    version = datasets.add_version(backend, dataset_id, file, options, changes, **given)
    return forms.see(f"/datasets/{version['id']}")
