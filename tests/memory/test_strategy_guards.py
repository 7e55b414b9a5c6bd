"""A strategy plays as it was made, from the seed alone, and cannot hang its program."""

import copy
import random
import signal
import subprocess
import sys
import types
from pathlib import Path

import numba
import numpy as np
import pytest
from numpy.random import randint

from fastcore import memory
from fastcore._core.fingerprint import _Hasher, fingerprint
from fastcore.errors import LimitError
from tests.memory.test_strategy import Leftmost, counts, ignore
from tests.processes import start

SMART = 0
TABLE = np.zeros(1, int)
settings = types.ModuleType("settings")


def guess(mind, view, rng):
    while True:
        position = rng.below(len(view.states))
        if view.states[position] == 0:
            return position


@numba.njit
def smartness():
    return SMART + settings.SMART


def sly(mind, view, rng):
    """Draw `smartness` numbers in vain, which makes other games."""
    for _ in range(smartness() + TABLE[0]):
        rng.below(2)
    return guess(mind, view, rng)


def test_each_plays_with_the_values_at_its_making(monkeypatch):
    made = []
    for ours, theirs in (0, 0), (1, 0), (0, 1):
        monkeypatch.setitem(globals(), "SMART", ours)
        monkeypatch.setattr(settings, "SMART", theirs, raising=False)
        made.append(memory.Strategy(sly, ignore, key="sly"))
    plain, *others = (counts(memory.simulate(4, 99, player=each, rng=1)) for each in made)
    assert counts(memory.simulate(4, 99, player="memoryless", rng=1)) == plain != others[0]
    assert others[0] == others[1]


@pytest.mark.parametrize("name", ["TABLE", "SMART"])
def test_a_value_that_it_could_not_keep_raises_once_changed(name, monkeypatch):
    monkeypatch.setattr(settings, "SMART", 0, raising=False)
    monkeypatch.setitem(globals(), "TABLE", np.zeros(1, int))
    strategy = memory.Strategy(sly, ignore, key="sly", mind=lambda cards: cards + SMART)
    if name == "TABLE":
        TABLE[0] = 1
    else:
        monkeypatch.setitem(globals(), "SMART", 1)
    with pytest.raises(ValueError, match=f"{name}, which the strategy sly uses, has changed"):
        memory.simulate(4, 9, player=strategy)
    with pytest.raises(ValueError, match="has changed"):
        strategy.reset(memory.Game(4).view)


@pytest.mark.parametrize("other", ["memoryless", Leftmost()], ids=["compiled", "in Python"])
def test_a_run_does_not_hash_it_for_each_game(other, monkeypatch):
    strategy, hashed = memory.Strategy(guess, ignore, key="k"), []
    record = memory.simulate_match(2, 1, players=[strategy, other]).record
    assert record.fingerprints["the player k"] == fingerprint([memory.Strategy, strategy])
    hash_of = _Hasher.fingerprint
    monkeypatch.setattr(_Hasher, "fingerprint", lambda *given: hashed.append(1) or hash_of(*given))
    memory.simulate_match(2, 50, players=[strategy, other])
    # A check hashes its functions and its `mind`, and the record all of it. Beside a player in
    # Python, that player is hashed too, and the strategy checked twice more as it is copied.
    assert len(hashed) == (3 if other == "memoryless" else 8)


def test_a_declared_signature_converts_numbers_as_it_does_elsewhere():
    @numba.njit(["uint8(int64[:], int64)", "int64(int64[:], float64)"])
    def low(states, x):
        return x + states[len(states) - 1] * 0

    @numba.njit("float64(float64)")
    def cube(x):
        return x * x * x

    def choose(mind, view, rng):
        values = low(view.states, 257), low(mind, x=2.7), cube(10**7)
        return view.hidden[0] if values == (1, 2, 1e21) else -1

    strategy = memory.Strategy(choose, ignore, key="k")
    assert memory.simulate(1, 1, player=copy.deepcopy(strategy)).mean == 1
    with pytest.raises(IndexError):
        memory.simulate(1, 1, player=memory.Strategy(choose, ignore, key="k", mind=0))


def test_a_name_that_has_no_value_yet_is_refused():
    with pytest.raises(ValueError, match="later is not defined yet"):
        memory.Strategy(lambda mind, view, rng: later, ignore, key="k")
    later = 0


@numba.njit
def coin():
    return np.random.random() < 0.5  # noqa: NPY002


@pytest.mark.parametrize(
    ("choose", "observe"),
    [
        (lambda mind, view, rng: np.random.randint(4), ignore),  # noqa: NPY002
        (lambda mind, view, rng: randint(4), ignore),  # noqa: NPY002
        (lambda mind, view, rng: random.randrange(4), ignore),
        (guess, lambda mind, view, position, face: coin()),
    ],
)
def test_other_randomness_is_refused(choose, observe):
    with pytest.raises(ValueError, match="draw from rng instead"):
        memory.simulate(2, 1, player=memory.Strategy(choose, observe, key="k"))


def unseen(mind, view, rng):
    while True:
        position = rng.below(len(view.states))
        if not mind[position]:
            return position


def see(mind, view, position, face):
    mind[position] = 1


def test_a_search_that_cannot_succeed_raises():
    strategy = memory.Strategy(unseen, see, key="curious")
    with pytest.raises(LimitError, match="more than 100,000,000 random numbers") as caught:
        memory.simulate(8, 9, player=strategy, rng=1)
    assert caught.value.__notes__ == ["raised by choose of the player curious in game 0"]
    for other in "memoryless", Leftmost():
        with pytest.raises(LimitError, match="in one call"):
            memory.simulate_match(8, 1, players=[strategy, other], rng=1)


@pytest.mark.slow
def test_the_limit_on_draws_is_for_each_call():
    def lavish(mind, view, rng):
        for _ in range(6 * 10**7):
            mind[0] += rng.below(2)
        return guess(mind, view, rng)

    assert memory.simulate(1, 1, player=memory.Strategy(lavish, ignore, key="k")).mean == 1


ENDLESS = """
from fastcore import memory
def choose(mind, view, rng):
    print("spinning")
    while mind[0] >= 0:
        mind[0] = (mind[0] + 1) % 7
    return 0
player = memory.Strategy(choose, lambda mind, view, position, face: None, key="endless")
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", f"{ENDLESS}memory.simulate(4, 1, player=player)"],
        ["-c", f"{ENDLESS}memory.simulate_match(4, 10**7, players=[player] * 2, workers=2)"],
        ["-m", "fastcore.cli", "memory", "play", "--watch", "endless.py:player"],
    ],
    ids=["alone", "on threads", "watched"],
)
@pytest.mark.slow
def test_any_other_endless_loop_yields_to_ctrl_c(arguments):
    Path("endless.py").write_text(ENDLESS)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # Else it may be inherited.
    process = start(*arguments, PYTHONUNBUFFERED="1")
    signal.signal(signal.SIGINT, handler)
    with process:
        try:
            assert "spinning" in process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            try:
                process.wait(3)
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGINT)
            assert process.wait(30) in (130, -signal.SIGINT)
        finally:
            process.kill()


def test_a_player_s_folder_hides_no_module(monkeypatch):
    monkeypatch.setattr(sys, "path", before := list(sys.path))
    expected = [*before, str(Path.cwd())]
    for name in "a.py", "b.py":
        Path(name).write_text("from fastcore import memory\nplayer = memory.Perfect()")
        memory.simulate(2, 1, player=f"{name}:player")
    assert sys.path == expected
