import os
from math import sqrt

import pytest

from tests.support.plugins import EXAMPLE, install
from tests.support.service import Service
from tests.support.tables import ROOT, TENNIS

pytestmark = pytest.mark.slow

FAULTY_PROJECT = """
[project]
name = "faulty"
version = "1"

[project.entry-points."gaintree.criteria"]
absent = "no_such_module:absent"
plain = "faulty:plain"
uncompilable = "faulty:uncompilable"
gini = "faulty:gini"
undefined = "faulty:undefined"
raising = "faulty:raising"
"""

FAULTY_MODULE = """
from gaintree.learn import criterion

def plain(split):
    return 1.0

@criterion("")
def uncompilable(split):
    return split.no_such_field

@criterion("")
def gini(split):
    return 1.0

@criterion("")
def undefined(split):
    return split.gain / 0.0 * 0.0

@criterion("")
def raising(split):
    return split.counts[1000, 0]
"""


def serve(database_url, *folders):
    service = Service(database_url)
    service.environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    return service


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("plugins"), tmp_path_factory.mktemp("faulty")
    (source / "pyproject.toml").write_text(FAULTY_PROJECT)
    (source / "faulty.py").write_text(FAULTY_MODULE)
    installed = install(EXAMPLE, folder / "example"), install(source, folder / "faulty")
    with serve(f"sqlite:///{folder}/gaintree.db", *installed) as running:
        yield running


@pytest.fixture(scope="module")
def tennis(service):
    return service.upload(TENNIS)


def test_a_run_names_the_version_of_its_criterions_package(service, tennis):
    assert service.build(tennis, criterion="dkm")["built_with"]["gaintree-dkm"] == "1.0"
    assert list(service.build(tennis)["built_with"]) == ["gaintree"]


def test_the_docs_show_the_example_as_it_is():
    for name in ("gaintree_dkm.py", "pyproject.toml"):
        assert (EXAMPLE / name).read_text() in (ROOT / "docs/plugins.md").read_text()


def test_a_plugin_is_listed_and_scores_gain_tables(service, tennis):
    (listed,) = (item for item in service.get("/v1/criteria")["items"] if item["name"] == "dkm")
    gains = service.get(f"/v1/datasets/{tennis}/gains")

    assert listed["description"].startswith("The square-root impurity")
    assert gains["attributes"][0]["scores"]["dkm"] == pytest.approx(2 * (sqrt(9 * 5) - 2 * sqrt(2 * 3)) / 14)
    assert gains["best"]["dkm"] == ["outlook"]
    assert "dkm" in service.get(f"/v1/datasets/{tennis}/bias")["noise"][0]["wins"]


def test_a_plugin_builds_trees_and_joins_experiments(service, tennis):
    tree = service.get(f"/v1/trees/{service.build(tennis, criterion='dkm')['tree_id']}")
    at_root = service.get(f"/v1/trees/{tree['id']}/nodes/0/gains")["attributes"][0]
    experiment = service.submit("experiments", wait=60, dataset_ids=[tennis], criteria=["dkm", "gini"])

    assert tree["nodes"][0]["split"]["score"] == pytest.approx(at_root["scores"]["dkm"])
    comparison = service.get(f"/v1/experiments/{experiment['id']}/comparison")
    assert [run["criterion"] for run in comparison["runs"]] == ["dkm", "gini"]


def test_broken_plugins_are_reported_with_the_cause(service, tennis):
    broken = {item["name"]: item["reason"] for item in service.get("/v1/criteria")["broken"]}
    answer = service.client.post("/v1/runs", json={"dataset_id": tennis, "criterion": "absent"})

    assert "no_such_module" in broken["absent"]
    assert "decorated" in broken["plain"]
    assert "no_such_field" in broken["uncompilable"]
    assert "taken" in broken["gini"]
    assert (answer.status_code, answer.json()["code"]) == (422, "broken_plugin")


@pytest.mark.parametrize("name", ["undefined", "raising"])
def test_a_plugin_that_gives_no_score_is_broken_too(service, name):
    assert name in {item["name"] for item in service.get("/v1/criteria")["broken"]}


def test_trees_outlive_their_plugin(service, tennis):
    run = service.build(tennis, criterion="dkm")
    tree, rows = f"/v1/trees/{run['tree_id']}", {"content": TENNIS, "headers": {"Content-Type": "text/csv"}}

    with Service(service.environment["GAINTREE_DATABASE_URL"], workers=0) as without:
        assert "dkm" not in [item["name"] for item in without.get("/v1/criteria")["items"]]
        for path in (tree, f"/v1/runs/{run['id']}"):
            assert without.get(path) == service.get(path)
        before, after = (
            each.client.post(f"{tree}/predictions", **rows).json() for each in (service, without)
        )
        assert after["predictions"] == before["predictions"]
        assert without.get(f"{tree}/nodes/0/gains")["rows"] == 14
        assert without.get("/v1/comparison", run=run["id"])["runs"][0]["criterion"] == "dkm"
        refused = without.client.post("/v1/runs", json={"dataset_id": tennis, "criterion": "dkm"})
        assert refused.json()["code"] == "unknown_criterion"
