"""A strategy's compiled code is used again, in any process, exactly while it computes the same."""

import pickle
from pathlib import Path
from runpy import run_path

import numba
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
        ("njit\n", "njit('boolean()')\n", "111102"),
        ("return 100\n", "return 200\n", "111211"),
        ("= 1000,", "= 2000,", "112111"),
        ("[10000]", "[20000]", "121111"),
        ("return 100000", "return 200000", "211111"),
    ]:
        assert play(HELPERS.replace(old, new), STRATEGY.replace(old, new)) == [total, "True"]


@pytest.mark.slow
@pytest.mark.parametrize("inline", ["never", "always"])
def test_code_that_its_fingerprint_cannot_see_is_never_saved(play, inline):
    overload = f"""
import statistics
@numba.extending.overload(statistics.mean, inline={inline!r})
def mean(x): return lambda x: 100
jitable = numba.njit(lambda: statistics.mean(0))
"""
    assert play(HELPERS + overload) == ["111111", "True"]
    assert play(HELPERS + overload.replace("100", "200")) == ["111211", "True"]


@pytest.mark.slow
def test_a_function_that_was_compiled_with_an_old_value_spoils_no_later_process(play):
    in_a_tuple = HELPERS + "both = jitted, jitted\njitable = numba.njit(lambda: 10 * both[0]())\n"
    stale = in_a_tuple.replace("FACTOR = 1", "FACTOR = 2") + "jitted()\nFACTOR = 1\n"
    assert play(stale) == ["111111", "True"]
    assert play(in_a_tuple) == ["111111", "False"]


@pytest.mark.slow
def test_a_copy_from_another_process_goes_by_the_values_that_it_finds(play):
    helpers = HELPERS + "import enum\nclass Kept(enum.IntEnum): MOST = 1\n"
    strategy = STRATEGY.replace("total + enclosed", "total + helpers.Kept.MOST.value")
    made, _, played = strategy.partition("compiled = []")
    play(helpers, made + "import pickle; open('saved', 'wb').write(pickle.dumps(make(1)))")
    loaded = played.replace("make(1)", "__import__('pickle').load(open('saved', 'rb'))")
    assert (
        play(helpers.replace("MOST = 1", "MOST = 2"), f"{made}compiled = []{loaded}")[0] == "111112"
    )
    assert play(helpers, strategy)[0] == "111111"


@pytest.mark.slow
def test_assertions_hold_after_a_run_without_them():
    code = """
from fastcore import memory
def choose(mind, view, rng):
    assert view.first < 0
    return view.hidden[0]
try:
    print(memory.simulate(1, 1, player=memory.Strategy(choose, lambda m, v, p, f: 0, key="k")).mean)
except AssertionError:
    print("failed")
"""
    Path("mine.py").write_text(code)
    assert [python("import mine", PYTHONOPTIMIZE=level) for level in ("1", "")] == ["1.0", "failed"]


def test_an_error_quotes_the_file_that_was_played():
    source = "def choose(mind, view, rng):\n    return view.absent\n"
    for name in "one.py", "two.py":
        Path(name).write_text(source)
        with pytest.raises(ValueError, match=name):
            memory.simulate(1, 1, player=memory.Strategy(run_path(name)["choose"], ignore, key="k"))


@pytest.mark.slow
def test_an_array_that_changes_later_does_not_reach_a_strategy_that_shares_the_code():
    def make(table):
        return memory.Strategy(lambda m, view, r: view.hidden[table[-1]], ignore, key="k")

    tables = np.zeros((2, 10**6), int)  # So large that Numba keeps their addresses.
    first, second = map(make, tables)
    assert memory.simulate(1, 1, player=first).mean == 1
    tables[0] = 9
    assert memory.simulate(1, 1, player=second).mean == 1


def reading(values):
    return lambda mind, view, rng: view.hidden[values["at"]]


def with_a_default(values):
    def at(values=values):
        return values[0]

    return lambda mind, view, rng: view.hidden[at()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "new", "key"),
    [
        (reading, lambda: np.zeros(1, [("at", int)])[0], "at"),
        (with_a_default, lambda: np.zeros(1, int), 0),
    ],
)
def test_nor_does_a_record_or_a_default(make, new, key):
    changed = new()
    first, second = (memory.Strategy(make(each), ignore, key="k") for each in (changed, new()))
    assert memory.simulate(1, 1, player=first).mean == 1
    changed[key] = 999
    assert memory.simulate(40, 1, player=second, max_moves=1).games == 1  # It compiles anew.


