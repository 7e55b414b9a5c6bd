"""What a call costs before its first game: compiling, loading, and checking its arguments."""

import subprocess
import tempfile

import pytest

from tests.processes import ROOT, python
from tests.strategies import example_source

RELEASE = "bb8b148"
ROUNDS = 3
TIMED = """
import time
from fastcore import memory
{set_up}
times = []
for _ in range({calls}):
    started = time.perf_counter()
    result = {call}
    times.append(time.perf_counter() - started)
print(min(times), result.histogram.tolist())
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """A folder with the package as it was released."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE, "fastcore"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this is no clone with the commit {RELEASE}")
    subprocess.run(["tar", "x"], cwd=folder, input=archive.stdout, check=True)
    return folder


def timed(call, cache, *, package=ROOT, set_up="", calls=1):
    """Return the least seconds that a call takes in a new process, and its histogram."""
    code = TIMED.format(set_up=set_up, call=call, calls=calls)
    out = python(code, PYTHONPATH=str(package), NUMBA_CACHE_DIR=cache)
    seconds, _, histogram = out.partition(" ")
    return float(seconds), histogram


@pytest.fixture
def in_turn(benchmark):
    """Time two sides in turn, each round with a new cache."""

    def in_turn(work, theirs, ours, *, baseline, target):
        rounds = []

        def both():
            with tempfile.TemporaryDirectory() as cache:
                (their_time, expected), (our_time, found) = theirs(cache), ours(cache)
            assert found == expected
            rounds.append((their_time, our_time))

        benchmark.pedantic(both, rounds=ROUNDS)
        their_time, our_time = map(min, zip(*rounds, strict=True))
        facts = {"baseline": baseline, "baseline_time": their_time, "target": target, "per": None}
        benchmark.extra_info.update(facts, work=work, seconds=our_time)

    return in_turn


@pytest.mark.parametrize(
    ("work", "call", "calls", "target"),
    [
        (
            "The first `simulate` for `forgetful:6`, with an empty cache",
            "memory.simulate(8, 1000, player='forgetful:6', rng=1)",
            1,
            1.5,
        ),
        (
            "The first `simulate_match`, with an empty cache",
            "memory.simulate_match(8, 1000, players=['limited:4', 'forgetful:6'], rng=1)",
            1,
            1.5,
        ),
        ("`simulate` of 100 games, once compiled", "memory.simulate(8, 100, rng=1)", 5000, 2),
    ],
    ids=["cold", "cold match", "small"],
)
def test_against_the_release(in_turn, release, work, call, calls, target):
    in_turn(
        work,
        lambda cache: timed(call, f"{cache}/release", package=release, calls=calls),
        lambda cache: timed(call, f"{cache}/now", calls=calls),
        baseline=f"the same at {RELEASE}",
        target=target,
    )


def test_a_strategy_in_a_second_process(in_turn):
    def first_call(cache):
        call = "memory.simulate(8, 1000, player=player, rng=1)"
        return timed(call, cache, set_up=example_source())

    in_turn(
        "A strategy's first call in a second process",
        first_call,
        first_call,
        baseline="that in the first, with an empty cache",
        target=8,
    )
