"""The OpenAPI document, and the page that shows it."""

from importlib.metadata import version
from importlib.resources import files
from typing import Any

from apispec import BasePlugin
from flask import Flask, Response, send_from_directory
from flask_smorest import Api

from .http.headers import MEDIA_TYPES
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


class _OneFormatEach(BasePlugin):
    """A generated client reads all of an operation's answers as the first media type that is listed.

    So the spec offers CSV and Parquet at their own paths, and not through the parameter `format`.
    """

    def operation_helper(self, path: Any = None, operations: Any = None, **more: Any) -> None:
        extension = path.rpartition(".")[2]
        for operation in operations.values():
            answer = operation["responses"].get(200, {})
            content = answer.get("content", {})
            if MEDIA_TYPES["csv"] not in content:
                continue
            parameters = [each for each in operation["parameters"] if not _picks_format(each)]
            if extension in MEDIA_TYPES:
                operation["summary"] += f", as a .{extension} file"
                parameters = [each for each in parameters if each["name"] not in ("limit", "cursor")]
                answer["content"] = _content_of_file(content, MEDIA_TYPES[extension])
            else:
                answer["description"] = "JSON, unless `Accept` asks for another of these."
                answer["content"] = dict(sorted(content.items()))  # application/json comes first
            operation["parameters"] = parameters


def _picks_format(parameter: dict[str, Any]) -> bool:
    """A prediction's `format` is that of the file which it is sent, and has more values."""
    return parameter["name"] == "format" and set(parameter["schema"]["enum"]) <= set(MEDIA_TYPES)


def _content_of_file(content: dict[str, Any], media_type: str) -> dict[str, Any]:
    """Generators know binary answers only by the name `application/octet-stream`."""
    names = [media_type] if media_type.startswith("text/") else [media_type, "application/octet-stream"]
    return {name: {"schema": dict(content[media_type]["schema"])} for name in names}


class _Refusals(BasePlugin):
    """flask-smorest names this answer after `http.HTTPStatus`, which differs between versions of Python."""

    def operation_helper(self, path: Any = None, operations: Any = None, **more: Any) -> None:
        for operation in operations.values():
            if 422 in operation["responses"]:
                operation["responses"][422] = "REFUSED"


def publish(app: Flask) -> None:
    """Registers the resources, /openapi.json and /docs."""
    app.config.update(_CONFIG)
    options: dict[str, Any] = {
        "info": {"description": "Builds, stores and compares decision trees."},
        "security": [{}, {"bearer": []}, {"basic": []}],
        "extra_plugins": [_OperationIds(), _OneFormatEach(), _Refusals()],
    }
    api = _Api(app, spec_kwargs=options)
    for scheme in ("bearer", "basic"):
        api.spec.components.security_scheme(scheme, {"type": "http", "scheme": scheme})
    # These replace flask-smorest's own, which give errors the media type application/json.
    content = {MEDIA_TYPE: {"schema": ProblemSchema}}
    for name, description in [("REFUSED", "Refused"), ("DEFAULT_ERROR", "Any other error")]:
        api.spec.components.response(name, {"description": description, "content": content}, lazy=True)
    for blueprint in BLUEPRINTS:
        api.register_blueprint(blueprint)
    app.add_url_rule("/favicon.ico", "favicon", lambda: _swagger_ui_file("favicon-32x32.png"))
    app.add_url_rule("/docs/<name>", view_func=_swagger_ui_file)


def _swagger_ui_file(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)
