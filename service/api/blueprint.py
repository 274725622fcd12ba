"""The blueprint that every resource is written on.

flask-smorest writes the spec. Its wrappers are left out where they would only slow each request.
"""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import flask_smorest
from marshmallow import Schema

from .parsing import load, query_reader, read_json

View = Callable[..., Any]
Decorator = Callable[[View], View]


def marked(**marks: Any) -> Decorator:
    """Leaves notes on a view, for the gate."""

    def mark(view: View) -> View:
        vars(view).update(marks)
        return view

    return mark


only_reads = marked(only_reads=True)
"""For a POST that stores nothing, so that a read key may call it."""

needs_no_key = marked(needs_no_key=True)


class Blueprint(flask_smorest.Blueprint):
    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix, description=description)
        self._prepare_doc_cbks.append(_document_headers)

    def route(self, rule: str, **options: Any) -> Decorator:
        register = super().route(rule, **options)

        def add(view: View) -> View:
            vars(view).setdefault("takes_query", False)
            return register(self.doc(operationId=view.__name__)(view))

        return add

    def query(self, schema: type[Schema]) -> Decorator:
        """Passes the view its query string, loaded, as a positional argument."""
        document = self.arguments(schema, location="query")
        return _passing(query_reader(schema()), document, takes_query=True)

    def body(self, schema: type[Schema]) -> Decorator:
        """Passes the view its JSON body, loaded, as a positional argument."""
        read = partial(load, schema())
        return _passing(lambda: read(read_json()), self.arguments(schema), takes_json=True)

    def answers(self, status: int, schema: Any = None, **documentation: Any) -> Decorator:
        """Documents an answer that the view makes itself. `response` also dumps it through the schema."""
        return _notes_of(self.alt_response(status, schema=schema, success=True, **documentation))

    def headers(self, *headers: dict[str, Any]) -> Decorator:
        """Documents the request headers that the view honours."""
        return lambda view: marked(_apidoc={**getattr(view, "_apidoc", {}), "headers": headers})(view)

    @staticmethod
    def doc(**documentation: Any) -> Decorator:
        return _notes_of(flask_smorest.Blueprint.doc(**documentation))


def _notes_of(document: Any) -> Decorator:
    return lambda view: marked(_apidoc=document(view)._apidoc)(view)


def _passing(read: Callable[[], Any], document: Any, **marks: bool) -> Decorator:
    def decorate(view: View) -> View:
        @wraps(view)
        def with_argument(*earlier: Any, **path: Any) -> Any:
            return view(*earlier, read(), **path)

        return marked(**marks)(_notes_of(document)(with_argument))

    return decorate


def _document_headers(operation: dict[str, Any], notes: dict[str, Any], **_: Any) -> dict[str, Any]:
    for header in notes.get("headers", ()):
        operation.setdefault("parameters", []).append({"in": "header", **header})
    return operation
