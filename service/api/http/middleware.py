"""What every request passes: access, a sound address and its body before the view, and limits after it."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote_to_bytes

from flask import Flask, Response, request
from polars.exceptions import PanicException
from werkzeug.exceptions import HTTPException

from ...memory import Busy
from ...settings import Settings
from ...store.queries import NotFound
from . import problems, telemetry
from .access import SAFE_METHODS, check_access
from .blueprint import Blueprint
from .bodies import discard_body_after, receive_body, release_held
from .holdings import hold_while_sending, is_large, with_accounts
from .parsing import unknown

JSON_BYTES = 4 << 20


def install(app: Flask, settings: Settings) -> None:
    """Call it after flask-smorest is set up, since it replaces that library's error handler."""
    # Pages read their own queries, so only the API's views list their inputs.
    resources = {name for name, blueprint in app.blueprints.items() if isinstance(blueprint, Blueprint)}
    accounted = with_accounts(app.wsgi_app, app.extensions["backend"].budget, app.extensions["slots"])
    app.wsgi_app = telemetry.observed(accounted)  # type: ignore[assignment]
    app.dispatch_request = _surviving_panics(app.dispatch_request)  # type: ignore[method-assign]
    app.teardown_request(release_held)
    for kind in (HTTPException, Exception):
        app.register_error_handler(kind, problems.answer)

    @app.before_request
    def admit() -> None:
        rule = request.environ[telemetry.ROUTE] = request.url_rule
        view = app.view_functions[rule.endpoint] if rule else None
        check_access(request, settings, view)
        if view is None:
            return
        if "\0" in request.path:  # no id holds one, and PostgreSQL could not be asked
            raise NotFound("path", request.path, "/docs lists them.")
        inputs = getattr(view, "input_locations", ())
        if request.query_string:
            _check_query(is_taken="query" in inputs or request.blueprint not in resources)
        if request.method not in ("GET", "HEAD"):
            limit = settings.max_body_bytes
            receive_body(min(limit, JSON_BYTES) if "json" in inputs else limit)

    @app.after_request
    def send(response: Response) -> Response:
        if response.status_code >= 400 and request.method not in SAFE_METHODS:
            discard_body_after(response)
        if not is_large(response):
            return response
        # A request that has stored something must get its answer.
        view = app.view_functions.get(request.endpoint or "")
        stores_nothing = request.method in SAFE_METHODS or hasattr(view, "only_reads")
        try:
            hold_while_sending(response, may_refuse=stores_nothing)
        except Busy as refusal:
            response.close()
            return problems.answer(refusal)
        return response


def _surviving_panics(dispatch: Callable[[], Any]) -> Callable[[], Any]:
    """A panic in Polars is not an Exception, so Flask would close the connection with no answer."""

    def guarded() -> Any:
        try:
            return dispatch()
        except PanicException as panic:
            raise RuntimeError("Polars panicked").with_traceback(panic.__traceback__) from None

    return guarded


def _check_query(is_taken: bool) -> None:
    try:
        request.query_string.decode()
        unquote_to_bytes(request.query_string).decode()
    except UnicodeDecodeError:
        message = "The query is not UTF-8. Percent-encode its values, and write % itself as %25."
        raise problems.Rejection(400, "invalid_query", message) from None
    if request.args and not is_taken:
        raise unknown("parameter", next(iter(request.args)), ())
