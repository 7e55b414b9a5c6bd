"""Games in lanes are those of the naive twins and of the scalar simulator, game for game."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.codegen import get_host_cpu_features

from fastcore import memory
from fastcore.memory._backends import choice, perfect_alone, scalar
from fastcore.memory._backends.lanes import playing
from fastcore.memory._backends.lanes.rows import LANES
from fastcore.memory._backends.policy_alone import playing as alone
from fastcore.memory._players.policy import Policy
from tests.memory.test_players import by_twins
from tests.naive import stream
from tests.processes import python

NAMES = ["memoryless", "limited:1", "limited:2", "limited:3", "limited:4", "limited:999"]
NAMES += ["forgetful:0.01", "forgetful:2.5", "forgetful:1000000"]
ANY_NAME = st.integers(0, 30).map("limited:{}".format) | st.integers(1, 99).map(
    "forgetful:{}".format
)
SWITCHES = [
    (8, 0, 23, False),
    (8, 0, 24, True),
    (LANES, 0, 70, True),  # On either side of scanning every row for a card.
    (LANES, 1, 70, True),
    (127, 0, 70, True),
    (128, 0, 70, False),
    (1, 126, 70, True),
    (1, 127, 70, False),
]


@pytest.fixture
def lanes_used(monkeypatch):
    calls, play = [], choice.play_in_lanes
    monkeypatch.setattr(choice, "play_in_lanes", lambda *given: calls.append(1) or play(*given))
    return calls


def one_at_a_time(play, *arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "_MIN_LANE_GAMES", float("inf"))
        return play(*arguments, **options)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("pairs", "decoys"), [(1, 0), (1, 3), (6, 0), (7, 2)])
def test_each_game_is_as_long_as_its_twins(name, pairs, decoys, lanes_used):
    expected = [len(flips) // 2 for flips, _ in by_twins([name], pairs, 70, decoys, 7)]
    boards = memory.deal(pairs, 70, decoys=decoys, rng=7)
    assert memory.play(boards, player=name, rng=7).tolist() == expected
    assert lanes_used


@pytest.mark.parametrize("name", ["limited:40", "limited:999", "forgetful:30", "forgetful:1000000"])
@pytest.mark.parametrize(("pairs", "decoys", "games", "in_lanes"), SWITCHES)
def test_both_sides_of_each_switch(name, pairs, decoys, games, in_lanes, lanes_used, monkeypatch):
    monkeypatch.setattr(choice, "_MOST_FORGETFUL_CARDS", 256)
    options = {"player": name, "decoys": decoys, "rng": 2**64 - 1}
    ours = memory.simulate(pairs, games, **options)
    assert bool(lanes_used) == in_lanes
    assert ours == one_at_a_time(memory.simulate, pairs, games, **options)


@given(
    name=ANY_NAME,
    pairs=st.integers(1, 24),
    decoys=st.integers(0, 9),
    max_moves=st.none() | st.integers(1, 80),
    rng=st.integers(0, 2**64 - 1),
)
def test_any_player_board_and_limit(name, pairs, decoys, max_moves, rng):
    options = {"player": name, "decoys": decoys, "max_moves": max_moves, "rng": rng}
    ours = memory.simulate(pairs, 200, **options)
    assert ours == one_at_a_time(memory.simulate, pairs, 200, **options)


MATCHES = [[name, other] for name in NAMES for other in (name, "perfect")]
MATCHES += [["optimal", "limited:2"], ["forgetful:4", "optimal"], ["forgetful:1", "forgetful:9"]]
MATCHES += [["perfect", "limited:5", "forgetful:3"], ["forgetful:2", "memoryless"] * 2]


@pytest.mark.parametrize("players", MATCHES, ids=",".join)
def test_each_match_is_that_of_the_twins(players, lanes_used):
    decoys = 0 if "optimal" in players else 1
    flips, scores = zip(*by_twins(players, 6, 70, decoys, 3), strict=True)
    counts = memory.simulate_match(6, 70, players=players, decoys=decoys, rng=3).record.counts
    moves = [len(turned) // 2 for turned in flips]
    assert counts["moves"].tolist() == np.bincount(moves, minlength=12).tolist()
    for seat, column in enumerate(np.transpose(scores)):
        assert counts[f"scores {seat}"].tolist() == np.bincount(column, minlength=7).tolist()
    assert lanes_used


@pytest.mark.parametrize(
    "players",
    [["limited:40", "forgetful:1000000"], ["forgetful:30", "perfect", "limited:999", "memoryless"]],
)
@pytest.mark.parametrize(("pairs", "decoys", "games", "in_lanes"), SWITCHES)
def test_matches_on_both_sides_of_each_switch(players, pairs, decoys, games, in_lanes, lanes_used):
    options = {"players": players, "decoys": decoys, "rng": 2**64 - 1}
    ours = memory.simulate_match(pairs, games, **options)
    assert bool(lanes_used) == in_lanes
    assert ours == one_at_a_time(memory.simulate_match, pairs, games, **options)


@given(
    players=st.lists(ANY_NAME | st.just("perfect"), min_size=2, max_size=5)
    | st.tuples(ANY_NAME | st.just("optimal"), st.just("optimal")).flatmap(st.permutations),
    pairs=st.integers(1, 24),
    decoys=st.integers(0, 9),
    max_moves=st.none() | st.integers(1, 80),
    rng=st.integers(0, 2**64 - 1),
)
def test_any_match_board_and_limit(players, pairs, decoys, max_moves, rng):
    """Random sort has no tiles, so players who forget nothing come to the lanes too."""
    options = {"players": players, "shuffle": "random-sort", "max_moves": max_moves, "rng": rng}
    options["decoys"] = 0 if "optimal" in players else decoys
    ours = memory.simulate_match(pairs, 150, **options)
    assert ours == one_at_a_time(memory.simulate_match, pairs, 150, **options)


@pytest.mark.parametrize("name", ["limited:4", "forgetful:6"])
def test_a_game_is_cut_off_at_any_move(name):
    """A lane looks at the limit only between blocks, by when it may have gone past it."""
    whole = memory.simulate(8, 999, player=name, rng=1).histogram
    for limit in range(10, 20):
        cut = memory.simulate(8, 999, player=name, max_moves=limit, rng=1)
        assert cut.histogram[: limit + 1].tolist() == whole[: limit + 1].tolist()
        assert cut.unfinished == whole[limit + 1 :].sum() > 0


def test_a_match_is_cut_off_at_any_move():
    options = {"players": ["limited:4", "forgetful:6"], "rng": 1}
    whole = memory.simulate_match(8, 999, **options).histogram
    for limit in range(10, 18):
        cut = memory.simulate_match(8, 999, max_moves=limit, **options)
        assert cut.histogram[: limit + 1].tolist() == whole[: limit + 1].tolist()
        assert cut.unfinished == whole[limit + 1 :].sum() > 0


@pytest.mark.parametrize("name", ["forgetful:4", "perfect"])
def test_boards_with_different_numbers_of_pairs(name):
    boards = np.concatenate([memory.deal(5 - i, 40, decoys=2 * i, rng=i) for i in range(5)])
    options = {"player": name, "rng": 1}
    assert (memory.play(boards, **options) == one_at_a_time(memory.play, boards, **options)).all()


@pytest.mark.parametrize(
    ("players", "pairs"), [(["optimal", "forgetful:30"], 127), (NAMES[:7] * 2 + NAMES[7:], 40)]
)
def test_the_largest_duel_and_the_most_seats(players, pairs, lanes_used):
    ours = memory.simulate_match(pairs, 70, players=players, rng=1)
    assert lanes_used
    assert ours == one_at_a_time(memory.simulate_match, pairs, 70, players=players, rng=1)


@pytest.mark.parametrize("shift", [27, 28, 50, 1000])
def test_the_names_of_faces_keep_no_board_from_the_lanes(shift, lanes_used):
    boards, options = memory.deal(100, 30, rng=1), {"player": "limited:40", "rng": 1}
    ours = memory.play(boards + shift, **options)
    assert lanes_used
    assert (ours == one_at_a_time(memory.play, boards, **options)).all()


@pytest.mark.parametrize(
    "policy",
    [
        Policy(2, in_order=True),
        Policy(2, loss=1),
        Policy(8, loss=1, in_order=True),
        Policy(8, loss=1, new_cards=np.ones((5, 5), np.int8)),
    ],
)
def test_policies_that_no_kernel_knows_are_refused(policy, monkeypatch):
    monkeypatch.setattr(memory.Limited, "policy", lambda *_: policy)
    with pytest.raises(NotImplementedError, match="no kernel"):
        memory.simulate(4, 99, player="limited:2")


def test_no_size_setting_or_mix_of_policies_has_a_kernel_of_its_own():
    kernels = [playing._play, alone._play, scalar._play, perfect_alone._count_by_tiles]
    memory.sweep([2, 128], 24, players=["perfect", "limited:1", "forgetful:1", "lstm"], rng=1)
    memory.simulate_match(2, 1, players=["limited:1"] * 2, rng=1)
    before = [len(kernel.signatures) for kernel in kernels]
    players = ["perfect", "memoryless", "limited:9", "forgetful:30", "lstm"]
    memory.sweep([*range(3, 32), 130], 24, players=players, max_moves=99, rng=2**63)
    for seats in itertools.combinations_with_replacement([*players[:4], "limited:2"], 3):
        memory.simulate_match(4, 1, players=seats, rng=1)
    assert [len(kernel.signatures) for kernel in kernels] == before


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
    for player in "memoryless", "forgetful:1":
        assert memory.play([board] * 64, player=player, rng=seed)[game] == 1
        assert memory.play(board, player=player, first=game, rng=seed) == 1


def test_a_rejected_word_of_a_later_seat_is_drawn_again():
    """This seed was found by search: the first pick of the second seat is rejected in one game."""
    seed, game, cards = 1238829, 38, 253
    assert stream.below(cards, seed, game, 257, 0)[1] == 1
    options = {"players": ["limited:99"] * 2, "decoys": 1, "rng": seed}
    ours = memory.simulate_match(126, 64, **options)
    assert ours == one_at_a_time(memory.simulate_match, 126, 64, **options)


@pytest.mark.parametrize(
    ("cpu", "features", "lanes"), [("generic", "", 16), ("haswell", "+avx2", 32)]
)
@pytest.mark.slow
def test_narrower_registers_give_the_same_results(cpu, features, lanes):
    if features and features not in get_host_cpu_features():
        pytest.skip("this processor cannot run that code")
    code = """
from fastcore import memory
from fastcore.memory._backends.lanes.rows import LANES
runs = memory.sweep([9, 40], 200, players=["perfect", "limited:5", "forgetful:9"], decoys=1, rng=1)
runs.append(memory.simulate_match(9, 200, players=["optimal", "perfect"], rng=1))
runs.append(memory.simulate_match(9, 200, players=["optimal", "forgetful:3"], rng=1))
runs.append(memory.simulate_match(40, 200, players=["limited:9", "forgetful:9"] * 2, rng=1))
runs += memory.sweep([8, 129], 200, players=["perfect", "limited:7", "forgetful:6"], rng=1)
choose = lambda mind, view, rng: rng.choice(view.hidden)
guesser = memory.Strategy(choose, lambda mind, view, position, face: None, key="guesser")
runs += memory.sweep([8, 40], 20, players=[guesser], rng=1)
runs.append(memory.simulate(8, 200, player="lstm", rng=1))
moves = memory.play(memory.deal(9, 200, rng=1))
print(LANES, moves.tolist(), [run.histogram.tolist() for run in runs])
"""
    ours, narrow = python(code), python(code, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES=features)
    assert narrow == f"{lanes} {ours.partition(' ')[2]}"
