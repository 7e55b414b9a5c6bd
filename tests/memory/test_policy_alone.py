"""A lone player's games, one at a time, are those of its twin and of the scalar simulator."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import memory
from fastcore.memory._backends import choice
from tests.memory.test_lanes import ANY_NAME, NAMES
from tests.memory.test_players import by_twins


def only_on(backend, play, *arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "BACKENDS", [backend])
        return play(*arguments, **options)


def agree(*arguments, **options):
    backends = choice.PolicyAlone(), choice.Scalar()
    ours, theirs = (only_on(each, memory.simulate, *arguments, **options) for each in backends)
    return ours == theirs


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("pairs", "decoys", "games"), [(1, 0, 9), (1, 3, 9), (7, 2, 30), (32, 0, 2), (32, 1, 2)]
)
def test_each_game_is_as_long_as_its_twins(name, pairs, decoys, games):
    expected = [len(flips) // 2 for flips, _ in by_twins([name], pairs, games, decoys, 7)]
    boards = memory.deal(pairs, games, decoys=decoys, rng=7)
    moves = only_on(choice.PolicyAlone(), memory.play, boards, player=name, rng=7)
    assert moves.tolist() == expected


@given(
    name=ANY_NAME,
    pairs=st.integers(1, 150),
    decoys=st.integers(0, 70),
    max_moves=st.none() | st.integers(1, 300),
    rng=st.integers(0, 2**64 - 1),
)
def test_any_player_board_and_limit(name, pairs, decoys, max_moves, rng):
    assert agree(pairs, 5, player=name, decoys=decoys, max_moves=max_moves, rng=rng)


@pytest.mark.parametrize("name", ["limited:500", "limited:99999", "forgetful:300", "forgetful:1e6"])
def test_a_long_memory_on_a_large_board(name):
    assert agree(2000, 2, player=name, decoys=97, rng=1)


@pytest.mark.parametrize("name", ["limited:3", "forgetful:9"])
def test_a_game_goes_on_after_each_buffer_of_words(name, monkeypatch):
    expected = memory.simulate(130, 3, player=name, decoys=1, rng=1)
    monkeypatch.setattr("fastcore._run.cancellation._MOST_ITERATIONS", 1)
    assert memory.simulate(130, 3, player=name, decoys=1, rng=1) == expected
