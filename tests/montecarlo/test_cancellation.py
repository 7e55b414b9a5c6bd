"""That work stops when its run ends. How soon is measured in the benchmarks."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest

from fastcore import cli, josephus, memory, shuffles
from fastcore._run import cancellation, stop_if_cancelled, time_slices
from fastcore.josephus._methods import walk
from fastcore.memory._backends import scalar, strategy_alone
from fastcore.memory._backends.policy_alone import playing
from fastcore.montecarlo import run_chunks
from fastcore.shuffles import _dealing
from tests.memory.test_players import Stubborn
from tests.tiers import slow


@pytest.fixture
def ctrl_c_in(monkeypatch):
    """Press Ctrl-C once two threads are in a step of the work, and hold them until the run ends.

    Return a function that lets the threads go on, and counts the steps that each then began.
    """
    both, ended, late = threading.Barrier(2), threading.Event(), []
    earlier = set(threading.enumerate())

    def steps_after_the_end():
        ended.set()
        for thread in set(threading.enumerate()) - earlier:
            thread.join()
        return len(late)

    def ctrl_c_in(owner, name):
        step, begun = getattr(owner, name), set()

        def watched(*arguments):
            if threading.get_ident() in begun:
                late.append(name)
                raise AssertionError("the work went on")
            begun.add(threading.get_ident())
            if both.wait() == 0:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            ended.wait()
            return step(*arguments)

        monkeypatch.setattr(owner, name, watched)
        return steps_after_the_end

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield ctrl_c_in
    both.abort()
    ended.set()
    signal.signal(signal.SIGINT, handler)


def first_hidden(mind, view, rng):
    position = 0
    while view.states[position] != 0:
        position += 1
    return position


STUCK = memory.Strategy(first_hidden, lambda mind, view, position, face: None, key="stuck")
HUGE = {"max_moves": 10**9, "rng": 1, "workers": 2}
SCALAR, ALONE, STAGE = (scalar, "_play"), (playing, "_play"), (_dealing, "_shuffle_row")
CALLS = {
    "lstm": (SCALAR, lambda: memory.simulate(10_000, 10, player="lstm", **HUGE)),
    "forgetful": (ALONE, lambda: memory.simulate(10**5, 10, player="forgetful:9", **HUGE)),
    "strategy": (
        (strategy_alone, "_play"),
        lambda: memory.simulate(10**5, 10, player=STUCK, **HUGE),
    ),
    "strategies": (SCALAR, lambda: memory.simulate_match(10**5, 9, players=[STUCK] * 2, **HUGE)),
    "python": ((Stubborn, "choose"), lambda: memory.simulate(50, 200, player=Stubborn(), **HUGE)),
    "match": (SCALAR, lambda: memory.simulate_match(10**5, 9, players=["limited:2"] * 2, **HUGE)),
    "compare": (SCALAR, lambda: memory.compare(10**5, 9, players=["lstm", "limited:2"], **HUGE)),
    "play": (
        ALONE,
        lambda: memory.play(memory.deal(10**5, 4, rng=1), player="memoryless", **HUGE),
    ),
    "riffles": (STAGE, lambda: shuffles.permutations(2**20, 4, method="riffle:64", workers=2)),
    "large shuffles": (
        STAGE,
        lambda: shuffles.permutations(2**22 + 1, 4, dtype=np.int32, workers=2),
    ),
    "riffled boards": (
        (_dealing, "_fill_by_rows"),
        lambda: memory.simulate(500, 10**6, player="limited:999", shuffle="riffle:64", workers=2),
    ),
    "josephus": (
        (walk, "grow_each"),
        lambda: josephus.survivor(10**18, 10**15 + np.arange(4), max_steps=10**18, workers=2),
    ),
    "audit": (
        (_dealing, "_fill_by_rows"),
        lambda: shuffles.audit("naive", n=300, samples=10**12, workers=2),
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_after_ctrl_c_no_thread_begins_another_step(name, ctrl_c_in):
    step, call = CALLS[name]
    steps_after_the_end = ctrl_c_in(*step)
    with pytest.raises(KeyboardInterrupt):
        call()
    assert steps_after_the_end() == 0


def test_ctrl_c_ends_a_command_and_its_threads(ctrl_c_in, capsys):
    steps_after_the_end = ctrl_c_in(*SCALAR)
    assert (
        cli.main(["memory", "simulate", "1e5", "10", "--player", "lstm", "--workers", "2"]) == 130
    )
    assert (capsys.readouterr().err, steps_after_the_end()) == ("fastcore: interrupted\n", 0)


def fail(_):
    raise ZeroDivisionError


@pytest.mark.parametrize("fold", [fail, lambda _: True], ids=["an error", "a fold"])
@pytest.mark.parametrize("inner_workers", [1, 2])
def test_any_end_stops_a_run_within_a_task_on_a_users_threads(fold, inner_workers):
    begun, ended, folded = threading.Event(), threading.Event(), []

    def inner(*_):
        begun.set()
        ended.wait()

    def outer(_, start, stop):
        if start == 0:
            return begun.wait()
        return run_chunks(inner, None, 100, chunk=1, fold=folded.append, workers=inner_workers)

    with ThreadPoolExecutor(2) as pool:
        with suppress(ZeroDivisionError):
            run_chunks(outer, None, 2, chunk=1, fold=fold, executor=pool)
        ended.set()
        later = [pool.submit(stop_if_cancelled) for _ in range(9)]
    assert len(folded) <= 1
    assert [future.exception() for future in later] == [None] * 9


def test_time_slices_grow_for_a_fast_kernel_and_shrink_for_a_slow_one(monkeypatch):
    clock = SimpleNamespace(perf_counter=lambda: now)
    monkeypatch.setattr(cancellation, "time", clock)
    monkeypatch.setattr(cancellation, "_MOST_ITERATIONS", 10**6)
    now, sizes, slices = 0, [], time_slices(100)
    for seconds_a_unit in [1e-9] * 4 + [1e-3] * 2 + [60] * 2:
        sizes.append(next(slices))
        now += sizes[-1] * seconds_a_unit
    assert sizes == pytest.approx([100, 3200, 102_400, 10**6, 10**6, 100, 100, 1], rel=0.02)


@pytest.mark.parametrize("player", ["lstm", "forgetful:4", STUCK])
def test_the_size_of_a_time_slice_changes_no_game(player, monkeypatch):
    options = {"player": player, "max_moves": 200, "rng": 1}
    expected = memory.simulate(5, 20, **options)
    monkeypatch.setattr(cancellation, "_MOST_ITERATIONS", 1)
    assert memory.simulate(5, 20, **options) == expected


@pytest.mark.parametrize("n", [40, 300])
@pytest.mark.parametrize(
    "method", [each if each == "riffle:7" else slow(each) for each in _dealing.METHODS]
)
def test_shuffles_in_stages_are_the_same_shuffles(method, n, monkeypatch):
    expected = shuffles.permutations(n, 5, method=method, rng=1)
    monkeypatch.setattr(_dealing, "_ITEMS_PER_CHUNK", 1)
    assert (shuffles.permutations(n, 5, method=method, rng=1) == expected).all()
