"""Who may ask what: keys, the Host header and cross-site writes."""

import hmac
import re
from collections.abc import Container, Iterable

from flask import Request

from ..settings import Settings
from .problems import Rejection

SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}

_LOOPBACK = re.compile(r"(localhost\.?|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)


def check_access(request: Request, settings: Settings, marks: Container[str]) -> None:
    is_safe = request.method in SAFE_METHODS
    if not (settings.api_keys or settings.read_keys):
        _check_host(request)
    elif "needs_no_key" not in marks:
        _check_key(_given_key(request), settings, only_reads=is_safe or "only_reads" in marks)
    if not is_safe:
        _check_site(request)


def _check_host(request: Request) -> None:
    """A web page can point its own name at 127.0.0.1, and would then count as the same site."""
    if not _LOOPBACK.fullmatch(request.environ.get("HTTP_HOST", "localhost")):
        message = "Without keys, only localhost is served. To use another name, set GAINTREE_API_KEYS."
        raise Rejection(403, "foreign_host", message)


def _check_key(key: str, settings: Settings, only_reads: bool) -> None:
    if _is_among(key, settings.api_keys):
        return
    if not _is_among(key, settings.read_keys):
        message = "Send a valid key, as `Authorization: Bearer KEY` or as the HTTP Basic password."
        raise Rejection(401, "unauthorized", message)
    if not only_reads:
        raise Rejection(403, "read_only_key", "This key may only read and predict. Use one that may write.")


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
