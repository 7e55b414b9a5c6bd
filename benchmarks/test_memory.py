import itertools
import math
import runpy

import numpy as np
import pytest

from benchmarks.in_c import moves_in_c
from fastcore import memory
from fastcore.memory._backends import choice
from fastcore.memory._players import PLAYERS
from tests.processes import ROOT
from tests.strategies import example


@pytest.mark.parametrize(("pairs", "games", "target"), [(8, 10**7, 8), (26, 3 * 10**6, 4)])
def test_simulate(race, c, pairs, games, target):
    race(
        f"`perfect`, {pairs} pairs",
        lambda: memory.simulate(pairs, games, rng=1, workers=1),
        "C: xoshiro256++, Lemire Fisher-Yates, branch-free play",
        lambda: c.simulate(pairs, games),
        agree=agrees_in_mean,
        target=target,
        per=(games, "game"),
    )


@pytest.mark.parametrize(("player", "games"), [("perfect", 10**8), ("forgetful:6", 4 * 10**6)])
def test_two_threads(race, player, games):
    race(
        f"`{player}`, 8 pairs, two threads",
        lambda: memory.simulate(8, games, player=player, rng=1, workers=2),
        "one thread",
        lambda: memory.simulate(8, games, player=player, rng=1, workers=1),
        agree=lambda two, one: two == one,
        target=1.7,
        per=(games, "game"),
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


def test_imperfect_games_in_constant_memory(peak):
    peak(
        "`simulate` 10⁹ games of `limited:4`, after 10⁷",
        "memory.simulate(8, 10**7, player='limited:4')",
        "memory.simulate(8, 10**9, player='limited:4')",
        limit=20e6,
    )


def test_expected_moves_memory(peak):
    peak(
        "`expected_moves(100_000)`",
        "memory.expected_moves(10)",
        "memory.expected_moves(100_000)",
        limit=10e6,
    )


def agrees_in_mean(run, mean):
    """C plays as many games, from another generator."""
    return abs(run.mean - mean) < 6 * run.standard_error


@pytest.mark.parametrize(
    ("player", "pairs", "games", "target"),
    [
        ("limited:4", 8, 10**6, 2),
        ("limited:7", 26, 2 * 10**5, 1.5),
        ("memoryless", 8, 10**6, 1.5),
        ("forgetful:6", 8, 10**6, 1.5),
        ("forgetful:6", 26, 10**5, 1.5),
        ("limited:7", 100, 5000, None),
        ("limited:7", 200, 2000, 0.9),
        ("forgetful:6", 100, 3000, None),
        ("forgetful:6", 200, 1000, 1),
        ("memoryless", 200, 200, None),
        ("perfect", 1000, 5 * 10**4, 1.2),
    ],
)
def test_players(race, c, player, pairs, games, target):
    race(
        f"`{player}`, {pairs:,} pairs",
        lambda: memory.simulate(pairs, games, player=player, rng=1, workers=1),
        "C",
        lambda: moves_in_c(c, player, pairs, games),
        agree=agrees_in_mean,
        target=target,
        per=(games, "game"),
    )


@pytest.mark.parametrize(
    ("pairs", "games", "target"),
    [(8, 10**6, 3), (26, 10**5, 2.5), (64, 10**4, None), (65, 10**4, None), (200, 1000, 3)],
)
def test_fading(race, c, pairs, games, target):
    player = memory.Fading(2 ** (-np.arange(1, 200) / 6))
    race(
        f"`Fading` as `forgetful:6`, {pairs} pairs",
        lambda: memory.simulate(pairs, games, player=player, rng=1, workers=1),
        "C",
        lambda: moves_in_c(c, "forgetful:6", pairs, games),
        agree=agrees_in_mean,
        target=target,
        per=(games, "game"),
    )


def test_transcripts(race, c):
    games = 2 * 10**5
    race(
        "`transcripts` of `limited:4`, 8 pairs",
        lambda: memory.transcripts(8, games, players="limited:4", rng=1, workers=1),
        "C, which keeps no move",
        lambda: moves_in_c(c, "limited:4", 8, games),
        agree=lambda played, mean: abs(played.lengths.mean() - mean) < 0.05,
        per=(games, "game"),
    )


def test_fit(benchmark):
    games = memory.transcripts(8, 1000, players="forgetful:6", rng=1)
    fitted = benchmark.pedantic(memory.fit, (games, "forgetful"), warmup_rounds=1, rounds=5)
    assert fitted.estimate == pytest.approx(6, rel=0.1)
    seconds, work = benchmark.stats.stats.min, "`fit` of a half-life to 1,000 games of 8 pairs"
    benchmark.extra_info.update(
        work=work, figure=f"{seconds:.2f} s", target="under 1 s", met=seconds < 1
    )


@pytest.mark.parametrize(
    ("players", "options", "alone", "most"),
    [
        (["perfect"], {"decoys": 1}, "perfect", 4),
        (["perfect"] * 2, {}, "perfect", 4),
        (["optimal"] * 2, {}, "perfect", 12),
        (["perfect"], {"shuffle": "riffle:7"}, "perfect", 12),
        (["limited:4"] * 2, {}, "limited:4", 2.5),
        (["optimal:4"] * 2, {}, "limited:4", None),
        (["powerlaw:6"], {}, "forgetful:6", None),
        (["powerlaw:6"] * 2, {}, "forgetful:6", None),
    ],
    ids=str,
)
def test_neighbours(race, players, options, alone, most):
    games = 10**6

    def play(count, players):
        if len(players) > 1:
            return memory.simulate_match(8, count, players=players, rng=1, workers=1, **options)
        return memory.simulate(8, count, player=players[0], rng=1, workers=1, **options)

    def agree(*_):
        """The two sides play different games, so ours is held to a subclass, played in Python."""
        name, _, setting = players[0].partition(":")
        twin = type("Twin", (PLAYERS[name],), {})(*map(int, setting.split()))
        ours, theirs = (play(500, [first, *players[1:]]) for first in (players[0], twin))
        return np.array_equal(ours.histogram, theirs.histogram)

    names = " against ".join(f"`{player}`" for player in players)
    race(
        ", ".join([names, "8 pairs", *(f"`{name}={value!r}`" for name, value in options.items())]),
        lambda: play(games, players),
        f"`{alone}` alone",
        lambda: memory.simulate(8, games, player=alone, rng=1, workers=1),
        agree=agree,
        target=most and 1 / most,
        per=(games, "game"),
    )


def test_lstm(race, c):
    games = 10**5
    race(
        "`lstm`, 8 pairs",
        lambda: memory.simulate(8, games, player="lstm", rng=1, workers=1),
        "C, `forgetful:6`",
        lambda: moves_in_c(c, "forgetful:6", 8, games),
        agree=lambda run, mean: abs(run.mean - mean) < 0.25 * mean,  # They are different players.
        target=1 / 8,
        per=(games, "game"),
    )


@pytest.mark.parametrize(("pairs", "games", "target"), [(8, 10**6, 1), (200, 500, None)])
def test_strategy(race, c, pairs, games, target):
    player = example()
    race(
        f"`limited:4` as [the manual's `Strategy`](strategies.md), {pairs} pairs",
        lambda: memory.simulate(pairs, games, player=player, rng=1, workers=1),
        "C",
        lambda: moves_in_c(c, "limited:4", pairs, games),
        agree=agrees_in_mean,
        target=target,
        per=(games, "game"),
    )


def test_strategy_that_searches(race, c):
    games, player = 10**6, runpy.run_path(str(ROOT / "tests/samples/recent.py"))["player"]
    race(
        "The same at 8 pairs, searching its `mind` in place of using the sets",
        lambda: memory.simulate(8, games, player=player, rng=1, workers=1),
        "C",
        lambda: moves_in_c(c, "limited:4", 8, games),
        agree=agrees_in_mean,
        per=(games, "game"),
    )


def test_twenty_values_of_a_parameter(race):
    """Each side is one worker, and the baseline is one run that is as long as all twenty."""
    games, player, options = 10**5, example(), {"rng": 1, "workers": 1}
    rounds = itertools.count(1)

    def sweep():
        """No value was ever played before. Each keeps 4 cards."""
        values = 4 + np.arange(20) / 40 + next(rounds) / 1000
        return memory.sweep([8], games, players=map(player.with_parameters, values), **options)

    race(
        "20 new values of that strategy's parameter, 10⁵ games each",
        sweep,
        "as many games with one value",
        lambda: memory.simulate(8, 20 * games, player=player, **options),
        agree=lambda runs, long: agrees_in_mean(runs[-1], long.mean),
        target=1 / 1.1,
    )


def mean_of(histogram):
    return np.average(np.arange(len(histogram)), weights=histogram)


def test_strategy_in_a_match(race):
    """Both see every flip and keep the same cards, so they make the moves of one."""
    games, player, options = 3 * 10**5, example(), {"rng": 1, "workers": 1}
    race(
        "A match of two of that `Strategy`",
        lambda: memory.simulate_match(8, games, players=[player] * 2, **options),
        "one of them alone",
        lambda: memory.simulate(8, games, player=player, **options),
        agree=lambda match, alone: abs(mean_of(match.histogram) - alone.mean) < 0.05,
        per=(games, "game"),
    )


def test_a_match_on_a_large_board(race):
    games, options = 500, {"rng": 1, "workers": 1}
    race(
        "`limited:7` against `limited:7`, 200 pairs",
        lambda: memory.simulate_match(200, games, players=["limited:7"] * 2, **options),
        "`limited:7` alone",
        lambda: memory.simulate(200, games, player="limited:7", **options),
        agree=lambda match, alone: agrees_in_mean(alone, mean_of(match.histogram)),
        per=(games, "game"),
    )


@pytest.mark.parametrize(
    ("backend", "how", "target"),
    [
        (choice.PolicyAlone(), "one game at a time", 0.8),
        (choice.Scalar(), "in the general kernel", None),
    ],
    ids=["alone", "general"],
)
def test_one_game_at_a_time(race, c, monkeypatch, backend, how, target):
    """Lanes would serve this board, so they are switched off."""
    monkeypatch.setattr(choice, "BACKENDS", [backend])
    games = 2 * 10**5
    race(
        f"`limited:4`, 8 pairs, {how}",
        lambda: memory.simulate(8, games, player="limited:4", rng=1, workers=1),
        "C",
        lambda: moves_in_c(c, "limited:4", 8, games),
        agree=agrees_in_mean,
        target=target,
        per=(games, "game"),
    )


@pytest.mark.parametrize("player", ["perfect", "limited:4"])
def test_play(race, player):
    games = 10**6
    boards = memory.deal(8, games, rng=1)
    race(
        f"`play` on int64 boards, `{player}`, 8 pairs",
        lambda: memory.play(boards, player=player, rng=1, workers=1),
        "`simulate`",
        lambda: memory.simulate(8, games, player=player, rng=1, workers=1),
        agree=lambda moves, run: np.array_equal(np.bincount(moves, minlength=16), run.histogram),
        target=1 / 4,
        per=(games, "game"),
    )


def test_deal(race):
    games, generator = 10**6, np.random.default_rng(1)
    boards = np.tile(np.arange(16) // 2, (games, 1))
    race(
        "`deal` as int64, 8 pairs, on every core",
        lambda: memory.deal(8, games, rng=1),
        "NumPy `permuted`",
        lambda: generator.permuted(boards, axis=1),
        agree=lambda ours, theirs: np.array_equal(np.sort(ours), np.sort(theirs)),
        per=(games, "board"),
    )
