import math
import random

import numpy as np
import pytest

from fastcore import memory
from tests.naive import memory as naive
from tests.published import MEMORY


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


@pytest.mark.parametrize(
    "names", [["perfect"], ["memoryless"], ["limited:4"], ["forgetful:6"], ["optimal"] * 2]
)
def test_players(race, names):
    """Each side's time is for one game. The twins draw from Python's own fast generator."""
    rng, slow_games, fast_games = random.Random(1), 500, 200_000
    boards = memory.deal(8, slow_games, rng=1)
    draws = (lambda _: rng.getrandbits(32)), (lambda bound, _: rng.randrange(bound))
    twins = [naive.Twin(name, *draws, MEMORY["duel_best_moves"]["values"]) for name in names]

    def compiled():
        if len(names) > 1:
            return memory.simulate_match(8, fast_games, players=names, rng=1, workers=1)
        return memory.simulate(8, fast_games, player=names[0], rng=1, workers=1)

    def by_twins():
        games = (memory.Game.from_board(board, seats=len(names)) for board in boards)
        return np.mean([len(naive.drive(game, twins)) / 2 for game in games])

    race(
        f"`{' against '.join(names)}`, 8 pairs",
        compiled,
        "its Python twin driving `Game`",
        by_twins,
        agree=lambda run, mean: math.isclose(
            np.average(range(len(run.histogram)), weights=run.histogram), mean, rel_tol=0.08
        ),
        target=50,
        per=(fast_games, "game"),
        scale=fast_games / slow_games,
        rounds=3,
    )


def test_lstm(benchmark):
    games = 10_000
    benchmark.pedantic(
        memory.simulate, (8, games), {"player": "lstm", "workers": 1}, rounds=3, warmup_rounds=1
    )
    figure = f"{1e6 * benchmark.stats['min'] / games:.3g} µs a game"
    benchmark.extra_info.update(work="`lstm`, 8 pairs", figure=figure, target="", met=True)
