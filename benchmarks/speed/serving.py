"""Requests a second for a stored tree and a one-row prediction, beside bare Flask. It needs `wrk`."""

import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from gaintree.settings import Settings
from tests.support.postgres import free_port
from tests.support.service import Command
from tests.support.tables import TENNIS, noisy_csv

from ..harness import DATABASES, print_table, serving

ROUNDS = 3
SECONDS = 3

BARE_APP = """
import os, flask
app, body = flask.Flask(__name__), open(os.environ["DOCUMENT"], "rb").read()
app.add_url_rule("/", view_func=lambda: flask.Response(body, content_type="application/json"))
"""


class BareFlask(Command):
    """One route that answers with these bytes, under gunicorn with as many processes as the service has."""

    def __init__(self, document: bytes, threads: int) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        options = [
            "--bind",
            f"127.0.0.1:{self.port}",
            "--workers",
            Settings.web_processes,
            "--threads",
            threads,
        ]
        arguments = [sys.executable, "-m", "gunicorn", "--no-control-socket", *options, "bare:app"]
        super().__init__(arguments, {**os.environ, "DOCUMENT": "document"})
        Path(self.folder.name, "bare.py").write_text(BARE_APP)
        Path(self.folder.name, "document").write_bytes(document)

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def rate(url: str, body: object = None) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        if body is not None:
            script.write(f'wrk.method, wrk.body = "POST", [[{json.dumps(body)}]]\n')
            script.write('wrk.headers["Content-Type"] = "application/json"\n')
            script.flush()
        command = ["wrk", "--threads=1", "--connections=16", f"--duration={SECONDS}", "--script", script.name]
        report = subprocess.run([*command, url], capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in report, report
    return float(re.findall(r"Requests/sec: *([\d.]+)", report)[0])


def measure(database: str, table: bytes, row: dict[str, object]) -> list[object]:
    with ExitStack() as stack:
        service = stack.enter_context(serving(database))
        url = f"{service.url}/v1/trees/{service.build(service.upload(table), validation=None)['tree_id']}"
        document = service.client.get(url).content
        bare = [stack.enter_context(BareFlask(document, threads)) for threads in (1, Settings.threads)]
        targets = [*((each.url,) for each in bare), (url,), (f"{url}/predictions", {"rows": [row]})]
        # Taken in turns, so that a slow moment of the machine touches all of them.
        rounds = [[rate(*target) for target in targets] for _ in range(ROUNDS)]
    sync, threaded, tree, prediction = map(statistics.median, zip(*rounds, strict=True))
    best = max(sync, threaded)
    return [database, len(document), sync, threaded, tree, tree / best, prediction, prediction / best]


def rows() -> Iterator[list[object]]:
    for database in DATABASES:
        yield measure(database, TENNIS, {"outlook": "sunny", "humidity": 65, "wind": "no"})
        yield measure(database, noisy_csv(20_000), {f"x{index}": 0.1 * index for index in range(8)})


def main() -> None:
    bare = ["Bare Flask, sync", "Bare Flask, threads"]
    print_table(["Database", "Bytes", *bare, "Tree", "Of the faster", "Prediction", "Of the faster"], rows())


if __name__ == "__main__":
    main()
