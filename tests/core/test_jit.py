import os
import re
import shutil
import time
from pathlib import Path
from unittest.mock import Mock

import llvmlite.binding
import numba
import numpy as np
import pytest

from fastcore._core.compiler import cache, simd
from tests.processes import ROOT, python, start

CALL = """
from fastcore._core.compiler import cache, jit
from fastcore.probe import caller
compiled = []
with jit.on_compile(lambda: compiled.append(1)):
    print(caller.f(), bool(compiled), cache.cache_folder() is not None)
"""


@pytest.fixture
def package():
    """A copy of the core, with one kernel that calls another in a second file."""
    shutil.copytree(ROOT / "fastcore", "fastcore", ignore=shutil.ignore_patterns("__pycache__"))
    probe = Path("fastcore/probe")
    probe.mkdir()
    head = "from fastcore._core.compiler.jit import kernel\n"
    (probe / "callee.py").write_text(head + "@kernel\ndef g(): return 1\n")
    (probe / "caller.py").write_text(head + "from .callee import g\n@kernel\ndef f(): return g()\n")
    return probe


@pytest.mark.slow
def test_the_cache_is_used_until_a_callee_changes(package):
    settings = {"NUMBA_CACHE_DIR": "cache", "NUMBA_BOUNDSCHECK": "0"}
    assert python(CALL, **settings) == "1 True True"
    assert python(CALL, **settings) == "1 False True"
    assert python(CALL, **{**settings, "NUMBA_BOUNDSCHECK": "1"}) == "1 True True"
    callee = package / "callee.py"
    callee.write_text(callee.read_text().replace("return 1", "return 22"))
    assert python(CALL, **settings) == "22 True True"


@pytest.mark.slow
def test_an_edit_recompiles_just_the_kernels_that_can_depend_on_it(package):
    (package / "minds.py").write_text(
        "from typing import NamedTuple\nfrom fastcore._core.compiler.structs import struct\n"
        "@struct\nclass Mind(NamedTuple):\n    size: int\n    def think(self): return 1\n"
    )
    head = "from fastcore._core.compiler.jit import kernel\n"
    (package / "caller.py").write_text(head + "@kernel\ndef f(minds): return minds[0].think()\n")
    call = "from fastcore.probe.minds import Mind" + CALL.replace("f()", "f((Mind(1), 2))")
    assert python(call, NUMBA_CACHE_DIR="cache") == "1 True True"
    for unrelated in package / "callee.py", Path("fastcore/_tables/delimited.py"):
        unrelated.write_text(unrelated.read_text() + "# An edit.\n")
    assert python(call, NUMBA_CACHE_DIR="cache") == "1 False True"
    minds = package / "minds.py"
    minds.write_text(minds.read_text().replace("return 1", "return 22"))
    assert python(call, NUMBA_CACHE_DIR="cache") == "22 True True"


def test_a_second_process_compiles_nothing_for_any_engine():
    """The cache swallows its errors, so a change inside Numba would turn it off in silence."""
    code = """
from fastcore import josephus, memory, planes, shuffles
from fastcore._core.compiler import jit
compiled = []
with jit.on_compile(lambda: compiled.append(1)):
    josephus.survivor([10, 10**18], 3), planes.verify(planes.projective_plane(5))
    shuffles.permutations(5, 9), memory.simulate(4, 99), memory.simulate(4, 99, player="limited:2")
print(len(compiled))
"""
    python(code)
    assert python(code) == "0"


@pytest.mark.slow
def test_a_comment_hides_no_import_and_a_stray_file_breaks_none(package):
    (package / "._caller.py").write_bytes(b"\xff\xfe")
    head = "from fastcore._core.compiler.jit import kernel\n"
    imports = "from . import (  # It has g().\n    callee,\n)\n"
    (package / "caller.py").write_text(f"{head}{imports}@kernel\ndef f(): return callee.g()\n")
    assert python(CALL, NUMBA_CACHE_DIR="cache") == "1 True True"
    callee = package / "callee.py"
    callee.write_text(callee.read_text().replace("return 1", "return 22"))
    assert python(CALL, NUMBA_CACHE_DIR="cache") == "22 True True"


