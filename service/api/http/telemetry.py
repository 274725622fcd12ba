"""A request's id, its line in the log and its place in the metrics."""

import logging
import re
import time
from random import getrandbits
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from prometheus_client import CollectorRegistry, Counter, Histogram

from ...logs import info_directly

REQUEST_ID, ROUTE = "gaintree.request_id", "gaintree.route"
"""Keys of the WSGI environment."""


log = logging.getLogger(__name__)

REGISTRY = CollectorRegistry()
_REQUESTS = Counter(
    "gaintree_http_requests", "Requests answered.", ["method", "route", "status"], registry=REGISTRY
)
_SECONDS = Histogram(
    "gaintree_http_request_seconds",
    "Time to the start of the answer.",
    ["method", "route"],
    buckets=[0.001, 0.0025, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60],
    registry=REGISTRY,
)

_SAFE_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)


def observed(app: WSGIApplication) -> WSGIApplication:
    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        given, started = environ.get("HTTP_X_REQUEST_ID"), time.perf_counter()
        environ[REQUEST_ID] = given if given and _SAFE_ID.fullmatch(given) else f"{getrandbits(64):016x}"

        def start(status: str, headers: list[tuple[str, str]], *more: Any) -> Any:
            _record(environ, int(status[:3]), time.perf_counter() - started)
            headers += [("X-Request-Id", environ[REQUEST_ID]), ("X-Content-Type-Options", "nosniff")]
            return start_response(status, headers, *more)

        return app(environ, start)

    return serve


def _record(environ: WSGIEnvironment, status: int, seconds: float) -> None:
    # Only the route's pattern is kept: a path or a query may hold users' data, and has no end of values.
    rule = environ.get(ROUTE)
    method, route = (environ["REQUEST_METHOD"], rule.rule) if rule else ("other", "unknown")
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(method, route).observe(seconds)
    facts = {"method": method, "route": route, "status": status, "seconds": round(seconds, 6)}
    info_directly(log, "request", request_id=environ[REQUEST_ID], **facts)
