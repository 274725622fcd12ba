"""The OpenAPI document, and the page that shows it."""

from http import HTTPStatus
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from apispec import BasePlugin
from flask import Flask, Response, send_from_directory
from flask_smorest import Api

from .http.problems import MEDIA_TYPE
from .resources import BLUEPRINTS
from .schemas.common import ProblemSchema

_CONFIG = {
    "API_TITLE": "Gaintree",
    "API_VERSION": version("gaintree"),
    "OPENAPI_VERSION": "3.1.0",
    "OPENAPI_URL_PREFIX": "/",
    "OPENAPI_SWAGGER_UI_PATH": "/docs",
    "OPENAPI_SWAGGER_UI_URL": "docs/",
    "OPENAPI_SWAGGER_UI_CONFIG": {"validatorUrl": None},
}


class _Api(Api):
    ERROR_SCHEMA = ProblemSchema


class _OperationIds(BasePlugin):
    """Names each operation after its view."""

    def path_helper(
        self, path: Any = None, operations: Any = None, parameters: Any = None, **more: Any
    ) -> None:
        for operation in operations.values():
            operation["operationId"] = more["rule"].endpoint.rpartition(".")[2]


def publish(app: Flask) -> None:
    """Registers the resources, /openapi.json and /docs."""
    app.config.update(_CONFIG)
    options: dict[str, Any] = {
        "info": {"description": "Builds, stores and compares decision trees."},
        "security": [{}, {"bearer": []}, {"basic": []}],
        "extra_plugins": [_OperationIds()],
    }
    api = _Api(app, spec_kwargs=options)
    for scheme in ("bearer", "basic"):
        api.spec.components.security_scheme(scheme, {"type": "http", "scheme": scheme})
    # These replace flask-smorest's own, which give errors the media type application/json.
    content = {MEDIA_TYPE: {"schema": ProblemSchema}}
    for name, description in [(HTTPStatus(422).name, "Refused"), ("DEFAULT_ERROR", "Any other error")]:
        api.spec.components.response(name, {"description": description, "content": content}, lazy=True)
    for blueprint in BLUEPRINTS:
        api.register_blueprint(blueprint)
    app.add_url_rule("/favicon.ico", "favicon", lambda: _swagger_ui_file("favicon-32x32.png"))
    app.add_url_rule("/docs/<name>", view_func=_swagger_ui_file)


def _swagger_ui_file(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)