def test_only_the_compiler_package_uses_numba_s_internals():
    internals = re.compile(r"numba\.(core|np|cpython)|llvmlite")
    users = {
        file.parent for file in ROOT.glob("fastcore/**/*.py") if internals.search(file.read_text())
    }
    assert users == {ROOT / "fastcore/_core/compiler"}


@pytest.mark.slow
def test_with_no_writable_folder_kernels_run_uncached(package):
    blocked = Path("fastcore/_core/compiler/__pycache__").resolve()
    blocked.touch()
    assert python(CALL, NUMBA_CACHE_DIR=str(blocked), XDG_CACHE_HOME=str(blocked)) == "1 True False"


@pytest.mark.slow
def test_a_filled_cache_is_read_where_it_cannot_be_written(package):
    python(CALL, NUMBA_CACHE_DIR="cache")
    read_only = "from fastcore._core import paths\npaths.scratch_file = lambda _: open('/', 'w')"
    settings = {"NUMBA_CACHE_DIR": "cache", "XDG_CACHE_HOME": str(Path.cwd())}
    assert python(read_only + CALL, **settings) == "1 False False"


def cached_files():
    return [path for path in Path("cache").rglob("*") if path.is_file()]


@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files")
@pytest.mark.slow
def test_a_failed_write_costs_only_time(package):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
    assert python(full + CALL, NUMBA_CACHE_DIR="cache") == "1 True True"
    assert cached_files() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-99],
        lambda data: data[:999] + b"\xcc" * 99 + data[1098:],
    ],
    ids=["empty", "cut short", "overwritten"],
)
@pytest.mark.slow
def test_a_damaged_file_is_made_again(package, damage):
    python(CALL, NUMBA_CACHE_DIR="cache")
    for path in cached_files():
        path.write_bytes(damage(path.read_bytes()))
    assert python(CALL, NUMBA_CACHE_DIR="cache") == "1 True True"
    assert python(CALL, NUMBA_CACHE_DIR="cache") == "1 False True"


SIGNATURES = """
import os, time, numpy as np
from fastcore._core.compiler import jit
from fastcore.probe.first import first
def replace_together(source, target, replace=os.replace):
    "Neither process finishes a save until both are about to."
    open(f"ready {os.getpid()}", "w").close()
    while sum(name.startswith("ready") for name in os.listdir()) < 2:
        time.sleep(0.01)
    replace(source, target)
os.replace = replace_together
compiled = []
with jit.on_compile(lambda: compiled.append(1)):
    print([first(np.full(1, 3, kind)) for kind in KINDS], bool(compiled))
"""


@pytest.mark.slow
def test_processes_that_save_different_signatures_at_once(package):
    source = (
        "from fastcore._core.compiler.jit import kernel\n@kernel\ndef first(row): return row[0]\n"
    )
    (package / "first.py").write_text(source)
    codes = [SIGNATURES.replace("KINDS", f"[{kind}]") for kind in ("int", "float")]
    processes = [start("-c", code, NUMBA_CACHE_DIR="cache") for code in codes]
    assert [process.communicate()[0] for process in processes] == ["[3] True\n", "[3.0] True\n"]
    both = SIGNATURES.replace("KINDS", "[int, float]")
    assert python(both, NUMBA_CACHE_DIR="cache") == "[3, 3.0] False"


@pytest.mark.slow
def test_a_file_under_the_wrong_name_is_not_believed(package):
    test_processes_that_save_different_signatures_at_once(package)
    one, other = cached_files()
    one.write_bytes(other.read_bytes())
    both = SIGNATURES.replace("KINDS", "[int, float]")
    assert python(both, NUMBA_CACHE_DIR="cache") == "[3, 3.0] True"


