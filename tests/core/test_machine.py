"""Limits on cores and memory, on made-up trees of control groups."""

import os
from types import SimpleNamespace

import numba
import psutil
import pytest

from fastcore import josephus, shuffles
from fastcore._core import machine
from fastcore._run import check_workers
from fastcore.errors import LimitError
from fastcore.montecarlo import run_chunks
from tests.montecarlo.test_chunks import Counting, span
from tests.processes import python

MB = 10**6


@pytest.fixture
def groups(tmp_path, monkeypatch):
    """Put the process in some groups, on a machine with 64 cores and 8,000 MB free."""

    def groups(memberships, files):
        (tmp_path / "cgroup").write_text(memberships)
        for name, text in files.items():
            (file := tmp_path / "groups" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{text}\n")

    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path / "groups")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8000 * MB))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 64)
    machine._cpu_quotas.cache_clear()
    yield groups
    machine._cpu_quotas.cache_clear()


MEMORY = {
    "no limit": ("0::/a\n", {"a/memory.max": "max", "a/memory.current": MB}, 8000),
    "a limit above the machine's": ("0::/\n", {"memory.max": 9000 * MB}, 8000),
    "v2, on a job above the process": (
        "0::/slurm/job/step\n",
        {
            "slurm/memory.max": 5000 * MB,
            "slurm/job/memory.max": 1000 * MB,
            "slurm/job/memory.current": 700 * MB,
            "slurm/job/memory.stat": f"anon 9\nactive_file {50 * MB}\ninactive_file {150 * MB}",
            "slurm/job/step/memory.max": "max",
            "slurm/other/memory.max": MB,
        },
        500,
    ),
    "v2, the limit at which it is throttled": (
        "0::/a\n",
        {"a/memory.max": "max", "a/memory.high": 900 * MB, "a/memory.current": 200 * MB},
        700,
    ),
    "v2, a parent that others have filled": (
        "0::/a/b\n",
        {"a/memory.max": 5000 * MB, "a/memory.current": 4900 * MB, "a/b/memory.max": 900 * MB},
        100,
    ),
    "v2, past its limit": ("0::/\n", {"memory.max": MB, "memory.current": 2 * MB}, 0),
    "v1, on a job above the process": (
        "5:cpu,cpuacct:/other\n4:memory:/job/step\n0::/\n",
        {
            "memory/job/memory.limit_in_bytes": 1000 * MB,
            "memory/job/memory.usage_in_bytes": 700 * MB,
            "memory/job/memory.stat": f"inactive_file {MB}\ntotal_inactive_file {100 * MB}",
            "memory/job/step/memory.limit_in_bytes": 2**63 - 4096,
            "memory/other/memory.limit_in_bytes": MB,
        },
        400,
    ),
    "v1, a container that sees its group as the root": (
        "4:memory:/docker/a:b\n",
        {"memory/memory.limit_in_bytes": 300 * MB, "memory/memory.usage_in_bytes": 100 * MB},
        200,
    ),
}
CORES = {
    "v2, no quota": ("0::/a\n", {"a/cpu.max": "max 100000"}, 64),
    "v2": ("0::/a/b\n", {"a/cpu.max": "250000 100000", "a/b/cpu.max": "800000 100000"}, 3),
    "v2, part of a core": ("0::/\n", {"cpu.max": "1000 100000"}, 1),
    "v1, no quota": ("1:cpu:/\n", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 9}, 64),
    "v1": (
        "2:cpuset:/b\n1:cpuacct,cpu:/a/b\n",
        {"cpu/a/cpu.cfs_quota_us": 200000, "cpu/a/cpu.cfs_period_us": 50000},
        4,
    ),
}


@pytest.mark.parametrize(("memberships", "files", "free"), MEMORY.values(), ids=MEMORY)
def test_free_memory(groups, memberships, files, free):
    groups(memberships, files)
    assert machine.free_memory() == free * MB


@pytest.mark.parametrize(("memberships", "files", "cores"), CORES.values(), ids=CORES)
def test_the_default_workers_keep_to_a_quota(groups, memberships, files, cores):
    groups(memberships, files)
    assert (check_workers(None), check_workers(100)) == (cores, 100)


def test_a_system_without_groups_has_the_whole_machine(groups):
    assert (machine.free_memory(), check_workers(None)) == (8000 * MB, 64)


def test_the_default_workers_keep_to_numbas_setting():
    code = "from fastcore._run import check_workers; print(check_workers(None))"
    assert python(code, NUMBA_NUM_THREADS="1") == "1"


def test_work_that_would_pass_a_jobs_limit_is_refused(groups):
    groups("0::/job/step\n", {"job/memory.max": 1000 * MB, "job/memory.current": 900 * MB})
    with pytest.raises(LimitError, match="needs 0.2 GB of memory, and 0.1 GB is free"):
        josephus.order(2 * 10**7, 3)
    for source in "naive", [range(2000)] * 100:
        with pytest.raises(LimitError, match="an audit of 2,000 items needs 0.3 GB"):
            shuffles.audit(source, n=2000, samples=10**6)


@pytest.mark.parametrize(("result_bytes", "in_flight"), [(MB, 6), (1000 * MB, 4), (9000 * MB, 1)])
def test_no_more_results_are_in_flight_than_memory_holds(groups, result_bytes, in_flight):
    with Counting() as pool:
        ahead = []
        fold = lambda done: ahead.append(len(pool.futures) - done[0])  # noqa: E731
        run_chunks(span, None, 50, chunk=1, fold=fold, executor=pool, result_bytes=result_bytes)
    assert max(ahead) == in_flight


def test_an_audit_keeps_fewer_workers_busy_if_memory_is_short(groups):
    groups("0::/\n", {"memory.max": 300 * MB})
    ahead = []
    with Counting() as pool:

        def progress(done, total):
            ahead.append(len(pool.futures))
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            shuffles.audit("naive", n=2000, workers=8, executor=pool, progress=progress)
    assert ahead == [1]