REACHED = """
import collections, numba, types
AT = 0
@numba.njit({signature})
def helper(mind): return mind[AT]
@numba.njit({signature})
def other(mind): return 0
def by_default(mind, call=helper): return call(mind)
in_a_tuple, named = (helper, other), collections.namedtuple("Named", "call, idle")(helper, other)
module = types.ModuleType("mine")
module.inside = helper
def through(module, mind): return module.inside(mind)
def of_default_module(mind, module=module): return through(module, mind)
def choose(mind, view, rng): return view.hidden[{call}]
"""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::numba.NumbaExperimentalFeatureWarning")
@pytest.mark.parametrize(
    ("call", "signature"),
    [
        ("by_default(mind)", None),
        ("in_a_tuple[0](mind)", None),
        ("in_a_tuple[view.seat](mind)", "int64(int64[::1])"),
        ("(other if view.seat else helper)(mind)", "int64(int64[::1])"),
        ("named.call(mind)", None),
        ("through(module, mind)", None),
        ("of_default_module(mind)", None),
    ],
)
def test_a_helper_is_copied_and_checked_however_it_is_reached(call, signature):
    exec(REACHED.format(call=call, signature=repr(signature)), names := {"__name__": "reached"})
    for name in "helper", "other":  # Numba now holds code for the old value.
        names[name](np.zeros(1, np.int64))
    before = pickle.loads(pickle.dumps(memory.Strategy(names["choose"], ignore, key="k", mind=1)))
    assert memory.simulate(1, 1, player=before).mean == 1
    names["AT"] = 1
    with pytest.raises(IndexError):
        memory.simulate(1, 1, player=memory.Strategy(names["choose"], ignore, key="k", mind=1))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::numba.NumbaExperimentalFeatureWarning")
def test_a_table_of_compiled_functions_can_be_indexed_in_play():
    table = tuple(numba.njit("int64(int64)")(each) for each in (lambda x: x + 9, lambda x: x - 1))
    strategy = memory.Strategy(lambda m, v, r: v.hidden[table[v.pairs_left](1)], ignore, key="k")
    assert memory.simulate(1, 1, player=strategy).mean == 1


MACHINE_CODE = """
import numba
VALUE = {value}
@numba.vectorize(["int64(int64)"])
def vectorized(x): return VALUE
@numba.cfunc("int64(int64)")
def callback(x): return VALUE
@numba.experimental.jitclass([])
class Holder:
    def __init__(self): pass
    def get(self): return VALUE
Holder().get()
VALUE = 0
def choose(mind, view, rng): return view.hidden[9 * {call}]
"""


@pytest.mark.slow
@pytest.mark.parametrize("call", ["vectorized(0)", "callback(0)", "Holder().get()"])
def test_machine_code_with_an_old_value_reaches_no_other_strategy(call):
    def compiled_with(value):
        exec(MACHINE_CODE.format(value=value, call=call), names := {"__name__": "machine"})
        return memory.Strategy(names["choose"], ignore, key="k")

    with pytest.raises(IndexError):
        memory.simulate(1, 1, player=compiled_with(1))
    assert memory.simulate(1, 1, player=compiled_with(0)).mean == 1


@pytest.mark.parametrize("target", ["default", "named.counts"])
def test_a_write_that_numba_would_drop_is_refused(target):
    source = f"""
import collections, numpy
named = collections.namedtuple("Named", "counts")(numpy.zeros(1, int))
def count(default=numpy.zeros(1, int)): {target}[0] += 1
def choose(mind, view, rng): count(); return view.hidden[0]
"""
    exec(source, names := {"__name__": "writer"})
    with pytest.raises(ValueError, match="readonly array"):
        memory.simulate(1, 1, player=memory.Strategy(names["choose"], ignore, key="k"))


@pytest.mark.slow
def test_an_error_class_in_a_reloaded_module_can_be_caught():
    code = """
import importlib, errors
from fastcore import memory
def choose(mind, view, rng):
    if view.first >= 0:
        raise errors.Stuck
    return 0
for _ in range(2):
    importlib.reload(errors)
    try:
        memory.simulate(1, 1, player=memory.Strategy(choose, lambda m, v, p, f: None, key="k"))
    except errors.Stuck:
        print("caught")
"""
    Path("errors.py").write_text("class Stuck(Exception): pass")
    assert python(code).split() == ["caught", "caught"]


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
