"""A request's id, its line in the log and its place in the metrics."""

import logging
import re
import time
from functools import cache
from random import getrandbits
from typing import Any

from flask import Flask, Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram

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

_REQUEST_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)


def install(app: Flask) -> None:
    app.before_request(_begin)
    app.after_request(_finish)


def _begin() -> None:
    given = request.environ.get("HTTP_X_REQUEST_ID", "")
    g.request_id = given if _REQUEST_ID.fullmatch(given) else f"{getrandbits(64):016x}"
    g.started = time.perf_counter()


def _finish(response: Response) -> Response:
    seconds, status, rule = time.perf_counter() - g.started, response.status_code, request.url_rule
    # Only the route's pattern is kept: a path or a query may hold users' data, and has no end of values.
    method, route = (request.method, rule.rule) if rule else ("other", "unknown")
    count, observe = _recorders(method, route, status)
    count()
    observe(seconds)
    facts = {"request_id": g.request_id, "method": method, "route": route, "status": status}
    log.info("request", extra={**facts, "seconds": round(seconds, 6)})
    response.headers["X-Request-Id"] = g.request_id
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


@cache
def _recorders(method: str, route: str, status: int) -> tuple[Any, Any]:
    return _REQUESTS.labels(method, route, status).inc, _SECONDS.labels(method, route).observe
