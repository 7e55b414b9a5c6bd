import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster
from numba import njit

from fastcore import josephus, kernels, memory, montecarlo, shuffles


def first_hidden(mind, view, rng):
    position = 0
    while view.states[position] != 0:
        position += 1
    return position


class Stubborn:
    def reset(self, view):
        pass

    def observe(self, flip):
        pass

    def choose(self, view, rng):
        return view.hidden[0]


STUCK = memory.Strategy(first_hidden, lambda mind, view, position, face: None, key="stuck")


def warm_up():
    """Compile every kernel of `long_calls`: Ctrl-C waits for the compiler."""
    for player in "lstm", "forgetful:1000", "powerlaw:1", STUCK, Stubborn():
        memory.simulate(200, 1, player=player, max_moves=10)
    memory.simulate(127, 100, player="forgetful:20")
    memory.simulate(10**5, 1, shuffle="riffle:64")
    for method in "riffle:64", "fisher-yates":
        shuffles.permutations(2**23, 1, method=method, dtype="i4")
    shuffles.audit("riffle:64", n=2000, samples=4000)
    josephus.survivor(10**18, [10**5, 10**4])


def long_calls(workers):
    """Calls that each take far longer than a second, in few and large steps."""
    run = {"max_moves": 10**9, "rng": 1, "workers": workers}
    return [
        lambda: memory.simulate(10_000, 10, player="lstm", **run),
        lambda: memory.simulate(10**5, 10, player="forgetful:1000", **run),
        lambda: memory.simulate(10**5, 10, player="powerlaw:1", **run),
        lambda: memory.simulate(10**5, 10, player=STUCK, **run),
        lambda: memory.simulate(10**5, 200, player=Stubborn(), **run),
        lambda: memory.simulate(127, 10**9, player="forgetful:20", **run),
        lambda: memory.simulate(10**5, 10**9, shuffle="riffle:64", **run),
        lambda: shuffles.permutations(2**24, 4, method="riffle:64", dtype="i4", workers=workers),
        lambda: shuffles.permutations(2**24, 32, dtype="i4", workers=workers),
        lambda: shuffles.audit("riffle:64", n=2000, samples=10**12, workers=workers),
        lambda: josephus.survivor(10**18, [10**15, 10**14], max_steps=10**18, workers=workers),
    ]


def delay_of_ctrl_c(call, after=0.5):
    """Return the seconds from Ctrl-C until the call has raised and its threads are gone."""
    earlier = set(threading.enumerate())
    press = threading.Timer(after, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    pressed = time.perf_counter() + after
    press.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        press.cancel()
    for thread in set(threading.enumerate()) - earlier:
        thread.join()
    return time.perf_counter() - pressed


def test_ctrl_c(benchmark):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    calls = long_calls(workers=1) + long_calls(workers=2)
    warm_up()
    delays = benchmark.pedantic(lambda: [delay_of_ctrl_c(call) for call in calls])
    benchmark.extra_info.update(
        work=f"From Ctrl-C until the threads have stopped, the worst of {len(calls)} long calls",
        figure=f"{max(delays):.2f} s",
        target="under 1 s",
        met=max(delays) < 1,
    )


def test_checkpoints(race):
    def checkpointed():
        Path("run.json").unlink(missing_ok=True)
        return memory.simulate(8, 10**9, rng=1, workers=2, checkpoint="run.json")

    race(
        "`simulate` 10⁹ games with checkpoints, two threads",
        checkpointed,
        "without them",
        lambda: memory.simulate(8, 10**9, rng=1, workers=2),
        agree=lambda ours, theirs: ours == theirs,
        target=1 / 1.03,
        rounds=3,
    )


def test_estimate(race):
    values = np.random.default_rng(1).normal(size=10**7)

    def task(_, seed, start, stop):
        return values[start:stop]

    options = {"chunk": 10**6, "workers": 1, "depends_on": {}}
    race(
        "The exact sums of `estimate`",
        lambda: montecarlo.estimate(task, None, len(values), **options),
        "NumPy's `mean` and `std`, which round",
        lambda: (values.mean(), values.std(ddof=1)),
        agree=lambda ours, theirs: np.allclose((ours.mean, ours.std), theirs),
        per=(len(values), "sample"),
    )


@njit
def draw(is_normal, out):
    rng = kernels.stream(1, 0)
    for i in range(len(out)):
        out[i] = rng.normal() if is_normal else rng.exponential()
    return out


@pytest.mark.parametrize("name", ["normal", "exponential"])
def test_draws(race, name):
    ours, theirs = np.empty((2, 10**6))
    fill = getattr(np.random.default_rng(1), f"standard_{name}")
    race(
        f"`rng.{name}()` in a compiled loop",
        lambda: draw(name == "normal", ours),
        "NumPy's, in bulk",
        lambda: fill(out=theirs),
        agree=lambda ours, theirs: abs(ours.mean() - theirs.mean()) < 0.01,
        per=(len(ours), "draw"),
    )


def test_dask(race):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
        "threads_per_worker": 1,
    }
    sizes = {side: iter([10**8, 10**10]) for side in ("ours", "theirs")}  # A short warm-up.
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        race(
            "`simulate` 10¹⁰ games, two Dask workers",
            lambda: memory.simulate(8, next(sizes["ours"]), rng=1, executor=client),
            "two threads",
            lambda: memory.simulate(8, next(sizes["theirs"]), rng=1, workers=2),
            agree=lambda ours, theirs: ours == theirs,
            target=0.85,
            rounds=1,
        )
