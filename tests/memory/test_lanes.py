"""Games in lanes are those of the naive twins and of the referee, game for game."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.codegen import get_host_cpu_features

from fastcore import memory
from fastcore.memory._simulation import referee
from tests.memory.test_players import by_twins
from tests.naive import stream
from tests.processes import python

NAMES = ["memoryless", "limited:1", "limited:2", "limited:3", "limited:4", "limited:999"]
NAMES += ["forgetful:0.01", "forgetful:2.5", "forgetful:1000000"]


@pytest.fixture
def lanes_used(monkeypatch):
    calls, play = [], referee.play_in_lanes
    monkeypatch.setattr(referee, "play_in_lanes", lambda *given: calls.append(play(*given)))
    return calls


def one_at_a_time(play, *arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(referee, "_MIN_LANE_GAMES", float("inf"))
        return play(*arguments, **options)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("pairs", "decoys"), [(1, 0), (1, 3), (6, 0), (7, 2)])
def test_each_game_is_as_long_as_its_twins(name, pairs, decoys, lanes_used):
    expected = [len(flips) // 2 for flips, _ in by_twins([name], pairs, 70, decoys, 7)]
    boards = memory.deal(pairs, 70, decoys=decoys, rng=7)
    assert memory.play(boards, player=name, rng=7).tolist() == expected
    assert lanes_used


@pytest.mark.parametrize("name", ["limited:40", "limited:999", "forgetful:30", "forgetful:1000000"])
@pytest.mark.parametrize(
    ("pairs", "decoys", "games", "in_lanes"),
    [
        (8, 0, 23, False),
        (8, 0, 24, True),
        (127, 0, 70, True),
        (128, 0, 70, False),
        (1, 126, 70, True),
        (1, 127, 70, False),
    ],
)
def test_both_sides_of_each_switch(name, pairs, decoys, games, in_lanes, lanes_used):
    options = {"player": name, "decoys": decoys, "rng": 2**64 - 1}
    ours = memory.simulate(pairs, games, **options)
    assert bool(lanes_used) == in_lanes
    assert ours == one_at_a_time(memory.simulate, pairs, games, **options)


@given(
    name=st.integers(0, 30).map("limited:{}".format)
    | st.integers(1, 99).map("forgetful:{}".format),
    pairs=st.integers(1, 24),
    decoys=st.integers(0, 9),
    max_moves=st.none() | st.integers(1, 80),
    rng=st.integers(0, 2**64 - 1),
)
def test_any_player_board_and_limit(name, pairs, decoys, max_moves, rng):
    options = {"player": name, "decoys": decoys, "max_moves": max_moves, "rng": rng}
    ours = memory.simulate(pairs, 200, **options)
    assert ours == one_at_a_time(memory.simulate, pairs, 200, **options)


@pytest.mark.parametrize("name", ["limited:4", "forgetful:6"])
def test_a_game_is_cut_off_at_any_move(name):
    """A lane looks at the limit only between blocks, by when it may have gone past it."""
    whole = memory.simulate(8, 999, player=name, rng=1).histogram
    for limit in range(10, 20):
        cut = memory.simulate(8, 999, player=name, max_moves=limit, rng=1)
        assert cut.histogram[: limit + 1].tolist() == whole[: limit + 1].tolist()
        assert cut.unfinished == whole[limit + 1 :].sum() > 0


def test_boards_with_different_numbers_of_pairs():
    boards = np.concatenate([memory.deal(5 - i, 40, decoys=2 * i, rng=i) for i in range(5)])
    options = {"player": "forgetful:4", "rng": 1}
    assert (memory.play(boards, **options) == one_at_a_time(memory.play, boards, **options)).all()


def test_a_rejected_word_is_drawn_again():
    """This seed was found by search: the very first pick of one game is rejected."""
    seed, game, cards = 706679, 28, 127
    pick, rejections = stream.below(cards, seed, game, 256, 0)
    assert rejections == 1
    # With a pair at the first two picks, the game takes one move only if the first is right.
    second = stream.below(cards, seed, game, 256, 1)[0]
    assert stream.word(seed, game, 256, 0) * cards >> 32 not in (pick, second)
    decoys = itertools.count(1)
    board = [0 if position in (pick, second) else next(decoys) for position in range(cards)]
    assert memory.play([board] * 64, player="memoryless", rng=seed)[game] == 1


@pytest.mark.parametrize(
    ("cpu", "features", "lanes"), [("generic", "", 16), ("haswell", "+avx2", 32)]
)
def test_narrower_registers_give_the_same_results(cpu, features, lanes):
    if features and features not in get_host_cpu_features():
        pytest.skip("this processor cannot run that code")
    code = """
from numba.core.codegen import get_host_cpu_features

from fastcore import memory
from fastcore.memory._game.lanes import LANES
runs = memory.sweep([9, 40], 200, players=["perfect", "limited:5", "forgetful:9"], decoys=1, rng=1)
runs.append(memory.simulate_match(9, 200, players=["optimal", "perfect"], rng=1))
print(LANES, [run.histogram.tolist() for run in runs])
"""
    ours, narrow = python(code), python(code, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES=features)
    assert narrow == f"{lanes} {ours.partition(' ')[2]}"
