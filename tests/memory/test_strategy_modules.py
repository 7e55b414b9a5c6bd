"""A strategy may keep its helpers and settings in modules, and still travel and resume."""

from pathlib import Path

import pytest

from tests.processes import python

pytestmark = pytest.mark.slow

FILES = {
    "lab/__init__.py": "",
    "lab/settings.py": """
ONE = 1
log = (each for each in "This is not NumPy's, and cannot be pickled.")
""",
    "lab/tools.py": """
import collections, numba, numpy as np
import lab.settings, lab.tools, partner
def plain(): return lab.settings.ONE + int(np.log(1.0))
@numba.njit
def one(): return lab.tools.plain()
@numba.njit
def ten(): return partner.tenfold()
WEIGHTS = collections.namedtuple("Weights", "values")(np.full(2, 50.25))
@numba.njit(numba.int64(numba.typeof(WEIGHTS)))
def total(weights): return weights.values.sum()
""",
    "partner.py": """
import numba
import lab.tools
@numba.njit
def tenfold(): return 10 * lab.tools.one()
""",
    "machine.py": """
import numba
@numba.cfunc("int64(int64)")
def twice(x): return 2 * x
@numba.experimental.jitclass([("size", numba.int64)])
class Box:
    def __init__(self, size): self.size = size
""",
}
STRATEGY = """
import pickle
import lab.tools, machine
from fastcore import memory
def choose(mind, view, rng):
    if view.first < 0:
        print({value})
    return view.hidden[0]
player = memory.Strategy(choose, lambda mind, view, position, face: None, key="k")
"""
IN_A_PACKAGE = "lab.tools.one() + lab.tools.ten() + lab.tools.total(lab.tools.WEIGHTS)"
IN_MACHINE_CODE = "machine.twice(machine.Box(200).size)"


@pytest.fixture(autouse=True)
def modules():
    Path("lab").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


def run(code):
    return python(code, PYTHONDONTWRITEBYTECODE="1").split()


@pytest.mark.parametrize(("value", "expected"), [(IN_A_PACKAGE, "111"), (IN_MACHINE_CODE, "400")])
def test_it_plays_the_same_in_a_process_that_it_is_sent_to(value, expected):
    play = "memory.simulate(1, 1, player=player)\n"
    send = "open('sent', 'wb').write(pickle.dumps(player))"
    assert run(STRATEGY.format(value=value) + play + send) == [expected]
    Path("lab/settings.py").write_text("ONE = 2")
    receive = "import pickle; from fastcore import memory; player = pickle.load(open('sent', 'rb'))"
    assert run(f"{receive}\n{play}") == [expected]


def test_a_run_with_a_jitclass_resumes_until_the_class_changes():
    def play(games):
        return run(f"""{STRATEGY.format(value=IN_MACHINE_CODE)}
try:
    print(memory.simulate(1, {games}, player=player, rng=1, checkpoint="run.json").games)
except ValueError as error:
    print(error)
""")

    assert play(1) == ["400", "1"]
    assert play(2) == ["400", "2"]
    for old, new in [("numba.int64", "numba.int8"), ("= size", "= size + 1")]:
        Path("machine.py").write_text(FILES["machine.py"].replace(old, new))
        assert "has changed" in " ".join(play(3))


def test_a_module_with_the_name_of_one_of_python_s_is_still_the_user_s():
    for height in "1", "2":
        Path("wave.py").write_text(f"HEIGHT = {height}")
        strategy = STRATEGY.format(value="wave.HEIGHT")
        assert run(f"import wave{strategy}memory.simulate(1, 1, player=player)") == [height]
