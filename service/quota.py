"""The cores and memory that this process may use: the machine's, or less in a container or a systemd unit."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil


def cores(root: Path = Path("/")) -> int:
    """A quota of 1.5 cores counts as 2."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _control_groups(root, "cpu"):
        match _numbers(group / "cpu.max") or _numbers(
            group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"
        ):
            case [quota, period]:
                limits.append(math.ceil(quota / period))
    return min(limits)


def memory_bytes(root: Path = Path("/")) -> int:
    limits = [psutil.virtual_memory().total]
    for group in _control_groups(root, "memory"):
        limits += _numbers(group / "memory.max") or _numbers(group / "memory.limit_in_bytes")
    return min(limits)


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """The folders of this process's groups and of all above them, since a limit on any of them applies.

    Version 2 has one hierarchy, and version 1 has one for each controller. A container may see only its own
    group, mounted as the top.
    """
    mount = root / "sys/fs/cgroup"
    yield from (mount, mount / controller)
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top, own = mount / controller if controllers else mount, Path(path.lstrip("/"))
            yield from (top / group for group in (own, *own.parents))


def _numbers(*files: Path) -> list[int]:
    """None at all if there is no limit, which is written as max or -1."""
    words = [word for file in files for word in _read(file).split()]
    return [int(word) for word in words] if all(word.isdigit() for word in words) else []


def _read(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""
