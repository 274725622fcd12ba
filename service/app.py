"""The one place that wires the HTTP service together."""

from typing import Any

import orjson
from flask import Flask
from flask.json.provider import JSONProvider

from . import web
from .api import spec
from .api.http import middleware
from .api.http.concurrency import Slots
from .settings import Settings
from .usecases.backend import Backend


def create_app(settings: Settings | None = None) -> Flask:
    """Opens no connection and starts no thread, so a server may fork afterwards."""
    settings = settings or Settings.from_environment()
    app = Flask(__name__, static_folder=None)
    app.json = _OrjsonProvider(app)
    app.url_map.merge_slashes = False
    app.extensions["backend"] = Backend(settings)
    app.extensions["slots"] = Slots(settings.threads)
    spec.publish(app)
    app.register_blueprint(web.blueprint)
    middleware.install(app, settings)
    return app


class _OrjsonProvider(JSONProvider):
    _OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS

    def dumps(self, obj: Any, **_: Any) -> str:
        return orjson.dumps(obj, option=self._OPTIONS).decode()

    def loads(self, s: str | bytes, **_: Any) -> Any:
        return orjson.loads(s)
