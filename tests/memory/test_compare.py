import math
import statistics

import numpy as np
import pytest

from fastcore import memory
from tests.memory.test_players import Guesser
from tests.montecarlo.test_checkpoints import SAMPLES, SAVED
from tests.tiers import slow


def choose_any(mind, view, rng):
    while True:
        position = rng.below(len(view.states))
        if view.states[position] == 0:
            return position


STRATEGY = memory.Strategy(choose_any, lambda mind, view, position, face: None, key="any")


@pytest.mark.parametrize(
    ("pairs", "games", "players", "options"),
    [
        (8, 5000, ["perfect", "limited:4"], {}),
        (8, 10, ["forgetful:3", "perfect"], {}),
        slow(6, 300, ["perfect", "memoryless"], {"decoys": 3, "shuffle": "riffle:2"}),
        (200, 30, ["limited:300", "perfect"], {}),
        (3, 150, ["perfect", Guesser()], {}),
        slow(3, 150, [STRATEGY, "limited:2"], {}),
    ],
)
def test_each_plays_the_games_that_simulate_and_play_give_it(pairs, games, players, options):
    result = memory.compare(pairs, games, players=players, rng=1, **options)
    alone = tuple(memory.simulate(pairs, games, player=one, rng=1, **options) for one in players)
    assert (result.simulations, result.means) == (alone, tuple(run.mean for run in alone))
    boards = memory.deal(pairs, games, rng=1, **options)
    first, second = (memory.play(boards, player=one, rng=1) for one in players)
    differences = (first - second).tolist()
    assert result.difference == statistics.mean(differences)
    assert result.standard_error == pytest.approx(statistics.stdev(differences) / math.sqrt(games))


def test_the_standard_error_matches_the_spread_over_seeds():
    players = ["limited:7", "limited:8"]
    runs = [memory.compare(8, 500, players=players, rng=seed) for seed in range(600)]
    spread = np.std([run.difference for run in runs], ddof=1)

    def matches(errors):
        return abs(np.mean(errors) / spread - 1) < 0.09  # 3 sigma.

    assert matches([run.standard_error for run in runs])
    # The planted fault: the error of two independent runs.
    assert not matches([math.hypot(*(one.standard_error for one in r.simulations)) for r in runs])


def test_a_board_on_which_either_is_cut_off_leaves_no_means():
    players = ["perfect", "limited:5"]
    result = memory.compare(8, 1000, players=players, max_moves=13, rng=1)
    moves = [memory.play(memory.deal(8, 1000, rng=1), player=one, rng=1) for one in players]
    assert result.unfinished == np.sum(np.maximum(*moves) > 13)
    assert result.simulations[0] == memory.simulate(8, 1000, max_moves=13, rng=1)
    assert "cut off" in repr(result)
    assert result.summary()["mean_0"] is result.summary()["difference"] is None
    for name in "means", "difference", "standard_error":
        with pytest.raises(ValueError, match="cut off"):
            getattr(result, name)
    assert memory.compare(8, 9, players=players, max_moves=1).unfinished == 9


def test_the_stored_sample_opens_and_is_extended():
    options = {"players": ["limited:4", "perfect"], "rng": 2026}
    assert memory.load(SAMPLES / "comparison-v1.json") == memory.compare(6, 1000, **options)
    SAVED.write_bytes((SAMPLES / "comparison-v1.json").read_bytes())
    with pytest.raises(ValueError, match="kind 'memory comparison', not 'memory match'"):
        memory.simulate_match(6, 2000, checkpoint=SAVED, **options)
    longer = memory.compare(6, 10**5, checkpoint=SAVED, **options)
    assert longer == memory.compare(6, 10**5, workers=1, **options) == memory.load(SAVED)


@pytest.mark.parametrize(
    ("players", "message"),
    [
        (["perfect"], "list of two"),
        (["perfect"] * 3, "list of two"),
        ("ab", "list of two"),
        (["perfect", "optimal"], "two players"),
    ],
)
def test_bad_players_are_refused(players, message):
    with pytest.raises(ValueError, match=message):
        memory.compare(4, 10, players=players)
