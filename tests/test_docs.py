"""Runs the pages' examples against a real server. A page's blocks run in order, in one process."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.support.service import Service

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXPECTED = re.compile(r"# (4\d\d)\b")
USES_GAINTREE = re.compile(r"^from (gaintree_client|gaintree\.sklearn) import", re.MULTILINE)

# Any error status fails the page, unless the block has that status as a comment: `# 422`.
PRELUDE = r"""
set -eu
curl() {
    local headers=.headers$BASHPID
    command curl --noproxy '*' --dump-header $headers "$@"
    status=$(grep '^HTTP/' $headers | tail -1 | cut -d' ' -f2)
    [[ $status -lt 400 || $expected == *$status* ]] || echo "$status from curl $*" >> .failures
}
jq() {
    local found=.jq$BASHPID
    command jq "$@" > $found || echo "jq $* failed" >> .failures
    [[ $(cat $found) != null ]] || echo "jq $* found nothing" >> .failures
    cat $found
}
touch .failures
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq"),
]


def blocks_of(page, language):
    blocks = re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [textwrap.dedent(block) for block in blocks]


SHELL_PAGES = [page for page in PAGES if blocks_of(page, "sh")]
# Other Python, such as a plug-in's, is not a program.
PYTHON_PAGES = [page for page in PAGES if any(map(USES_GAINTREE.search, blocks_of(page, "python")))]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(f"sqlite:///{tmp_path_factory.mktemp('docs')}/gaintree.db") as running:
        yield running


@pytest.fixture
def run(service, tmp_path):
    """Runs a script in a folder that has the examples, and gives its exit status and its output."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "GAINTREE_URL": service.url}

    def run(interpreter, script):
        command = [interpreter, "-c", script.replace("http://127.0.0.1:8000", service.url)]
        process = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=300)
        return process.returncode, (process.stdout + process.stderr).decode(errors="replace")

    return run


@pytest.mark.parametrize("page", SHELL_PAGES, ids=lambda page: page.name)
def test_the_shell_examples_run(run, page, tmp_path):
    blocks = [f"expected='{' '.join(EXPECTED.findall(block))}'\n{block}" for block in blocks_of(page, "sh")]
    status, output = run("bash", PRELUDE + "".join(blocks))
    assert ((tmp_path / ".failures").read_text(), status) == ("", 0), output


@pytest.mark.parametrize("page", PYTHON_PAGES, ids=lambda page: page.name)
def test_the_python_examples_run(run, page):
    status, output = run(sys.executable, "".join(blocks_of(page, "python")))
    assert status == 0, output


def test_the_guide_to_retraining_quotes_its_script():
    """That script is run by tests/client/test_retraining.py."""
    script = [line.strip() for line in (ROOT / "examples/retraining.py").read_text().splitlines()]
    quoted = "".join(blocks_of(ROOT / "docs/retraining.md", "py")).splitlines()
    assert quoted
    assert [line for line in quoted if line.strip() not in script] == []
