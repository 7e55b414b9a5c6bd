"""A strategy's compiled code is used again, in any process, exactly while it computes the same."""

from pathlib import Path

import numpy as np
import pytest

from fastcore import memory
from tests.memory.test_strategy import ignore
from tests.processes import python

HELPERS = """
import numba, numba.extending
FACTOR = 1
@numba.njit
def jitted(): return 10 * FACTOR
@numba.extending.register_jitable
def jitable(): return 100
"""
STRATEGY = """
import numpy as np
import helpers
from fastcore import memory
from fastcore._core.compiler.jit import on_compile
NUMBER, TABLE = 1000, np.array([10000])
def neighbour(): return 100000
def make(enclosed):
    def choose(mind, view, rng):
        if view.first < 0:
            total = NUMBER + TABLE[0] + neighbour() + helpers.jitted() + helpers.jitable()
            print(total + enclosed + 0)
        return view.hidden[0]
    return memory.Strategy(choose, lambda mind, view, position, face: None, key="k")
compiled = []
with on_compile(lambda: compiled.append(1)):
    memory.simulate(1, 1, player=make(1))
print(bool(compiled))
"""


@pytest.fixture
def play(tmp_path):
    """Run the script in a new process. The shared cache gets a strategy that it has not seen."""

    def play(helpers=HELPERS, strategy=STRATEGY):
        Path("helpers.py").write_text(helpers)
        Path("mine.py").write_text(strategy.replace("+ 0)", f"+ 0 * len({str(tmp_path)!r}))"))
        return python("import mine", PYTHONDONTWRITEBYTECODE="1").split()

    return play


@pytest.mark.slow
def test_it_is_compiled_again_after_any_change_that_matters(play):
    assert play() == ["111111", "True"]
    assert play() == ["111111", "False"]
    harmless = STRATEGY.replace("def make", "# A comment.\n\ndef make").replace(
        '"k"', '"j", mind=3'
    )
    assert play(strategy=harmless) == ["111111", "False"]
    for old, new, total in [
        ("total + enclosed", "total - enclosed", "111109"),
        ("make(1)", "make(2)", "111112"),
        ("FACTOR = 1", "FACTOR = 2", "111121"),
        ("10 * FACTOR", "30 * FACTOR", "111131"),
        ("return 100\n", "return 200\n", "111211"),
        ("= 1000,", "= 2000,", "112111"),
        ("[10000]", "[20000]", "121111"),
        ("return 100000", "return 200000", "211111"),
    ]:
        assert play(HELPERS.replace(old, new), STRATEGY.replace(old, new)) == [total, "True"]


@pytest.mark.slow
def test_code_that_its_fingerprint_cannot_see_is_never_saved(play):
    overload = """
import statistics
@numba.extending.overload(statistics.mean)
def mean(x): return lambda x: 100
jitable = numba.njit(lambda: statistics.mean(0))
"""
    assert play(HELPERS + overload) == ["111111", "True"]
    assert play(HELPERS + overload.replace("100", "200")) == ["111211", "True"]


@pytest.mark.slow
def test_an_array_that_changes_later_does_not_reach_a_strategy_that_shares_the_code():
    def make(table):
        return memory.Strategy(lambda m, view, r: view.hidden[table[-1]], ignore, key="k")

    tables = np.zeros((2, 10**6), int)  # So large that Numba keeps their addresses.
    first, second = map(make, tables)
    assert memory.simulate(1, 1, player=first).mean == 1
    tables[0] = 9
    assert memory.simulate(1, 1, player=second).mean == 1


@pytest.mark.slow
def test_a_fault_is_reported_again_from_the_cache():
    code = """
import numpy as np
from fastcore import memory
for choose in lambda m, v, r: np.random.randint(2), lambda m, v, r: 0.5:
    try:
        memory.simulate(1, 1, player=memory.Strategy(choose, lambda m, v, p, f: None, key="k"))
    except ValueError as error:
        print(error)
"""
    first = python(code)
    assert "draw from rng instead" in first
    assert "must return an integer" in first
    assert python(code) == first


@pytest.mark.slow
def test_an_error_of_the_user_s_own_class_can_be_caught_in_every_process():
    code = """
from fastcore import memory
class Stuck(Exception): pass
def choose(mind, view, rng):
    if view.first >= 0:
        raise Stuck
    return 0
try:
    memory.simulate(1, 1, player=memory.Strategy(choose, lambda m, v, p, f: None, key="k"))
except Stuck:
    print("caught")
"""
    assert python(code) == python(code) == "caught"
