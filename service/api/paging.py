"""Lists: `{"items": [...], "next": URL or null}`."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from flask import request
from marshmallow import Schema, fields, validate

from .schemas import Text, about


class PageQuery(Schema):
    limit = fields.Integer(load_default=50, validate=validate.Range(1, 1000))
    cursor = fields.String(metadata=about("Comes with the link in `next`."))


class NamedPageQuery(PageQuery):
    name = Text()
    tag = fields.List(
        fields.String(),
        validate=validate.Length(max=10),
        metadata=about("A tag, a key or `key:value`. When repeated, all must be there."),
    )


def page_of(item: type[Schema]) -> type[Schema]:
    """The schema of a list of `item`."""
    content: dict[str, fields.Field] = {
        "items": fields.List(fields.Nested(item), required=True),
        "next": fields.String(required=True, allow_none=True, metadata=about("The next page's URL.")),
    }
    return type(f"{item.__name__.removesuffix('Schema')}Page", (Schema,), content)


def listing(items: Iterable[Any], cursor: str | None = None) -> dict[str, Any]:
    """The answer to a list request. `next` repeats the request with the new cursor."""
    if cursor is None:
        return {"items": list(items), "next": None}
    kept = [(name, value) for name, value in request.args.items(multi=True) if name != "cursor"]
    url = request.base_url
    if request.headers.get("X-Forwarded-Proto") == "https":  # whoever sends this, obeying it is safe
        url = url.replace("http://", "https://", 1)
    return {"items": list(items), "next": f"{url}?{urlencode([*kept, ('cursor', cursor)])}"}
