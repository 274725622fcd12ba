"""Taking a tree elsewhere, and importing one."""

from contextlib import suppress
from typing import Any

import orjson
from flask import request

from ... import memory
from ...api.http.context import backend
from ...api.schemas.common import LabelsSchema
from ...api.schemas.tree_document import ImportedTreeSchema
from ...errors import Refusal
from ...export import FORMATS, MAX_DEPTH, depth_that_fits
from ...usecases import browse, trees
from .. import forms
from ..rendering import MAX_ROWS, page
from ..site import blueprint
from .context import tree_page

_MEMORY_PER_JSON_BYTE = 30


@blueprint.get("/trees/<reference>/use")
def use_tree(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    depths = dict.fromkeys(FORMATS, tree.depth) | {"svg": depth_that_fits(tree), "nested": MAX_DEPTH}
    known = browse.find(backend, "aliases", MAX_ROWS, sort="name").items
    return tree_page("use.html", tree_id, tree, depths=depths, known_aliases=known)


@blueprint.get("/trees/import")
def ask_for_tree() -> str:
    return page("trees/import.html")


@blueprint.post("/trees")
def import_tree() -> Any:
    if not (file := request.files.get("file")):
        raise Refusal("no_file", "Choose the tree's file first.", option="file")
    memory.charge(_MEMORY_PER_JSON_BYTE * (request.content_length or 0))
    document = None
    with suppress(orjson.JSONDecodeError):
        document = orjson.loads(file.read())
    if not isinstance(document, dict):
        message = "This file is not a tree's document. Download one from a tree's page, under “Put to use”."
        raise Refusal("invalid_json", message, option="file")
    labels = forms.load(
        LabelsSchema(), {"name": forms.filled("name").get("name") or forms.file_stem() or None}
    )
    entry = trees.import_document(backend, forms.load(ImportedTreeSchema(), document), None, **labels)
    return forms.see(f"/trees/{entry.id}")
