"""Schemathesis sends seeded requests to every operation, and holds the answers to the spec.

GAINTREE_FUZZ_EXAMPLES sets how many it tries on each.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.service import Service
from tests.support.tables import TENNIS

pytestmark = pytest.mark.slow

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]

# Made-up ids would only ever find 404s, so most requests name what is stored. Deleting gets no such help.
CONFIG = """
[dictionaries]
datasets = {{ values = ["{dataset}"] }}
runs = {{ values = ["{run}", "{other_run}"] }}
trees = {{ values = ["{tree}", "@live"] }}
experiments = {{ values = ["{experiment}"] }}
evaluations = {{ values = ["{evaluation}"] }}
pairs = {{ values = ["{run},{other_run}"] }}
aliases = {{ values = ["live"] }}
nodes = {{ values = [0, 1, 2] }}
criteria = {{ values = ["auto", "gini", "gain_ratio"] }}

[[operations]]
exclude-method = "DELETE"

[operations.parameters]
"path.dataset_id" = {{ dictionary = "datasets", probability = 0.9 }}
"path.run_id" = {{ dictionary = "runs", probability = 0.9 }}
"query.run" = {{ dictionary = "pairs", probability = 0.9 }}
"path.tree_id" = {{ dictionary = "trees", probability = 0.9 }}
"path.other_id" = {{ dictionary = "trees", probability = 0.9 }}
"path.experiment_id" = {{ dictionary = "experiments", probability = 0.9 }}
"path.evaluation_id" = {{ dictionary = "evaluations", probability = 0.9 }}
"body.tree_ids[*]" = {{ dictionary = "trees", probability = 0.9 }}
"path.name" = {{ dictionary = "aliases", probability = 0.5 }}
"path.node" = {{ dictionary = "nodes", probability = 0.9 }}
"body.dataset_id" = {{ dictionary = "datasets", probability = 0.9 }}
"body.dataset_ids[*]" = {{ dictionary = "datasets", probability = 0.9 }}
"body.criterion" = {{ dictionary = "criteria", probability = 0.9 }}
"body.criteria[*]" = {{ dictionary = "criteria", probability = 0.9 }}
"body.tree_id" = {{ dictionary = "trees", probability = 0.9 }}
"""


def test_no_request_finds_a_server_error_or_an_answer_outside_the_spec(database_url, tmp_path):
    with Service(database_url) as service:
        dataset_id = service.upload(TENNIS)
        experiment = service.submit("experiments", wait=120, dataset_ids=[dataset_id])
        run, other_run = experiment["run_ids"][:2]
        tree = service.get(f"/v1/runs/{run}")["tree_id"]
        service.client.put("/v1/aliases/live", json={"tree_id": tree})
        ids = {"dataset": dataset_id, "run": run, "other_run": other_run, "experiment": experiment["id"]}
        body = {"tree_ids": [tree], "dataset_id": dataset_id}
        ids["evaluation"] = service.client.post("/v1/evaluations", json=body).json()["id"]
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(tree=tree, **ids))
        command = [
            *[Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"],
            *["--seed=1", "--phases=examples,fuzzing", "--no-color", f"--checks={','.join(CHECKS)}"],
            *[
                "--suppress-health-check=all",
                f"--max-examples={os.environ.get('GAINTREE_FUZZ_EXAMPLES', 10)}",
            ],
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        assert not service.logged('"level":"error"')
