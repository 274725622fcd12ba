"""Who may ask what: keys, the Host header and cross-site writes."""

import hmac
import re
from collections.abc import Iterable
from typing import Any

from flask import Request

from ...settings import Settings
from .problems import Rejection

SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}

_LOOPBACK = re.compile(r"(localhost\.?|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)


def only_reads(view: Any) -> Any:
    """Marks a POST that stores nothing, so that a read key may call it."""
    view.only_reads = True
    return view


def only_predicts(view: Any) -> Any:
    """Marks a view that gives a tree's answers and nothing else, so that a predict key may call it too."""
    view.only_predicts = True
    return only_reads(view)


def needs_no_key(view: Any) -> Any:
    view.needs_no_key = True
    return view


def check_access(request: Request, settings: Settings, view: Any) -> None:
    is_safe = request.method in SAFE_METHODS
    if not _has_keys(settings):
        _check_host(request)
    elif not hasattr(view, "needs_no_key"):
        _check_key(_given_key(request), settings, view, is_safe)
    if not is_safe:
        _check_site(request)


def may_write(request: Request, settings: Settings) -> bool:
    """For a request that has been admitted, so that a page can leave out what its key may not do."""
    return not _has_keys(settings) or _is_among(_given_key(request), settings.api_keys)


def _has_keys(settings: Settings) -> bool:
    return bool(settings.api_keys or settings.read_keys or settings.predict_keys)


def _check_host(request: Request) -> None:
    """A web page can point its own name at 127.0.0.1, and would then count as the same site."""
    if not _LOOPBACK.fullmatch(request.environ.get("HTTP_HOST", "localhost")):
        message = "Without keys, only localhost is served. To use another name, set GAINTREE_API_KEYS."
        raise Rejection(403, "foreign_host", message)


def _check_key(key: str, settings: Settings, view: Any, is_safe: bool) -> None:
    if _is_among(key, settings.api_keys):
        return
    if _is_among(key, settings.read_keys):
        if not (is_safe or hasattr(view, "only_reads")):
            message = "This key may only read and predict. Use one that may write."
            raise Rejection(403, "read_only_key", message)
    elif _is_among(key, settings.predict_keys):
        if not hasattr(view, "only_predicts"):
            message = "This key may only predict, with POST /v1/trees/{id}/predictions. Use another key."
            raise Rejection(403, "predict_only_key", message)
    else:
        message = "Send a valid key, as `Authorization: Bearer KEY` or as the HTTP Basic password."
        raise Rejection(401, "unauthorized", message)


def _given_key(request: Request) -> str:
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()  # Werkzeug would take a key with `=` in it for a list of parameters
    given = request.authorization
    return given.password or "" if given and given.type == "basic" else ""


def _is_among(key: str, keys: Iterable[str]) -> bool:
    return any(hmac.compare_digest(key.encode(), known.encode()) for known in keys)


def _check_site(request: Request) -> None:
    """Browsers send a remembered Basic password with any site's form, so this holds with keys too."""
    if site := request.environ.get("HTTP_SEC_FETCH_SITE"):
        is_own = site in ("same-origin", "none")
    else:
        origin = request.environ.get("HTTP_ORIGIN")
        is_own = origin is None or origin.partition("://")[2] == request.host
    if not is_own:
        message = (
            "A page of another site may not send this. Call the service from a program or its own pages."
        )
        raise Rejection(403, "cross_site_request", message)
