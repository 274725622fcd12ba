"""What all pages share: the blueprint, its headers, its error page and the templates' vocabulary."""

from typing import Any

from flask import Blueprint, Response, request
from jinja2 import Environment, PackageLoader
from marshmallow import Schema

from ..api.http import problems
from ..api.http.parsing import parser
from ..evaluate import METRICS
from ..export import class_bar, colour
from ..store.models import ACTIVE
from . import charts, wording

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
MAX_ROWS = 200
"""Of a table that has no pages. The downloads have every row."""

blueprint = Blueprint("pages", __name__, static_folder="static", static_url_path="/static")

_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters.update(wording.FILTERS)
_templates.globals.update(
    request=request,
    ACTIVE=ACTIVE,
    METRICS=METRICS,
    MAX_ROWS=MAX_ROWS,
    FIGURES=wording.FIGURES,
    BRANCH_FIGURES=wording.BRANCH_FIGURES,
    class_bar=class_bar,
    colour=colour,
    cliques=charts.cliques,
    interval_scale=charts.interval_scale,
    scatter=charts.scatter,
    zip=zip,
)


def read_query(schema: Schema) -> dict[str, Any]:
    return parser.parse(schema, location="query")


def page(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


@blueprint.after_request
def _restrict(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@blueprint.errorhandler(Exception)
def _explain(error: Exception) -> Response:
    """The API's problem, with its status and headers, and as a page for a browser."""
    response = problems.answer(error)
    if "text/html" in request.accept_mimetypes.values():
        response.data, response.mimetype = page("error.html", problem=response.json), "text/html"
    return response
