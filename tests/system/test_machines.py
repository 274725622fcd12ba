"""Machines unlike a developer's: containers with quotas, read-only file systems and other CPUs."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from gaintree import kernels
from tests.support.disk import can_mount, with_own_mounts
from tests.support.service import GAINTREE, Service, environment_for, eventually
from tests.support.tables import TENNIS, noisy_csv

pytestmark = pytest.mark.slow
needs_mounts = pytest.mark.skipif(not can_mount(), reason="mounts are not allowed")

READ_ONLY = """
for place in $(findmnt --list --noheadings --output TARGET); do
    case $place in /proc* | /sys* | /dev*) ;; *) mount -o remount,bind,ro "$place" || true ;; esac
done
mount -t tmpfs tmpfs /dev/shm
"""


def python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.PIPE).stdout


@needs_mounts
def test_a_read_only_container_with_a_quota_of_one_core_serves():
    quota = "mount -t tmpfs tmpfs /sys/fs/cgroup; echo 100000 100000 > /sys/fs/cgroup/cpu.max"
    service = Service("sqlite:////dev/shm/gaintree.db")
    service.arguments = with_own_mounts(READ_ONLY + quota, *service.arguments[:-2])  # the default workers
    with service:
        assert not service.logged("Compiling")
        assert service.logged("Set TMPDIR")
        assert service.logged("Serving at", workers=1)
        assert len(service.processes()) == 4  # the supervisor, a job worker, gunicorn and one of its workers
        run = service.build(service.upload(noisy_csv(60_000)), validation=None)
        assert service.client.post(f"/v1/trees/{run['tree_id']}/predictions", content=noisy_csv(5)).is_success


@needs_mounts
def test_a_database_that_cannot_be_written_is_named(tmp_path):
    command = with_own_mounts(READ_ONLY, GAINTREE, "migrate")
    result = subprocess.run(command, env=environment_for(""), cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr.endswith(f"a folder that cannot be written: {tmp_path}\n")


@needs_mounts
def test_another_cpu_says_that_it_compiles_and_that_it_cannot_keep_the_result():
    service = Service("sqlite:////dev/shm/gaintree.db")
    service.arguments = with_own_mounts(READ_ONLY, *service.arguments)
    service.environment |= {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "+sse2"}
    service.launch()
    try:
        [entry] = eventually(lambda: service.logged("Compiling"), seconds=30)
    finally:
        service.__exit__()
    assert "at every start" in entry["message"]


def test_the_command_bounds_the_thread_pools_of_its_libraries(tmp_path):
    code = """
from gaintree import cli, threads
threads.CORES = 1
cli.main(["migrate"], standalone_mode=False)
import polars, pyarrow, threadpoolctl
pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
print([polars.thread_pool_size(), pyarrow.cpu_count(), *pools])
"""
    sizes = json.loads(python(code, GAINTREE_DATABASE_URL=f"sqlite:///{tmp_path}/db"))
    assert len(sizes) > 2
    assert set(sizes) == {1}


def test_threads_do_not_each_keep_the_memory_that_they_freed(tmp_path):
    code = """
from gaintree import cli
cli.main(["migrate"], standalone_mode=False)
import threading, polars, psutil
def work():
    with turn:
        polars.Series("x", text).str.to_uppercase()
    all_done.wait()
text, turn, all_done = ["x" * 100] * 200_000, threading.Lock(), threading.Barrier(9)
polars.Series("x", text).str.to_uppercase()
before = psutil.Process().memory_info().rss
for _ in range(8):
    threading.Thread(target=work).start()
all_done.wait()
print((psutil.Process().memory_info().rss - before) >> 20)
"""
    assert int(python(code, GAINTREE_DATABASE_URL=f"sqlite:///{tmp_path}/db")) < 80


def test_importing_the_package_changes_no_setting(tmp_path):
    code = """
import os, numba, polars
before = dict(os.environ), dict(vars(numba.config))
import gaintree.cli, gaintree.learn
print((dict(os.environ), dict(vars(numba.config))) == before)
"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)) == b"True\n"
    assert not any(tmp_path.iterdir())


def test_a_workflow_that_went_with_its_job_is_not_logged_as_an_error():
    code = """
import logging, os
from gaintree.logs import configure_logs
os.dup2(1, 2)
configure_logs("info", "json")
for cause in ("Workflow status not found", "Another fault"):
    logging.getLogger("dbos").error(f"Error executing workflow a: {cause}")
"""
    assert json.loads(python(code))["message"].endswith("Another fault")


def test_a_damaged_cache_is_compiled_again(tmp_path):
    copy = shutil.copytree(kernels.CACHE, tmp_path / "gaintree" / kernels.CACHE.name)
    damaged = list(copy.rglob("prescan.*.nbi"))
    for index in damaged:
        index.write_bytes(b"")
    python("from gaintree.table import warm_up; warm_up()", XDG_CACHE_HOME=str(tmp_path))
    assert damaged
    assert all(index.stat().st_size for index in damaged)


def test_a_terminal_gets_lines_for_people():
    screen, terminal = pty.openpty()
    service = Service("", workers=0, web_processes=1)
    service.arguments[:0] = ["sh", "-c", f'exec "$@" 2>{os.ttyname(terminal)}', "sh"]
    with service, open(screen) as lines, open(terminal):
        service.upload(TENNIS)
        line = next(line for line in lines if "POST" in line)
    assert line.split()[1:5] == ["info", "POST", "/v1/datasets", "201"]
