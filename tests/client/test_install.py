"""The distribution, in an environment that has only what it asks for and a pandas without pyarrow."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.tables import ROOT

pytestmark = pytest.mark.slow

FOUR_LINES = """
import pandas as pd
frame = pd.DataFrame({"size": pd.Categorical([1, 2, 3] * 9), "sold": [True, False, True] * 9}, range(5, 32))

from gaintree_client import Client
client = Client()
tree = client.build(client.upload(frame, target="sold"))
predicted = tree.predict(frame)

from importlib.util import find_spec
assert predicted["class"].equals(frame["sold"]), predicted
assert tree.attributes[0]["type"] == "categorical"
assert not any(map(find_spec, ["pyarrow", "polars", "gaintree"]))
"""


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def borrow(distribution, libraries):
    """Links a distribution's requirements from this environment into another, in place of a download."""
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            link(metadata.distribution(requirement.name), libraries)


def link(distribution, libraries):
    for name in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
        if not (libraries / name).exists():
            (libraries / name).symlink_to(distribution.locate_file(name))
    borrow(distribution, libraries)


@pytest.fixture
def repository(tmp_path):
    """The client as one commit, so that edits are tested before they are committed."""
    folder = tmp_path / "repository"
    shutil.copytree(ROOT / "client", folder / "client", ignore=shutil.ignore_patterns("build", "*.egg-info"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--message=test"]):
        call(*git, *step, cwd=folder)
    return folder


def test_an_installed_copy_goes_from_a_frame_to_predictions(repository, service, keys, tmp_path):
    """pip installs a git URL by building its wheel, so one build tries both ways."""
    venv.create(folder := tmp_path / "environment", symlinks=True)
    python, libraries = folder / "bin/python", Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    call(
        *pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{repository.as_uri()}#subdirectory=client"
    )
    [wheel] = tmp_path.glob("*.whl")
    call(*pip, "--python", python, "install", "--no-deps", wheel)
    [installed] = metadata.distributions(path=[str(libraries)])
    borrow(installed, libraries)

    settings = {
        "env": os.environ | {"GAINTREE_URL": service.url, "GAINTREE_KEY": keys["api_keys"]},
        "cwd": tmp_path,
    }
    assert "outlook = sunny" in call(
        folder / "bin/gaintreectl", "build", ROOT / "examples/tennis.csv", "-c", "gini", **settings
    )
    assert (libraries / "gaintree_client/py.typed").exists()
    link(metadata.distribution("pandas"), libraries)
    call(python, "-c", FOUR_LINES, **settings)


def test_records_need_no_frame_library_and_nothing_of_the_service(service, keys):
    script = """
import sys
import gaintree_client.cli
client = gaintree_client.Client(*sys.argv[1:])
rows = [{"x": x, "y": x > 3} for x in range(8)]
assert client.build(client.upload(rows, target="y"), "gini").predict(rows[-1])["class"] is True
print(*sys.modules)
"""
    loaded = call(sys.executable, "-c", script, service.url, keys["api_keys"]).split()
    assert {"pandas", "polars", "numpy", "pyarrow", "gaintree", "service"}.isdisjoint(loaded)
