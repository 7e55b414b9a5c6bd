"""Players who forget along any curve."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import memory
from fastcore.memory._backends import fading_alone
from fastcore.memory._players.lifetimes import FOREVER
from tests.memory.test_players import by_twins
from tests.naive import memory as naive
from tests.tiers import slow

CURVES = st.lists(st.floats(0, 1), min_size=1, max_size=9).map(lambda x: sorted(x, reverse=True))
WORDS = st.integers(0, 2**32 - 1) | st.integers(0, 2**19)
RARELY_FOR_LONG = [0.012] * 260 + [0.006] * 300 + [0.003]
"""Its games outlast the clock of the lanes, and so do some of its cards."""


def player_of(name):
    return memory.Fading(name) if isinstance(name, list) else name


def check_against_twins(names, pairs, games, decoys=0, seed=5):
    flips = [turned for turned, _ in by_twins(names, pairs, games, decoys, seed)]
    players, options = list(map(player_of, names)), {"decoys": decoys, "rng": seed}
    moves = memory.transcripts(pairs, games, players=players, **options).moves()
    assert np.array_equal(np.ravel([moves["first"], moves["second"]], "F"), np.concatenate(flips))
    if len(names) == 1:
        lengths = memory.play(memory.deal(pairs, games, **options), player=players[0], rng=seed)
        assert lengths.tolist() == [len(turned) // 2 for turned in flips]
    return [len(turned) // 2 for turned in flips]


@settings(max_examples=25)
@given(CURVES, st.integers(1, 7), st.integers(0, 3), st.integers(0, 2**64 - 1))
def test_any_curve_gives_the_games_of_its_twin(curve, pairs, decoys, seed):
    check_against_twins([curve], pairs, 6, decoys, seed)


@pytest.mark.parametrize(("pairs", "decoys"), [(32, 0), (32, 1), (64, 0), (64, 1), slow(90, 9)])
def test_both_sides_of_a_word_of_cards_and_of_a_small_board(pairs, decoys):
    check_against_twins(["powerlaw:20"], pairs, 3, decoys)


def test_lifetimes_that_outlast_the_clock_of_the_lanes():
    assert min(check_against_twins([RARELY_FOR_LONG], 36, 4)) > 2 * 256


@pytest.mark.parametrize("name", [RARELY_FOR_LONG, "powerlaw:0.3", [1.0], [0.0]], ids=str)
@pytest.mark.parametrize("pairs", [30, 70])
def test_the_fast_kernels_agree_with_the_general_one_on_many_games(name, pairs, monkeypatch):
    monkeypatch.setattr(fading_alone, "_FIRST_SLICE", 100)
    options = {"decoys": 2, "max_moves": 4000, "rng": 1}
    games = memory.transcripts(pairs, 500, players=player_of(name), **options)
    result = memory.simulate(pairs, 500, player=player_of(name), **options)
    expected = np.bincount(games.lengths[games.finished], minlength=len(result.histogram))
    assert result.histogram.tolist() == expected.tolist()


@pytest.mark.parametrize("pairs", [6, 65])
@pytest.mark.parametrize(
    "names", [["powerlaw:9"] * 2, slow(["powerlaw:9", "limited:3", [0.9, 0.4], "memoryless"])]
)
def test_matches_agree_with_twins(names, pairs):
    check_against_twins(names, pairs, 200 // pairs, decoys=1)


@pytest.mark.parametrize("pairs", [5, 65])
def test_it_plays_the_same_flip_by_flip(pairs):
    class Mine(memory.PowerLaw):
        pass

    ours, theirs = (memory.simulate(pairs, 5, player=p, rng=1) for p in (Mine(9), "powerlaw:9"))
    assert ours.histogram.tolist() == theirs.histogram.tolist()


class Careless(memory.Fading):
    """Half of its moves are any two cards. On the others it notes whether it took a known pair."""

    def reset(self, view):
        self.seen = {}

    def observe(self, flip):
        self.seen[flip.position] = flip.face
        super().observe(flip)

    def choose(self, view, rng):
        if view.first is None:
            self.lapses = rng.random() < 0.5
        card = rng.choice(view.hidden) if self.lapses else super().choose(view, rng)
        faces = [face for position, face in self.seen.items() if view.states[position] == 0]
        if view.first is None and not self.lapses and len(set(faces)) < len(faces):
            assert faces.count(self.seen[card]) == 2
        return card


@pytest.mark.parametrize("pairs", [8, 70])
def test_a_subclass_that_leaves_pairs_lying_takes_them_later(pairs):
    assert memory.simulate(pairs, 300 // pairs, player=Careless([1.0]), rng=1).unfinished == 0


@given(CURVES, WORDS, st.integers(-1, 1))
def test_lifetimes_follow_their_definition(curve, word, nudge):
    lifetimes = memory.Fading(curve).lifetimes()
    for each in word, *(min(max(int(p * 2**32) + nudge, 0), 2**32 - 1) for p in curve):
        assert lifetimes.lifetime(each) == min(naive.lifetime_on_a_curve(curve, each), FOREVER)


@given(st.sampled_from([0.01, 3, 10**6]), WORDS)
def test_so_do_those_of_a_power_law(half_life, word):
    expected = min(naive.lifetime_by_power_law(half_life, word), FOREVER)
    assert memory.PowerLaw(half_life).lifetimes().lifetime(word) == expected


@pytest.mark.parametrize(("pairs", "games"), [(8, 10**6), (26, 10**5), (70, 10**4)])
@pytest.mark.parametrize("half_life", [1.5, 6])
def test_an_exponential_curve_has_the_exact_mean_of_forgetful(pairs, games, half_life):
    exact, curve = memory.expected_moves(pairs, player=f"forgetful:{half_life}"), np.arange(1, 400)
    players = [memory.Fading(2 ** (-ages / half_life)) for ages in (curve, curve - 1)]
    runs = memory.sweep([pairs], games, players=players, rng=1)
    ours, a_move_late = (abs(run.mean - exact) / run.standard_error for run in runs)
    assert ours < 3.5 < a_move_late


def test_a_power_law_plays_as_its_table():
    players = [memory.PowerLaw(3), memory.Fading(1 / (1 + np.arange(1, 999) / 3))]
    assert memory.compare(8, 10**4, players=players, rng=1).difference == 0


def test_names_tell_curves_apart_and_a_checkpoint_guards_one():
    short, long = memory.Fading([0.9, 0.5, 0]), memory.Fading(np.linspace(1, 0, 50))
    assert short.key == "fading:0.9:0.5:0"
    assert pickle.loads(pickle.dumps(long)).key == long.key
    assert memory.simulate(4, 99, player=short, rng=1) == memory.simulate(
        4, 99, player=short.key, rng=1
    )
    memory.simulate(4, 99, player=long, checkpoint="run.json")
    with pytest.raises(ValueError, match="checkpoint"):
        memory.simulate(4, 999, player=memory.Fading(long.survival**2), checkpoint="run.json")
    with pytest.raises(ValueError, match="only a curve's hash"):
        memory.simulate(4, 9, player=long.key)


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        ([], "at least one"),
        ([0.5, 0.6], r"never rise.*survival\[1\]"),
        ([1.5], r"survival\[0\] is 1.5"),
        ([np.nan], "finite"),
        ([[0.5]], "a list"),
        (lambda t: 1 / t, "a list"),
    ],
)
def test_a_bad_curve_is_refused(curve, message):
    with pytest.raises((TypeError, ValueError), match=message):
        memory.Fading(curve)
