"""Fixtures that time fastcore against a baseline, and measure its memory."""

import os
import subprocess
import sys
import time
from importlib.metadata import version

import pytest

from benchmarks.in_c import compile_baselines


def pytest_itemcollected(item):
    """Lift the tests' time limit from the benchmarks."""
    item.add_marker(pytest.mark.timeout(0))


def pytest_benchmark_update_machine_info(machine_info):
    """Record the libraries with the results, which another machine may turn into tables."""
    machine_info["versions"] = {name: version(name) for name in ("NumPy", "Numba", "SciPy")}
    machine_info["held_to"] = os.environ.get("NUMBA_CPU_NAME")


@pytest.fixture(scope="session")
def c(tmp_path_factory):
    """The C baselines, compiled for this processor."""
    return compile_baselines(tmp_path_factory.mktemp("c"))


@pytest.fixture
def race(benchmark):
    """Time `ours` and `theirs` in turn, after a round of warm-up whose results must `agree`."""

    def race(work, ours, baseline, theirs, *, agree, target=None, per=None, scale=1, rounds=7):
        """`target` is the least speed-up; `scale` is how many times as much work `ours` does."""
        assert agree(ours(), theirs())
        their_times = []

        def time_theirs():
            started = time.perf_counter()
            theirs()
            their_times.append((time.perf_counter() - started) * scale)

        def run_ours():
            ours()  # The result is freed at once, as theirs is.

        benchmark.pedantic(run_ours, setup=time_theirs, rounds=rounds)
        benchmark.extra_info.update(
            work=work, baseline=baseline, baseline_time=min(their_times), target=target, per=per
        )

    return race


@pytest.fixture
def peak(benchmark):
    """Run code in a fresh process, and record how far it raises the peak of resident memory."""

    def peak(work, warm_up, code, *, limit):
        script = f"""
import resource, sys, numpy as np
from fastcore import josephus, memory, planes, shuffles
def peak():
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
{warm_up}
before = peak()
{code}
print(before, peak())
"""
        # A shell stands between, as a direct child would inherit this process's peak.
        command = ["sh", "-c", '"$0" -c "$1"; exit $?', sys.executable]
        subprocess.run([*command, script.replace(code, "")], check=True, capture_output=True)
        done = benchmark.pedantic(
            subprocess.run, ([*command, script],), {"check": True, "capture_output": True}
        )
        before, after = map(int, done.stdout.split())
        benchmark.extra_info.update(work=work, growth=after - before, peak=after, limit=limit)

    return peak
