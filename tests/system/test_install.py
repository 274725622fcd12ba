import shutil
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.service import Service
from tests.support.tables import ROOT, TENNIS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout"),
]


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit, so that edits are tested before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--message=test"]):
        call(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A new virtual environment that borrows this one's libraries and pip, but not its editable Gaintree."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return folder


def test_a_copy_installed_from_a_wheel_or_from_git_builds_a_tree(repository, environment, tmp_path):
    """One test for both, so that the kernels are compiled once even when tests run in parallel."""
    pip = [environment / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    call(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    [wheel] = tmp_path.glob("*.whl")
    for package in (wheel, f"git+{repository.as_uri()}"):
        call(*pip, "install", "--no-deps", "--force-reinstall", package)
        check_installed_copy(environment, is_first_start=package == wheel)


def check_installed_copy(environment, is_first_start):
    service = Service("")
    service.arguments[0] = str(environment / "bin/gaintree")
    service.environment["XDG_CACHE_HOME"] = str(environment / "cache")
    service.environment["NUMBA_OPT"] = "0"  # this copy compiles its own kernels, which need not be fast
    with service:
        assert bool(service.logged("Compiling")) == is_first_start
        run = service.build(service.upload(TENNIS))
        assert service.get(f"/v1/trees/{run['tree_id']}")["summary"] == {"nodes": 8, "leaves": 5, "depth": 2}
        for page in ["/?example=tennis", "/static/styles/frame.css", "/docs", "/openapi.json"]:
            assert service.client.get(page).status_code == 200
        assert Path(service.folder.name, "gaintree.db").exists()
