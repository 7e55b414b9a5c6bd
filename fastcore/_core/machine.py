"""The cores and the memory that this process may use.

Containers and batch systems set limits through Linux's control groups. A limit may stand on the
process's own group or on any above it, as Slurm's does. psutil, joblib and Dask miss those.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numba

_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


class _MemoryNames(NamedTuple):
    """What one version of control groups calls things."""

    limits: tuple[str, ...]
    usage: str
    cached: tuple[str, ...]
    """The lines of memory.stat for cached files, which count as used but give way."""


_MEMORY_V1 = _MemoryNames(
    ("memory.limit_in_bytes",),
    "memory.usage_in_bytes",
    ("total_active_file", "total_inactive_file"),
)
_MEMORY_V2 = _MemoryNames(
    ("memory.max", "memory.high"), "memory.current", ("active_file", "inactive_file")
)


def usable_cores() -> int:
    """Return how many threads to run: no more than affinity, quotas and Numba's setting allow."""
    allowed = [numba.config.NUMBA_NUM_THREADS, *_cpu_quotas()]
    if hasattr(os, "sched_getaffinity"):
        allowed.append(len(os.sched_getaffinity(0)))
    return max(1, int(min(allowed)))


def free_memory() -> int:
    """Return the bytes that can still be had, on the machine and within every group's limit."""
    import psutil

    rooms = [psutil.virtual_memory().available]
    for group in _groups("memory"):
        for names in _MEMORY_V1, _MEMORY_V2:
            if limits := [limit for name in names.limits for limit in _numbers(group / name)]:
                rooms.append(min(limits) - _memory_in_use(group, names))
    return max(0, int(min(rooms)))


def _memory_in_use(group: Path, names: _MemoryNames) -> int:
    statistics = (line.partition(" ") for line in _read(group / "memory.stat").splitlines())
    cached = sum(int(size) for name, _, size in statistics if name in names.cached)
    return max(0, sum(_numbers(group / names.usage)) - cached)


@cache
def _cpu_quotas() -> list[int]:
    """Return each group's share of processor time, in cores, rounded up."""
    quotas = []
    for group in _groups("cpu"):
        in_v1 = _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        match in_v1 or _numbers(group / "cpu.max"):
            case [quota, period]:
                quotas.append(math.ceil(quota / period))
    return quotas


def _groups(controller: str) -> Iterator[Path]:
    """Yield the folders of the process's groups and of those above. In a container few exist."""
    for membership in _read(_MEMBERSHIPS).splitlines():
        _, controllers, path = membership.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top = _GROUPS / controller if controllers else _GROUPS  # Version 2 has one tree.
            own = PurePosixPath(path.lstrip("/"))
            yield from (top / group for group in (own, *own.parents))


def _numbers(file: Path) -> list[int]:
    """Return the numbers in a file, without the "max" or -1 that stands for no limit."""
    return [int(word) for word in _read(file).split() if word.isdecimal()]


def _read(file: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""
