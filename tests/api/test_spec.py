import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
import yaml
from openapi_spec_validator import validate

from gaintree.app import create_app
from gaintree.settings import Settings


@pytest.fixture(scope="module")
def client():
    return create_app(Settings()).test_client()


def test_openapi_yaml_is_up_to_date(client):
    stored = yaml.safe_load((Path(__file__).parents[2] / "openapi.yaml").read_text())
    assert stored == client.get("/openapi.json").json, "Run `make openapi`."


def test_the_spec_is_valid(client):
    validate(client.get("/openapi.json").json)


def test_only_these_objects_take_fields_that_are_not_declared(client):
    def is_open(schema):
        if not isinstance(schema, dict):
            return False
        others = schema.get("additionalProperties", True)
        is_free = "object" in schema.get("type", ()) and others in (True, {})
        return is_free or is_open(others) or is_open(schema.get("items"))

    schemas = client.get("/openapi.json").json["components"]["schemas"]
    assert not [name for name, schema in schemas.items() if is_open(schema)]
    fields = {
        f"{name}.{field}"
        for name, schema in schemas.items()
        for field, inner in schema["properties"].items()
        if is_open(inner)
    }
    by_column_name = {"RowPage.items", "Prediction.kept", "DisputedRow.values"}
    by_option_name = {"ComparedRun.options", "LeftOutRun.options"}
    assert fields <= by_column_name | by_option_name


def test_every_operation_has_a_summary_an_answer_and_a_name_of_its_own(client):
    paths = client.get("/openapi.json").json["paths"]
    operations = [each for path in paths.values() for method, each in path.items() if method != "parameters"]
    assert len({each["operationId"] for each in operations}) == len(operations)
    for each in operations:
        assert each["summary"]
        assert any(status.startswith("2") for status in each["responses"]), each["operationId"]


def test_the_interactive_docs_load_only_from_this_service(client):
    page = client.get("/docs").text
    sources = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert sources
    assert "://" not in page
    for source in sources:
        with client.get(urljoin("/docs", source)) as answer:
            assert answer.status_code == 200
