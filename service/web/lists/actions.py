"""Renaming, deleting and cancelling, for every kind of item that allows it."""

from typing import Any

from flask import request

from ...api.http.context import backend
from ...api.schemas.common import LabelsSchema
from ...store.queries import Conflict, NotFound
from ...usecases import aliases, browse, datasets, deletions, trees
from ...usecases.backend import Document
from ...usecases.jobs import evaluations, experiments, runs
from .. import forms
from ..rendering import page
from ..site import blueprint

_JOBS: dict[str, Any] = {"runs": runs, "experiments": experiments, "evaluations": evaluations}
_NAMED: dict[str, Any] = {"datasets": datasets, "trees": trees, **_JOBS}
_NOUNS = {kind: kind.removesuffix("s") for kind in _NAMED} | {"aliases": "alias"}


def _address(kinds: dict[str, Any], action: str) -> str:
    return f"/<any({', '.join(kinds)}):kind>/<item_id>/{action}"


@blueprint.get(_address(_NAMED, "rename"))
def ask_for_name(kind: str, item_id: str) -> str:
    return page("lists/rename.html", kind=kind, noun=_NOUNS[kind], item=_entry(kind, item_id))


@blueprint.post(_address(_NAMED, "rename"))
def rename(kind: str, item_id: str) -> Any:
    changes = forms.load(LabelsSchema(), {"name": "".join(forms.values("name")).strip() or None})
    _NAMED[kind].relabel(backend, item_id, changes)
    return forms.see(f"/{kind}" if "from_list" in request.args else f"/{kind}/{item_id}")


@blueprint.get(_address(_NOUNS, "delete"))
def confirm_deletion(kind: str, item_id: str) -> str:
    item = {"id": item_id, "name": f"@{item_id}"} if kind == "aliases" else _entry(kind, item_id)
    effects = deletions.effects(backend, kind, item_id)
    return page("lists/delete.html", kind=kind, noun=_NOUNS[kind], item=item, effects=effects)


@blueprint.post(_address(_NOUNS, "delete"))
def delete(kind: str, item_id: str) -> Any:
    """Nothing goes that the confirmation did not name."""
    effects = deletions.effects(backend, kind, item_id)
    if not set(effects) <= set(forms.values("effect")):
        message = (
            "More depends on this than when the page was loaded, so nothing was deleted. Reload it to see."
        )
        raise Conflict("has_dependents", message)
    if kind == "aliases":
        aliases.delete(backend, item_id, precondition=lambda alias: None)
    elif kind == "evaluations":
        evaluations.delete(backend, item_id)
    elif kind == "trees" and (run_id := _entry(kind, item_id)["run_id"]):
        runs.delete(backend, run_id, cascade=bool(effects))
    else:
        _NAMED[kind].delete(backend, item_id, cascade=bool(effects))
    return forms.see(f"/{kind}")


@blueprint.post(_address(_JOBS, "cancel"))
def cancel(kind: str, item_id: str) -> Any:
    _JOBS[kind].cancel(backend, item_id)
    return forms.see(f"/{kind}/{item_id}")


def _entry(kind: str, item_id: str) -> Document:
    if not (entry := browse.by_id(backend, kind, [item_id]).get(item_id)):
        raise NotFound(_NOUNS[kind], item_id)
    return entry
