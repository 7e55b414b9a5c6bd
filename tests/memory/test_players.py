import json
import random
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from fastcore import memory
from fastcore.errors import LimitError
from fastcore.memory._backends.policy_alone import playing
from fastcore.memory._players.lstm_model import Weights
from tests.naive import memory as naive
from tests.naive import stream
from tests.published import MEMORY

NAMES = ["perfect", "memoryless", "limited:1", "limited:3", "limited:99", "forgetful:2.5"]
NAMES += ["lstm"]
BY_CURVE = ["powerlaw:2", "fading:0.9:0.5:0.1"]
LSTM = memory.Lstm().weights[:2]
DUEL = MEMORY["duel_best_moves"]["values"]


def by_twins(names, pairs, games, decoys, seed):
    for number, board in enumerate(memory.deal(pairs, games, decoys=decoys, rng=seed)):
        twins = [
            naive.twin_of(
                name,
                partial(stream.word, seed, number, 256 + seat),
                lambda bound, w, at=(seed, number, 256 + seat): stream.below(bound, *at, w)[0],
                DUEL,
                LSTM,
            )
            for seat, name in enumerate(names)
        ]
        game = memory.Game.from_board(board, seats=len(names))
        yield naive.drive(game, twins), game.view.scores


@pytest.mark.parametrize("name", NAMES + BY_CURVE)
@pytest.mark.parametrize(("pairs", "decoys"), [(1, 0), (1, 2), (5, 0), (5, 3)])
def test_each_player_turns_the_cards_that_its_twin_does(name, pairs, decoys):
    expected = [flips for flips, _ in by_twins([name], pairs, 40, decoys, 7)]
    result = memory.simulate(pairs, 40, player=name, decoys=decoys, rng=7, log="log")
    assert [json.loads(line)["flips"] for line in Path("log").read_text().splitlines()] == expected
    moves = [len(flips) // 2 for flips in expected]
    assert result.histogram.tolist() == np.bincount(moves, minlength=2 * pairs).tolist()
    assert (
        memory.play(memory.deal(pairs, 40, decoys=decoys, rng=7), player=name, rng=7).tolist()
        == moves
    )


@pytest.mark.parametrize(
    ("names", "decoys"),
    [(["optimal"] * 2, 0), (["limited:2", "optimal"], 0), (["optimal", "perfect"], 0), (NAMES, 2)],
)
def test_matches_agree_with_twins(names, decoys):
    flips, scores = zip(*by_twins(names, 7, 150, decoys, 3), strict=True)
    result = memory.simulate_match(7, 150, players=names, decoys=decoys, rng=3)
    assert (
        result.histogram.tolist()
        == np.bincount([len(f) // 2 for f in flips], minlength=14).tolist()
    )
    assert result.mean_scores == pytest.approx(np.mean(scores, axis=0))
    winners = [s.index(max(s)) if s.count(max(s)) == 1 else None for s in scores]
    assert (*result.wins, result.draws) == tuple(map(winners.count, [*range(len(names)), None]))
    assert result.lead == pytest.approx(np.mean([s[0] - max(s[1:]) for s in scores]))


@pytest.mark.parametrize("name", NAMES + BY_CURVE)
def test_threads_and_chunks_change_nothing(name, monkeypatch):
    expected = memory.simulate(6, 3000, player=name, decoys=1, rng=1, workers=1)
    monkeypatch.setattr("fastcore.memory._backends.choice._MOVES_PER_CHUNK", 2**14)
    assert memory.simulate(6, 3000, player=name, decoys=1, rng=1, workers=2) == expected


def test_a_game_that_outlasts_a_time_slice_goes_on():
    result = memory.simulate(2500, 1, player="memoryless", rng=1)
    assert 2 * result.mean > playing._FIRST_SLICE
    assert result.mean == pytest.approx(2500**2, rel=0.1)


@pytest.mark.parametrize(
    "names", [["limited:3", "forgetful:4"], ["perfect", "lstm"], ["memoryless", "optimal"]]
)
def test_players_driven_flip_by_flip_play_as_in_the_kernel(names):
    kind, _, setting = names[0].partition(":")
    base = getattr(memory, kind.capitalize())
    subclass = type("Mine", (base,), {"reset": lambda self, view: base.reset(self, view)})
    mine = subclass(int(setting)) if setting else subclass()
    ours, theirs = (
        memory.simulate_match(6, 70, players=[p, names[1]], rng=2) for p in (mine, names[0])
    )
    assert (ours.wins, ours.histogram.tolist()) == (theirs.wins, theirs.histogram.tolist())
    assert ours.players[0] == "Mine"


def test_known_means_and_that_more_memory_means_fewer_moves():
    runs = memory.sweep([8], 200_000, players=[f"limited:{m}" for m in (0, 1, 2, 4, 6, 16)], rng=1)
    blind = memory.simulate(8, 200_000, player="memoryless", rng=1)
    assert abs(blind.mean - 64) < 4 * blind.standard_error
    assert abs(runs[-1].mean - memory.expected_moves(8)) < 4 * runs[-1].standard_error
    assert abs(runs[-2].mean - memory.expected_moves(8)) > 4 * runs[-2].standard_error
    fading = memory.sweep(
        [8], 20_000, players=["forgetful:1", "forgetful:6", "forgetful:99"], rng=1
    )
    for results in runs, fading:
        assert (np.diff([run.mean for run in results]) < 0).all()


class Guesser:
    def __init__(self):
        self.games = 0

    def reset(self, view):
        self.games += 1

    def observe(self, flip):
        assert flip.face >= 0

    def choose(self, view, rng):
        return rng.choice(view.hidden)


class Stubborn(Guesser):
    def choose(self, view, rng):
        return view.hidden[0]


def test_a_users_player_is_copied_and_seeded():
    player = Guesser()
    result = memory.simulate(3, 500, player=player, rng=1)
    assert result == memory.simulate(3, 500, player=player, rng=1, workers=2)
    assert abs(result.mean - 9) < 4 * result.standard_error
    assert player.games == 0
    assert memory.simulate_match(4, 50, players=[player, "perfect"], rng=1).lead < 0


def test_no_player_can_hang_a_run():
    result = memory.simulate(3, 20, player=Stubborn(), rng=1)
    assert (result.max_moves, result.unfinished > 0) == (820, True)
    with pytest.raises(ValueError, match="cut off"):
        _ = result.mean
    with pytest.raises(LimitError, match="board 0"):
        memory.play([0, 1, 0, 1], player=Stubborn())


@pytest.mark.parametrize("name", ["perfect", "limited:4"])
def test_max_moves_cuts_the_histogram(name):
    whole, cut = (memory.simulate(8, 999, player=name, max_moves=m, rng=1) for m in (None, 13))
    assert cut.histogram[:14].tolist() == whole.histogram[:14].tolist()
    assert cut.unfinished == whole.histogram[14:].sum() > 0


def test_an_illegal_choice_names_the_player():
    cheat = type("Cheat", (Guesser,), {"choose": lambda *_: 0})()
    with pytest.raises(ValueError, match="Cheat made an illegal flip in game 0.*already revealed"):
        memory.simulate(2, 1, player=cheat)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: memory.simulate(4, 9, player="optimal"), "exactly two players"),
        (lambda: memory.simulate_match(4, 9, players=["optimal"] * 2, decoys=1), "no decoys"),
        (lambda: memory.simulate_match(4, 9, players=["perfect"]), "two or more"),
        (lambda: memory.simulate(4, 9, player="limited"), "limited:M"),
        (lambda: memory.simulate(4, 9, player="limited:2.5"), "capacity"),
        (lambda: memory.simulate(4, 9, player="forgetful:0"), "half_life"),
        (lambda: memory.simulate(4, 9, player=Guesser), "an object with"),
        (lambda: memory.simulate(4, 9, player=random), "an object with"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_the_duel_matches_published_tables_and_floats_match_fractions():
    exact, floats = memory.solve_duel(200, exact=True), memory.solve_duel(200)
    for n, moves in DUEL.items():
        assert "".join(map(str, exact.move[int(n), : int(n) + 1])) == moves
    for n, values in MEMORY["duel_values"]["values"].items():
        assert exact.value[int(n), : int(n) + 1].tolist() == list(map(Fraction, values))
    assert (floats.move == exact.move).all()
    np.testing.assert_allclose(floats.value, exact.value.astype(float), atol=1e-12)


def test_optimal_players_reach_the_tables_value():
    both = memory.simulate_match(4, 10**6, players=["optimal"] * 2, rng=1)
    assert abs(both.lead + 4 / 35) < 4 * both.lead_error < abs(both.lead)
    for pairs in 4, 8:
        value = memory.solve_duel(pairs).value[pairs, 0]
        first = memory.simulate_match(pairs, 10**6, players=["optimal", "perfect"], rng=1)
        second = memory.simulate_match(pairs, 10**6, players=["perfect", "optimal"], rng=1)
        assert first.lead > value - 4 * first.lead_error
        assert second.lead < value + 4 * second.lead_error
    assert first.lead > value + 4 * first.lead_error  # At 8 pairs, perfect play makes mistakes.


class Wayward(Guesser):
    """Draws randomness of its own, so it never plays a game the same way twice."""

    def choose(self, view, rng):
        return random.choice(view.hidden)


def test_the_games_that_are_logged_are_those_that_are_counted():
    result = memory.simulate(4, 200, player=Wayward(), log="log")
    moves = [len(json.loads(line)["flips"]) // 2 for line in Path("log").read_text().splitlines()]
    assert result.histogram.tolist() == np.bincount(moves, minlength=8).tolist()


def test_two_passes_finish_a_game_that_is_played_in_python():
    class Mine(memory.Optimal):
        pass

    ours, theirs = (
        memory.simulate_match(8, 100, players=[player, "optimal"], rng=1)
        for player in (Mine(), "optimal")
    )
    assert sum(theirs.mean_scores) < 8  # Some games end by passing.
    assert (ours.unfinished, ours.wins, ours.lead) == (0, theirs.wins, theirs.lead)


@pytest.mark.slow
def test_an_lstm_plays_another_of_a_different_size():
    class Mine(memory.Lstm):
        pass

    gates = np.random.default_rng(1).normal(size=(4, 2, 5)).astype("f4")
    small = Weights(gates, np.ones(3, "f4"), "")
    ours, theirs = (
        memory.simulate_match(5, 50, players=[player(small), "lstm", "lstm"], rng=1)
        for player in (Mine, memory.Lstm)
    )
    assert (ours.wins, ours.histogram.tolist()) == (theirs.wins, theirs.histogram.tolist())


def test_a_key_is_only_a_label():
    blind, keen = memory.Limited(0), memory.Limited(16)
    blind.key = keen.key = "mine"
    named = memory.simulate_match(8, 500, players=["limited:0", "limited:16"], rng=1)
    assert memory.simulate_match(8, 500, players=[blind, keen], rng=1).wins == named.wins


def test_a_subclass_keeps_its_own_private_names():
    class Diarist(memory.Perfect):
        def reset(self, view):
            self._table, self._mind = {}, "mine"

        def observe(self, flip):
            self._table[flip.position] = self._mind.upper()
            super().observe(flip)

    ours, theirs = (memory.simulate(4, 50, player=p, rng=1) for p in (Diarist(), "perfect"))
    assert ours.histogram.tolist() == theirs.histogram.tolist()
