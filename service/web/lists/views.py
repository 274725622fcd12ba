"""The six lists, each with its search, filters and orders."""

from typing import Any, NamedTuple

from marshmallow import Schema, fields, validate

from ...api.http.context import backend
from ...api.schemas.common import NamedPageQuery
from ...api.schemas.datasets import DatasetsQuery
from ...api.schemas.fields import Text
from ...api.schemas.runs import RunsQuery
from ...store.models import SCORES
from ...usecases import browse
from .. import forms
from ..rendering import page
from ..site import blueprint
from .choices import newest

_USUAL = {"-id": "Newest first", "id": "Oldest first", "name": "Name"}
_BY_MERIT = {
    "-accuracy": "Highest accuracy",
    "-roc_auc": "Highest ROC AUC",
    "-r2": "Highest R²",
    "leaves": "Fewest leaves",
}
_METRIC_ORDERS = [sign + metric for metric in SCORES for sign in ("", "-")]
_FIELDS = NamedPageQuery().fields | DatasetsQuery().fields | RunsQuery().fields
_LABELS = ("tag", "created_before", "created_after")


class Listing(NamedTuple):
    orders: dict[str, str]
    """Those on offer, with the default first."""
    filters: tuple[str, ...] = ()
    """They are the API's."""

    def schema(self) -> Schema:
        orders = [*self.orders, *(_METRIC_ORDERS if "leaves" in self.orders else ())]
        own: dict[str, Any] = {
            "name": Text(attribute="search"),
            "sort": fields.String(load_default=orders[0], validate=validate.OneOf(orders)),
            "cursor": fields.Integer(load_default=0, validate=validate.Range(0, 2**31)),
        }
        return Schema.from_dict({name: _FIELDS[name] for name in ("limit", *self.filters)} | own)()


LISTS = {
    "datasets": Listing(
        _USUAL | {"-rows": "Most rows", "-stored_bytes": "Most space"},
        ("task", "parent_id", "fingerprint", *_LABELS),
    ),
    "trees": Listing(_USUAL | _BY_MERIT, ("dataset_id", "experiment_id", "criterion", "task")),
    "runs": Listing(_USUAL | _BY_MERIT, ("dataset_id", "experiment_id", "criterion", "status", *_LABELS)),
    "experiments": Listing(_USUAL, _LABELS),
    "evaluations": Listing(_USUAL, ("dataset_id", "status", *_LABELS)),
    "aliases": Listing({"name": "Name", "-updated_at": "Last moved"}),
}
_QUERIES = {kind: listing.schema() for kind, listing in LISTS.items()}


@blueprint.get(f"/<any({', '.join(LISTS)}):kind>")
def list_items(kind: str) -> str:
    listing, query = LISTS[kind], forms.read_query(_QUERIES[kind])
    found = browse.find(backend, kind, **query)
    shown: dict[str, Any] = {}
    if "dataset_id" in listing.filters:
        shown["datasets"] = newest("datasets", [query.get("dataset_id")])
    if kind == "aliases":
        shown["trees"] = browse.by_id(backend, "trees", [alias["tree_id"] for alias in found.items])
    is_narrowed = bool(query.keys() - {"limit", "sort", "cursor"} or query["sort"] in _METRIC_ORDERS)
    return page(
        f"lists/{kind}.html",
        kind=kind,
        listing=listing,
        query=query,
        found=found,
        is_narrowed=is_narrowed or query["cursor"],
        **shown,
    )
