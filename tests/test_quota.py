import os

import psutil
import pytest

from gaintree import quota

GIB = 1 << 30
V1 = "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/"
NO_V1_LIMIT = 9223372036854771712

LIMITED = {
    "version 2 in a container": ("0::/", {"cpu.max": "150000 100000", "memory.max": GIB}),
    "version 2 under systemd": (
        "0::/system.slice/gaintree.service",
        {
            "system.slice/cpu.max": "200000 100000",
            "system.slice/memory.max": 2 * GIB,
            "system.slice/gaintree.service/cpu.max": "max 100000",
            "system.slice/gaintree.service/memory.max": GIB,
        },
    ),
    "version 1 in a container": (
        V1,
        {
            "cpu/cpu.cfs_quota_us": 200000,
            "cpu/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": GIB,
        },
    ),
    "version 1 on the host": (
        V1,
        {
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100000,
            "cpu/docker/abc/cpu.cfs_quota_us": 100000,
            "cpu/docker/abc/cpu.cfs_period_us": 50000,
            "memory/memory.limit_in_bytes": NO_V1_LIMIT,
            "memory/docker/abc/memory.limit_in_bytes": GIB,
        },
    ),
}
UNLIMITED = {
    "no control groups": ("", {}),
    "version 2": ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}),
    "more than there is": ("0::/", {"cpu.max": "9900000 100000", "memory.max": NO_V1_LIMIT}),
}


@pytest.fixture
def limits_of(tmp_path, monkeypatch):
    """The cores and memory that a process in these groups finds, on a machine of 64 cores."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)

    def find(membership, files):
        files = {f"sys/fs/cgroup/{name}": f"{content}\n" for name, content in files.items()}
        for name, content in (files | {"proc/self/cgroup": membership}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return quota.cores(tmp_path), quota.memory_bytes(tmp_path)

    return find


@pytest.mark.parametrize("case", LIMITED)
def test_the_tightest_limit_applies(limits_of, case):
    assert limits_of(*LIMITED[case]) == (2, GIB)


@pytest.mark.parametrize("case", UNLIMITED)
def test_without_a_limit_the_machine_counts(limits_of, case):
    assert limits_of(*UNLIMITED[case]) == (64, psutil.virtual_memory().total)
