"""`gaintreectl`. The examples in docs/shell.md run it as a program of its own."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import pytest

from gaintree_client.cli import main
from tests.support.tables import ROOT, TENNIS

pytestmark = pytest.mark.slow

GAINTREECTL = Path(sys.executable).with_name("gaintreectl")
TENNIS_FILE = ROOT / "examples/tennis.csv"


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def environment(service, keys, monkeypatch):
    monkeypatch.setenv("GAINTREE_URL", service.url)
    monkeypatch.setenv("GAINTREE_KEY", keys["api_keys"])


@pytest.fixture
def ctl(capsys, monkeypatch):
    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return Result(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return call


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def test_one_line_takes_a_file_to_a_tree_a_gain_table_or_a_comparison(ctl):
    built = ctl("build", TENNIS_FILE, "-c", "gain_ratio")
    assert built.out.startswith("outlook = overcast: yes (4)\n")
    assert "has 5 leaves. On held-out rows: accuracy" in built.out
    assert built.err.startswith("note: The target is 'play'. --target names another.\nwarning: ")
    assert "0.2467 *" in ctl("gains", stdin=TENNIS).out
    compared = ctl(
        "compare", "-", "-c", "gini,gain_ratio", "--grid", "max_depth=1,null", "--json", stdin=TENNIS
    )
    assert len(compared.json["runs"]) == 4
    assert "95% interval" in ctl("compare", TENNIS_FILE, "--folds", 2).out


def test_options_reach_the_service(ctl, client, name):
    options = "--cost <=5=3 --ignore z --max-depth 2 -o pruning=none -o shrinkage=4 --holdout 0.5 --decimal ,"
    rows = b"y;x;z\n" + b"<=5;1,250;0\n>5;2,500;1\n" * 10
    tree = ctl("--json", "build", "-t", "y", "--tag", name, *options.split(), stdin=rows).json
    [run] = client.runs(tag=name)
    sent = {"costs": {"<=5": 3}, "ignore": ["z"], "max_depth": 2, "pruning": "none", "shrinkage": 4}
    assert sent.items() <= run.options.items()
    assert (run.validation["holdout"], run.tree_id, tree["metrics"]["accuracy"]) == (0.5, tree["id"], 1)
    assert 1.25 <= tree["nodes"][0]["split"]["branches"][0]["value"] < 2.5
    assert ctl("build", run.dataset_id, "-t", "z", "--no-validation", "--json").json["target"] == "z"


def test_a_tree_from_its_build_to_its_deletion(ctl, customers, name):
    training, fresh, alias = as_csv(customers()), as_csv(customers(seed=1)), f"@{name}"
    dataset = ctl("upload", "-q", "--name", name, stdin=training).out.strip()
    weak = ctl("build", dataset, "-q", "--max-depth", 1, "--alias", name).out.strip()
    version = ctl("append", dataset, "--keep-last", 900, "--json", stdin=as_csv(customers(seed=2))).json
    good = ctl("build", version["id"], "-q", "--no-validation").out.strip()
    assert ctl("list", "datasets", "--name", name, "-q").out.split() == [version["id"], dataset]

    assert "b_better" in ctl("evaluate", alias, good, "-", stdin=fresh).out
    assert ctl("promote", good, name, "--check", "--json", stdin=fresh).json["reason"] == "better"
    declined = ctl("promote", weak, name, "--check", stdin=fresh)
    assert (declined.status, "clearly worse" in declined.out) == (3, True)
    predicted = csv.DictReader(io.StringIO(ctl("predict", alias, "--keep", "churn", stdin=fresh).out))
    assert sum(row["class"] == row["churn"] for row in predicted) > 580
    assert ctl("predict", alias, "--json", "--explain", stdin=fresh).json["tree_id"] == good
    assert ctl("drift", alias, "--check", stdin=fresh).status == 0
    assert ctl("drift", alias, "--check", stdin=as_csv(customers().assign(calls=None))).status == 3
    assert "won" in ctl("gains", alias, "--node", 0).out

    assert "CASE" in ctl("export", alias, "-f", "sql", "--table", "customers").out
    copy = ctl("import", "--json", stdin=ctl("export", alias, "--json").out.encode()).json
    assert ctl("export", copy["id"]).out == ctl("export", good).out
    assert ctl("rollback", name).out == f"{alias} names tree {weak}.\n"
    assert ctl("alias", name, "-q").out.split() == [weak, good, weak]
    for kind in ["runs", "trees", "evaluations", "aliases", "criteria"]:
        assert len(ctl("list", kind, "-n", 1).out.splitlines()) == 2
    assert ctl("delete", "dataset", dataset, "--cascade").status == 0
    assert ctl("list", "runs", "--where", f"dataset_id={dataset}").out == "No runs.\n"


def test_a_regression_tree(ctl, customers, name):
    rows = as_csv(customers().eval("bill = minutes / 3 + calls"))
    assert (
        "held-out rows: r2 0.9"
        in ctl("build", "--task", "regression", "--alias", name, "--folds", 2, stdin=rows).out
    )
    assert ctl("predict", f"@{name}", "--quiet", stdin=rows).out.startswith("value,lower,upper")
    assert "upper" in ctl("export", f"@{name}", "-f", "sql", "--interval").out
    assert "coverage" in ctl("evaluate", f"@{name}", "-", stdin=rows).out


def test_a_failure_is_one_line_with_the_services_message(ctl):
    refused = ctl("build", TENNIS_FILE, "--target", "paly")
    assert (refused.status, refused.out, refused.err.count("\n")) == (1, "", 1)
    assert refused.err.endswith('The nearest name is "play". (unknown_column)\n')
    assert json.loads(ctl("export", "@nothing", "--json").err)["status"] == 404
    assert ctl("build", "rows") == (
        1,
        "",
        "error: Cannot read rows: No such file or directory. (file_error)\n",
    )
    with pytest.raises(SystemExit, match="2"):
        ctl("build", TENNIS_FILE, "--cost", 5)


def test_a_terminal_gets_no_control_characters_and_a_closed_pipe_no_traceback(ctl, tmp_path):
    (path := tmp_path / "rows.csv").write_bytes(b"x,y\n" + b"1,\x1b[2Ja\n2,b\n" * 2)
    command = [GAINTREECTL, "predict", ctl("build", path, "-q", "-c", "gini").out.strip(), path]
    screen, terminal = pty.openpty()
    subprocess.run(command, stdout=terminal, check=True)
    shown = os.read(screen, 4096)
    assert (b"\x1b" in shown, rb"\x1b[2Ja" in shown) == (False, True)

    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run(command, stdout=writer, stderr=subprocess.PIPE).stderr == b""
    for descriptor in (screen, terminal, writer):
        os.close(descriptor)


def test_it_tells_its_version():
    said = subprocess.check_output([GAINTREECTL, "--version"], text=True)
    assert said == f"gaintreectl {version('gaintree-client')}\n"
