"""The blueprint that every resource is written on."""

from collections.abc import Callable
from typing import Any

import flask_smorest
from flask import current_app, request
from marshmallow import Schema

from ..store.queries import NotFound
from .parsing import StrictParser, unknown

View = Callable[..., Any]
Decorator = Callable[[View], View]


def marked(**marks: Any) -> Decorator:
    """Leaves notes on a view, for the checks that run before it."""

    def mark(view: View) -> View:
        vars(view).update(marks)
        return view

    return mark


def has_mark(name: str) -> bool:
    return hasattr(current_app.view_functions.get(request.endpoint or ""), name)


only_reads = marked(only_reads=True)
"""For a POST that stores nothing, so that a read key may call it."""

needs_no_key = marked(needs_no_key=True)


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = StrictParser()

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix, description=description)
        self.before_request(_check_address)
        self._prepare_doc_cbks.append(_document_headers)

    def route(self, rule: str, **options: Any) -> Decorator:
        register = super().route(rule, **options)
        return lambda view: register(_noted(view, "manual_doc", operationId=view.__name__))

    def query(self, schema: type[Schema]) -> Decorator:
        """Passes the view its query string, loaded, as a positional argument."""
        parse = self.arguments(schema(), location="query")
        return lambda view: marked(takes_query=True)(parse(view))

    def body(self, schema: type[Schema], **documentation: Any) -> Decorator:
        """Passes the view its JSON body, loaded, as a positional argument."""
        parse = self.arguments(schema(), **documentation)
        return lambda view: marked(takes_json=True)(parse(view))

    def answers(self, status: int, schema: Any = None, **documentation: Any) -> Decorator:
        """Documents an answer that the view makes itself. `response` also dumps it through the schema."""
        return self.alt_response(status, schema=schema, success=True, **documentation)

    def headers(self, *headers: dict[str, Any]) -> Decorator:
        """Documents the request headers that the view honours."""
        return lambda view: _noted(view, "headers", **{header["name"]: header for header in headers})


def _noted(view: View, topic: str, **notes: Any) -> View:
    """Adds to what flask-smorest will write in the spec, without one more wrapper to call on each request."""
    vars(view).setdefault("_apidoc", {}).setdefault(topic, {}).update(notes)
    return view


def _document_headers(operation: dict[str, Any], notes: dict[str, Any], **_: Any) -> dict[str, Any]:
    for header in notes.get("headers", {}).values():
        operation.setdefault("parameters", []).append({"in": "header", **header})
    return operation


def _check_address() -> None:
    if "\0" in request.path:  # no id holds one, and PostgreSQL could not be asked
        raise NotFound("path", request.path)
    if request.query_string and request.args and not has_mark("takes_query"):
        raise unknown("parameter", next(iter(request.args)), ())
