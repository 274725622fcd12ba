"""The blueprint that every resource is written on."""

from typing import Any

import flask_smorest
from marshmallow import Schema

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
            return add_argument(view)

        return decorate

    def add_url_rule(self, rule: str, endpoint: Any = None, view_func: Any = None, **options: Any) -> None:
        """Names each operation after its view."""
        view = self.doc(operationId=view_func.__name__)(view_func)
        view.input_locations = getattr(view, "input_locations", set())
        super().add_url_rule(rule, endpoint, view, **options)
