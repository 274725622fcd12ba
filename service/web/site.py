"""What all pages share: the blueprint, its headers and its error page."""

from flask import Blueprint, Response, request

from ..api.http import problems
from .rendering import page

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_FORM_BYTES = 32 << 20
"""Of a form's fields, a pasted table among them. A file is not counted."""
_FORM_FIELDS = 25_000
"""A form may have a field for each column of the widest table."""

blueprint = Blueprint("pages", __name__, static_folder="static", static_url_path="/static")


@blueprint.before_request
def _allow_large_forms() -> None:
    request.max_form_memory_size, request.max_form_parts = _FORM_BYTES, _FORM_FIELDS


@blueprint.after_request
def _restrict(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    # Without this a browser asks about each style sheet and script again before it shows any page.
    is_lasting = request.endpoint == "pages.static" and response.status_code < 400
    response.headers["Cache-Control"] = "private, max-age=300" if is_lasting else "private, no-cache"
    return response


@blueprint.after_app_request
def _show_problem(response: Response) -> Response:
    """Outside the API, a browser gets a problem as a page, even at an address that no view has."""
    is_browser = response.status_code >= 400 and "text/html" in request.accept_mimetypes.values()
    if is_browser and response.mimetype == problems.MEDIA_TYPE and not request.path.startswith("/v1/"):
        response.data, response.mimetype = page("error.html", problem=response.json), "text/html"
        return _restrict(response)
    return response
