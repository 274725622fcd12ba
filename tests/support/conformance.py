"""A test client that holds each JSON answer of the API to its schema, which allows no undeclared field."""

import gzip
import json
from functools import cache

import jsonschema_rs
from flask.testing import FlaskClient
from werkzeug.exceptions import HTTPException

from gaintree.api.resources import BLUEPRINTS
from gaintree.app import create_app
from gaintree.settings import Settings


class ConformingClient(FlaskClient):
    def open(self, *arguments, **options):
        answer = super().open(*arguments, **options)
        if answer.is_json and answer.request.method != "HEAD" and answer.data:
            check_answer(self.application, answer)
        return answer


def check_answer(app, answer):
    request = answer.request
    try:
        endpoint, _ = app.url_map.bind("localhost").match(request.path, request.method)
    except HTTPException:
        return
    blueprint, _, operation_id = endpoint.rpartition(".")
    if blueprint in {each.name for each in BLUEPRINTS}:
        body = json.loads(gzip.decompress(answer.data) if answer.content_encoding else answer.data)
        validator = _validator(operation_id, answer.status_code, answer.mimetype)
        faults = [f"{fault.instance_path}: {fault.message[-300:]}" for fault in validator.iter_errors(body)]
        assert not faults, f"The answer of {operation_id} is not as its schema declares: {faults[:5]}"


@cache
def _spec():
    return create_app(Settings()).test_client().get("/openapi.json").json


@cache
def _validator(operation_id, status, media_type):
    spec = _spec()
    operations = [each for path in spec["paths"].values() for each in path.values() if "operationId" in each]
    (responses,) = [each["responses"] for each in operations if each["operationId"] == operation_id]
    response = responses.get(str(status), responses["default"])
    if "$ref" in response:
        response = spec["components"]["responses"][response["$ref"].rpartition("/")[2]]
    content = response["content"].get(media_type) or response["content"]["application/*"]
    return jsonschema_rs.Draft202012Validator(content["schema"] | {"components": spec["components"]})