@pytest.mark.parametrize(
    ("module", "name"),
    [(llvmlite.binding, "get_host_cpu_name"), (numba.core.codegen, "get_host_cpu_features")],
)
def test_each_processor_has_a_folder_of_its_own(module, name, monkeypatch):
    monkeypatch.setattr(numba.config, "CPU_NAME", None)
    monkeypatch.setattr(numba.config, "CPU_FEATURES", None)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "cache")
    here = cache.cache_folder.__wrapped__()
    assert cache.cache_folder.__wrapped__() == here
    monkeypatch.setattr(module, name, lambda: "another")
    assert cache.cache_folder.__wrapped__() != here


@pytest.mark.parametrize(("days_apart", "kept"), [(0.1, 31), (7, 4)])
def test_old_folders_are_pruned_and_nothing_else(days_apart, kept, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "cache")
    folders = [Path(f"cache/fastcore-sim/{age:016x}") for age in range(1, 41)]
    folders.append(Path("cache/fastcore-sim/mine"))
    for age, folder in enumerate(folders, 1):
        (folder / "inner").mkdir(parents=True)
        os.utime(folder, (time.time() - age * days_apart * 86400,) * 2)
    assert cache.cache_folder.__wrapped__().is_dir()
    assert [folder for folder in folders if folder.exists()] == [*folders[:kept], folders[-1]]


@pytest.mark.slow
def test_switching_off_the_jit_affects_only_the_users_code():
    code = """
import numba, numpy as np
from fastcore import josephus, kernels, memory
@numba.njit
def choose(mind, view, rng):
    hidden = np.flatnonzero(view.states == 0)
    return hidden[rng.below(len(hidden))]
mine = memory.Strategy(choose, lambda mind, view, position, face: None, key="mine")
print(josephus.order(3000, 99)[-1], kernels.survivor(3000, 99), kernels.stream(1, 2).below(99))
print([run.mean for run in memory.sweep([5], 99, players=["perfect", mine], rng=1)])
print(numba.extending.is_jitted(choose), numba.extending.is_jitted(numba.njit(lambda: 0)))
"""
    ours = python(code, NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR="cache")
    assert ours == python(code).replace("True", "False")


def test_vectors_obey_bounds_checking():
    @numba.njit(boundscheck=True)
    def double(row, start):
        simd.store(row, start, simd.load(row, start, 8) * 2)

    row = np.full(10, 200, np.uint8)
    double(row, 2)
    assert row.tolist() == [200] * 2 + [144] * 8
    if numba.config.BOUNDSCHECK != 0:
        for at in 3, -1:
            with pytest.raises(IndexError):
                double(row, at)


@pytest.mark.parametrize(
    "trouble",
    [
        {"library": None},
        {"_reduce.side_effect": RuntimeError},
        {"_reduce": lambda: (x for x in ())},
    ],
    ids=["inspecting", "reducing", "pickling"],
)
def test_a_kernel_that_cannot_be_saved_is_left_out(tmp_path, trouble):
    compiled = Mock(library=Mock(has_dynamic_globals=False), _find_referenced_environments=list)
    compiled.configure_mock(**trouble)
    cache.KernelCache(tmp_path, python).save_overload((), compiled)
    assert list(tmp_path.iterdir()) == []


def test_only_the_users_kernels_used_last_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_KEPT_OF_USERS", 2)
    compiled = Mock(library=Mock(has_dynamic_globals=False), _find_referenced_environments=list)
    compiled._reduce = tuple
    kept, names = cache.KernelCache(tmp_path, python), []
    for age, signature in enumerate(["ours", *map(cache.name_for_user_code, "abc")]):
        kept.save_overload(signature, compiled)
        names.append(kept._file_name(signature))
        os.utime(tmp_path / names[-1], (age, age))
    assert {path.name for path in tmp_path.iterdir()} == {names[0], *names[2:]}


def test_a_build_of_python_with_other_flags_has_its_own_folder(monkeypatch):
    usual = cache._environment()
    monkeypatch.setattr("sys.abiflags", "t", raising=False)
    assert cache._environment() != usual
