"""The answers that resources share: a page of a list, and a new resource."""

from typing import Any
from urllib.parse import urlencode

from flask import Response, jsonify, request

from ...store.lists import Page
from ...store.models import ACTIVE

LOCATION = {"Location": {"description": "The new resource.", "schema": {"type": "string"}}}
"""The header of `created`, for the spec."""


def listing(page: Page) -> dict[str, Any]:
    """`next` repeats the request with the page's cursor."""
    if page.cursor is None:
        return {"items": page.items, "next": None}
    kept = [(name, value) for name, value in request.args.items(multi=True) if name != "cursor"]
    url = request.base_url
    if request.headers.get("X-Forwarded-Proto") == "https":  # whoever sends this, obeying it is safe
        url = url.replace("http://", "https://", 1)
    return {"items": page.items, "next": f"{url}?{urlencode([*kept, ('cursor', page.cursor)])}"}


def created(resource: dict[str, Any]) -> Response:
    """The answer to a POST on a collection: 201, or 202 for a job that has not ended."""
    response = jsonify(resource)
    response.status_code = 202 if resource.get("status") in ACTIVE else 201
    response.location = f"{request.script_root}{request.path}/{resource['id']}"
    return response
