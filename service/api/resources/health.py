"""What load balancers and Prometheus ask."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from ...store.engine.database import UNAVAILABLE
from ...usecases import health
from ..http.access import needs_no_key
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.telemetry import REGISTRY
from ..schemas.common import HealthSchema

RECENT_RUNS = 1000
QUANTILES = (0.5, 0.9, 0.99, 1.0)

blueprint = Blueprint("health", "For load balancers and monitoring.", url_prefix="")


@blueprint.get("/healthz")
@blueprint.response(200, HealthSchema)
@needs_no_key
def check_health() -> dict[str, Any]:
    """Whether the process answers"""
    return {"status": "ok"}


@blueprint.get("/readyz")
@blueprint.response(200, HealthSchema)
@needs_no_key
def check_readiness() -> dict[str, Any]:
    """Whether the database can be read and written

    It is 503 while the database is down or read-only, or SQLite's disk is full. The server migrates and
    compiles before it answers at all.
    """
    health.check_database(backend)
    return {"status": "ok"}


@blueprint.get("/metrics")
@blueprint.response(200, {"type": "string"}, content_type="text/plain")
def get_metrics() -> Response:
    """Metrics for Prometheus"""
    return Response(generate_latest(_AllMetrics()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _AllMetrics(Collector):
    def collect(self) -> Iterator[Metric]:
        across_processes = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        yield from (MultiProcessCollector(None) if across_processes else REGISTRY).collect()
        stored = []
        with suppress(*UNAVAILABLE):  # an outage is when the other figures matter most
            stored = list(_from_database())
        yield GaugeMetricFamily("gaintree_database_up", "Whether the database answered.", bool(stored))
        yield from stored


def _from_database() -> Iterator[Metric]:
    """Workers may be on other machines, so their figures come from what they store."""
    counts, timings, workers = health.statistics(backend, RECENT_RUNS)
    yield GaugeMetricFamily("gaintree_queue_depth", "Runs that wait for a worker.", counts["queued"])
    yield GaugeMetricFamily("gaintree_live_workers", "Job workers with a heartbeat.", workers)
    by_status = GaugeMetricFamily("gaintree_runs", "Stored runs.", labels=["status"])
    for status, count in counts.items():
        by_status.add_metric([status], count)
    yield by_status
    about = f"Quantiles of each stage's time in the latest {RECENT_RUNS} runs that succeeded."
    times = GaugeMetricFamily("gaintree_run_seconds", about, labels=["stage", "quantile"])
    for stage in ("queued", "build", "validation"):
        if seconds := [value for timing in timings if (value := timing.get(f"{stage}_seconds")) is not None]:
            for quantile, value in zip(QUANTILES, np.quantile(seconds, QUANTILES), strict=True):
                times.add_metric([stage, str(quantile)], value)
    yield times
