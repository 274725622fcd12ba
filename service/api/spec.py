"""The OpenAPI document, and the page that shows it."""

from collections.abc import Iterable
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from flask import Flask, Response, send_from_directory
from flask_smorest import Api, Blueprint

from .problems import MEDIA_TYPE, ProblemSchema, answer

_CONFIG = {
    "API_TITLE": "Gaintree",
    "API_VERSION": version("gaintree"),
    "OPENAPI_VERSION": "3.1.0",
    "OPENAPI_URL_PREFIX": "/",
    "OPENAPI_SWAGGER_UI_PATH": "/docs",
    "OPENAPI_SWAGGER_UI_URL": "docs/",
    "OPENAPI_SWAGGER_UI_CONFIG": {"validatorUrl": None},
}


class Spec(Api):
    def _register_error_handlers(self) -> None:
        self._app.register_error_handler(Exception, answer)

    def _register_responses(self) -> None:
        content = {MEDIA_TYPE: {"schema": ProblemSchema}}
        for name, description in [("UNPROCESSABLE_ENTITY", "Refused"), ("DEFAULT_ERROR", "Any other error")]:
            self.spec.components.response(name, {"description": description, "content": content})


def publish(app: Flask, blueprints: Iterable[Blueprint]) -> None:
    """Registers the resources, their error handler, /openapi.json and /docs."""
    app.config.update(_CONFIG)
    options: dict[str, Any] = {
        "info": {"description": "Builds, stores and compares decision trees."},
        "security": [{}, {"bearer": []}, {"basic": []}],
    }
    api = Spec(app, spec_kwargs=options)
    for scheme in ("bearer", "basic"):
        api.spec.components.security_scheme(scheme, {"type": "http", "scheme": scheme})
    for blueprint in blueprints:
        api.register_blueprint(blueprint)
    app.add_url_rule("/favicon.ico", "favicon", lambda: _swagger_ui_file("favicon-32x32.png"))
    app.add_url_rule("/docs/<name>", view_func=_swagger_ui_file)


def _swagger_ui_file(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)
