"""Runs each page's ```sh blocks, in order and in one shell, against a real server."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.service import Service

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^ *```sh\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
EXPECTED = re.compile(r"# (4\d\d)\b")
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text())
]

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


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(f"sqlite:///{tmp_path_factory.mktemp('docs')}/gaintree.db") as running:
        yield running


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(service, page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = BLOCK.findall(page.read_text().replace("http://127.0.0.1:8000", service.url))
    script = "".join(f"expected='{' '.join(EXPECTED.findall(block))}'\n{block}" for block in blocks)
    shell = subprocess.run(["bash", "-c", PRELUDE + script], cwd=tmp_path, capture_output=True, timeout=300)
    output = (shell.stdout + shell.stderr).decode(errors="replace")
    assert ((tmp_path / ".failures").read_text(), shell.returncode) == ("", 0), output
