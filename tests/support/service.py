"""The real `gaintree` command, as processes of its own."""

import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from .postgres import free_port

GAINTREE = Path(sys.executable).with_name("gaintree")


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.02)
    return value


def environment_for(database_url, **settings):
    """This process's environment with only the given settings: `run_seconds=1` is GAINTREE_RUN_SECONDS=1."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GAINTREE_")}
    given = {"database_url": database_url, **settings}
    return inherited | {f"GAINTREE_{name.upper()}": str(value) for name, value in given.items()}


@contextmanager
def started_together(*commands):
    """Like one `with` for each command, but their slow starts overlap."""
    with ExitStack() as stack:
        for command in commands:
            stack.push(command).launch()
        yield [command.wait_until_ready() for command in commands]


class Command:
    """A long-running command in a process group and a folder of its own. It can be started again."""

    def __init__(self, arguments, environment):
        self.arguments = [str(argument) for argument in arguments]
        self.environment = environment
        self.folder = tempfile.TemporaryDirectory(prefix="gaintree-test-")
        self.log_path = Path(self.folder.name, "log")
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.kill()
        self.folder.cleanup()

    def launch(self):
        with self.log_path.open("a") as log:
            self.log_start = log.tell()
            self.process = subprocess.Popen(
                self.arguments,
                env=self.environment | {"TMPDIR": self.folder.name},
                cwd=self.folder.name,
                stdout=log,
                stderr=log,
                process_group=0,
            )

    def start(self):
        self.launch()
        return self.wait_until_ready()

    def wait_until_ready(self):
        eventually(lambda: self.process.poll() is not None or self.is_ready(), seconds=600)
        assert self.process.poll() is None, self.log
        return self

    def is_ready(self):
        raise NotImplementedError

    def stop(self):
        """As an operator would. Gives the exit code."""
        self.process.terminate()
        return self.process.wait(30)

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        if self.process and self.process.returncode is None:
            self.signal_all(signal.SIGKILL)
            self.process.wait()

    @property
    def log(self):
        return self.log_path.read_text()

    def logged(self, message, ever=False, **fields):
        """The entries with this message and these fields, since the last start or `ever`."""
        lines = self.log_path.read_bytes()[0 if ever else self.log_start :].split(b"\n")[:-1]
        entries = [json.loads(line) for line in lines if message.encode() in line]
        return [entry for entry in entries if fields.items() <= entry.items()]

    def processes(self):
        supervisor = psutil.Process(self.process.pid)
        return [supervisor, *supervisor.children(recursive=True)]

    def worker_pids(self):
        ended = {entry["worker_id"] for entry in self.logged("Worker ended")}
        return [entry["pid"] for entry in self.logged("Worker ready") if entry["worker_id"] not in ended]


class Workers(Command):
    """`gaintree worker`."""

    def __init__(self, database_url, workers=1, **settings):
        super().__init__(
            [GAINTREE, "worker", "--workers", workers], environment_for(database_url, **settings)
        )
        self.workers = workers

    def is_ready(self):
        return len(self.logged("Worker ready")) >= self.workers


class Service(Command):
    """`gaintree serve` at `url`, with an HTTP `client` for it that sends the first of any `api_keys`."""

    def __init__(self, database_url, workers=1, port=None, **settings):
        port = port or free_port()
        arguments = [GAINTREE, "serve", "--port", port, "--workers", workers]
        super().__init__(arguments, environment_for(database_url, **settings))
        self.workers = workers
        self.url = f"http://127.0.0.1:{port}"
        key = settings.get("api_keys", "").partition(",")[0]
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.client = httpx.Client(base_url=self.url, headers=headers, timeout=600, trust_env=False)

    def __exit__(self, *_):
        self.client.close()
        super().__exit__()

    def is_ready(self):
        with suppress(httpx.TransportError):
            return len(self.logged("Worker ready")) >= self.workers and self.client.get("/readyz").is_success
        return False

    def get(self, path, **query):
        return _document(self.client.get(path, params=query))

    def upload(self, body, **query):
        """The id of a new dataset."""
        content = io.BytesIO(body) if isinstance(body, bytes) else body  # httpx sends bytes in quadratic time
        return _document(self.client.post("/v1/datasets", content=content, params=query))["id"]

    def submit(self, kind="runs", wait=0, **request):
        """A new run or experiment, as it stands after at most `wait` seconds. A run is C4.5's unless told."""
        request = {"criterion": "gain_ratio", **request} if kind == "runs" else request
        return _document(self.client.post(f"/v1/{kind}", json=request, headers={"Prefer": f"wait={wait}"}))

    def ended(self, job, kind="runs", seconds=300):
        """The run or experiment once it has ended."""
        deadline = time.monotonic() + seconds
        while job["status"] in ("queued", "running"):
            assert time.monotonic() < deadline, job
            job = _document(self.client.get(f"/v1/{kind}/{job['id']}", headers={"Prefer": "wait=30"}))
        return job

    def build(self, dataset_id, **request):
        """A new run, once it has ended."""
        return self.ended(self.submit(wait=30, dataset_id=dataset_id, **request), seconds=3600)


def _document(response):
    assert response.is_success, response.text
    return response.json()
