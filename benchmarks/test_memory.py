import math

import pytest

from fastcore import memory


@pytest.mark.parametrize(("pairs", "games", "target"), [(8, 10**7, 8), (26, 3 * 10**6, 4)])
def test_simulate(race, c, pairs, games, target):
    race(
        f"`simulate`, {pairs} pairs",
        lambda: memory.simulate(pairs, games, rng=1, workers=1),
        "C: xoshiro256++, Lemire Fisher-Yates, branch-free play",
        lambda: c.simulate(pairs, games),
        agree=lambda run, mean: abs(run.mean - mean) < 6 * run.standard_error,
        target=target,
        per=(games, "game"),
    )


def test_two_threads(race):
    race(
        "`simulate`, 8 pairs, two threads",
        lambda: memory.simulate(8, 10**8, rng=1, workers=2),
        "one thread",
        lambda: memory.simulate(8, 10**8, rng=1, workers=1),
        agree=lambda two, one: two == one,
        target=1.7,
        per=(10**8, "game"),
    )


def test_expected_moves(race, c):
    race(
        "`expected_moves(10_000)`",
        lambda: memory.expected_moves(10_000),
        "C: row by row",
        lambda: c.expected_moves(10_000),
        agree=math.isclose,
        target=8,
    )


def test_a_billion_games_in_constant_memory(peak):
    peak(
        "`simulate` 10⁹ games of 8 pairs, after 10⁷",
        "memory.simulate(8, 10**7)",
        "run = memory.simulate(8, 10**9, rng=1)\n"
        "assert abs(run.mean - 558242 / 45045) < 4 * run.standard_error",
        limit=5e6,
    )


def test_expected_moves_memory(peak):
    peak(
        "`expected_moves(100_000)`",
        "memory.expected_moves(10)",
        "memory.expected_moves(100_000)",
        limit=10e6,
    )
