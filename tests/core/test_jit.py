import shutil
from pathlib import Path

import numba
import numpy as np
import pytest

from fastcore._core import simd
from tests.processes import ROOT, python

CALL = """
from fastcore._core import jit
from fastcore.probe import caller
compiled = []
with jit.on_compile(lambda: compiled.append(1)):
    print(caller.f(), bool(compiled), jit.cache_folder() is not None)
"""


@pytest.fixture
def package():
    """A copy of the core, with one kernel that calls another in a second file."""
    shutil.copytree(ROOT / "fastcore", "fastcore", ignore=shutil.ignore_patterns("__pycache__"))
    probe = Path("fastcore/probe")
    probe.mkdir()
    head = "from fastcore._core.jit import kernel\n"
    (probe / "callee.py").write_text(head + "@kernel\ndef g(): return 1\n")
    (probe / "caller.py").write_text(head + "from .callee import g\n@kernel\ndef f(): return g()\n")
    return probe


def test_the_cache_is_used_until_a_callee_changes(package):
    settings = {"NUMBA_CACHE_DIR": "cache", "NUMBA_BOUNDSCHECK": "0"}
    assert python(CALL, **settings) == "1 True True"
    assert python(CALL, **settings) == "1 False True"
    assert python(CALL, **{**settings, "NUMBA_BOUNDSCHECK": "1"}) == "1 True True"
    callee = package / "callee.py"
    callee.write_text(callee.read_text().replace("return 1", "return 22"))
    assert python(CALL, **settings) == "22 True True"


def test_with_no_writable_folder_kernels_run_uncached(package):
    blocked = Path("fastcore/_core/__pycache__").resolve()
    blocked.touch()
    assert python(CALL, NUMBA_CACHE_DIR=str(blocked), XDG_CACHE_HOME=str(blocked)) == "1 True False"


def test_vectors_obey_bounds_checking():
    @numba.njit(boundscheck=True)
    def double(row, start):
        simd.store(row, start, simd.load(row, start, 8) * 2)

    row = np.full(10, 200, np.uint8)
    double(row, 2)
    assert row.tolist() == [200] * 2 + [144] * 8
    if numba.config.BOUNDSCHECK != 0:
        for start in 3, -1:
            with pytest.raises(IndexError):
                double(row, start)
