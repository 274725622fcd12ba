"""The blueprint that every resource is written on."""

from functools import cache, wraps
from typing import Any

import flask_smorest
from flask import request
from marshmallow import Schema

from .headers import MEDIA_TYPES
from .parsing import parser


class Blueprint(flask_smorest.Blueprint):
    """flask-smorest's, with strict parsing.

    `response` dumps what a view returns through its schema, unless that is a Response already. A use case's
    document needs no dumping, so views pass it to `jsonify`, and the schema only describes it in the spec.
    """

    ARGUMENTS_PARSER = parser

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix, description=description)

    def arguments(self, schema: type[Schema], *, location: str = "json", **options: Any) -> Any:
        """Also lists the location in the view's `input_locations`, for the middleware."""
        add_argument = super().arguments(schema(), location=location, **options)

        def decorate(view: Any) -> Any:
            view.input_locations = {*getattr(view, "input_locations", ()), location}
            parsing = add_argument(view)
            return _skipping_empty_query(view, parsing, schema) if location == "query" else parsing

        return decorate

    def response(self, *arguments: Any, content_type: str | None = None, **options: Any) -> Any:
        """Also lists a CSV or Parquet answer in the view's `extensions`."""
        add_response = super().response(*arguments, content_type=content_type, **options)
        extensions = [name for name, media_type in MEDIA_TYPES.items() if media_type == content_type]

        def decorate(view: Any) -> Any:
            view.extensions = [*extensions, *getattr(view, "extensions", ())]
            return add_response(view)

        return decorate

    def add_url_rule(self, rule: str, endpoint: Any = None, view_func: Any = None, **options: Any) -> None:
        """Also serves each of the view's `extensions` at a path of its own, such as `/rows.csv`."""
        super().add_url_rule(rule, endpoint, view_func, **options)
        for extension in getattr(view_func, "extensions", ()):
            name = f"{endpoint or view_func.__name__}_as_{extension}"
            super().add_url_rule(f"{rule}.{extension}", name, view_func, **options)


def _skipping_empty_query(view: Any, parsing: Any, schema: type[Schema]) -> Any:
    """Most fetches have no query, and parsing an empty one would be a sixth of their time in the app."""
    defaults = cache(lambda: parser.parse(schema, location="query"))

    @wraps(parsing)
    def call(*earlier: Any, **path: Any) -> Any:
        return parsing(*earlier, **path) if request.query_string else view(*earlier, dict(defaults()), **path)

    return call
