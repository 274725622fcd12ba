"""The one place that wires the HTTP service together."""

from typing import Any

import orjson
from flask import Flask, Response
from flask.json.provider import JSONProvider

from . import web
from .api import (
    aliases,
    bias,
    comparisons,
    criteria,
    datasets,
    diff,
    experiments,
    exports,
    gains,
    gate,
    health,
    predictions,
    runs,
    spec,
    trees,
)
from .api.bodies import ReceivedRequest
from .api.lanes import Lanes
from .api.observing import observed
from .jobs import Jobs
from .settings import Settings
from .store.database import Database
from .store.trees import TreeCache

RESOURCES = [
    criteria,
    datasets,
    runs,
    trees,
    predictions,
    gains,
    exports,
    aliases,
    diff,
    experiments,
    comparisons,
    bias,
    health,
]


def create_app(settings: Settings | None = None) -> Flask:
    """Opens no connection and starts no thread, so a server may fork afterwards."""
    settings = settings or Settings.from_environment()
    database, lanes = Database(settings.database_url), Lanes(settings.threads)
    app = _App(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.extensions.update(
        settings=settings,
        database=database,
        jobs=Jobs(database, settings),
        trees=TreeCache(database, settings.tree_cache_bytes),
        lanes=lanes,
    )
    app.wsgi_app = observed(app.wsgi_app)  # type: ignore[assignment]
    gate.install(app, settings, lanes)
    spec.publish(app, [resource.blueprint for resource in RESOURCES])
    app.register_blueprint(web.blueprint)
    return app


class _FastJson(JSONProvider):
    _OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS

    def dumps(self, obj: Any, **_: Any) -> str:
        return orjson.dumps(obj, option=self._OPTIONS).decode()

    def loads(self, s: str | bytes, **_: Any) -> Any:
        return orjson.loads(s)

    def response(self, *args: Any, **kwargs: Any) -> Response:
        body = orjson.dumps(self._prepare_response_obj(args, kwargs), option=self._OPTIONS)
        return Response(body, content_type="application/json")


class _App(Flask):
    request_class = ReceivedRequest
    json_provider_class = _FastJson

    def ensure_sync(self, func: Any) -> Any:
        """No view is async, and finding that out for each call takes a tenth of a fetch."""
        return func
