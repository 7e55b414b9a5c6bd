import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import memory, shuffles
from tests.naive import memory as naive
from tests.naive import stream
from tests.processes import python
from tests.tiers import slow

# Both sides of each eight faces a byte, and of the switch from tiles to rows.
PAIRS = [1, 2, 8, 9, 16, 17, 26, 127, 128, 129, 500]


def by_hand(pairs, games, **options):
    moves = map(naive.perfect_moves, memory.deal(pairs, games, **options).tolist())
    return np.bincount(list(moves), minlength=2 * pairs).tolist()


@pytest.mark.parametrize("pairs", PAIRS)
@pytest.mark.parametrize(
    "shuffle", ["fisher-yates", slow("naive"), "sattolo", slow("random-sort"), slow("riffle:2")]
)
@pytest.mark.parametrize("workers", [1, 2])
def test_simulate_plays_the_boards_that_deal_returns(pairs, shuffle, workers, monkeypatch):
    monkeypatch.setattr("fastcore.memory._backends.choice._CARDS_DEALT_PER_CHUNK", 2**10)
    result = memory.simulate(pairs, 700, shuffle=shuffle, rng=pairs, workers=workers)
    assert result.histogram.tolist() == by_hand(pairs, 700, shuffle=shuffle, rng=pairs)


@pytest.mark.slow
def test_a_generic_processor_gives_the_same_results():
    code = f"""
from fastcore import josephus, memory
print([memory.simulate(p, 700, rng=p).histogram.tolist() for p in {PAIRS}])
print([josephus.survivor(999, range(900, 999)).tolist(), josephus.order(3000, 99).tolist()])
"""
    generic = python(code, NUMBA_CPU_NAME="generic")
    assert json.loads(generic.splitlines()[0]) == [by_hand(p, 700, rng=p) for p in PAIRS]
    assert generic == python(code)


@given(st.integers(1, 40), st.integers(1, 300), st.integers(0, 2**64 - 1))
def test_any_size_and_seed(pairs, games, seed):
    assert memory.simulate(pairs, games, rng=seed).histogram.tolist() == by_hand(
        pairs, games, rng=seed
    )


def test_the_largest_board():
    assert memory.simulate(100_000, 2, rng=1).histogram.tolist() == by_hand(100_000, 2, rng=1)


@pytest.mark.parametrize("pairs", [3, 127, 200])
def test_deal_renames_the_items_of_a_permutation(pairs):
    items = shuffles.permutations(2 * pairs + 2, 9, rng=4)
    faces = np.where(items < 2 * pairs, items // 2, items - pairs)
    assert (memory.deal(pairs, 5, decoys=2, first=4, dtype=np.uint8, rng=4) == faces[4:]).all()
    far = memory.deal(pairs, 3, first=2**32 - 2, rng=4)[2]
    assert far.tolist() == [v // 2 for v in stream.shuffle("fisher-yates", 2 * pairs, 4, 2**32)]


def test_a_long_run_fits_the_distribution_and_a_biased_shuffle_does_not():
    chances = memory.moves_distribution(8)
    fair, biased = (memory.simulate(8, 10**7, shuffle=s, rng=1) for s in ("fisher-yates", "naive"))
    assert abs(fair.mean - 558242 / 45045) < 4 * fair.standard_error
    assert shuffles.chi_square(fair.histogram, expected=chances).pvalue > 0.001
    assert shuffles.chi_square(biased.histogram, expected=chances).pvalue < 1e-10


def test_moments_and_repeating_a_run():
    result = memory.simulate(6, 5000)
    moves = memory.play(memory.deal(6, 5000, rng=result.seed))
    assert result == memory.simulate(6, 5000, rng=result.seed) != memory.simulate(6, 5000)
    assert (result.mean, result.std) == pytest.approx((moves.mean(), moves.std(ddof=1)))
    low, high = result.confidence_interval()
    assert high - low == pytest.approx(2 * 1.959964 * moves.std(ddof=1) / math.sqrt(5000))
    assert math.isnan(memory.simulate(6, 1).std)


def test_play_takes_any_integers_as_faces():
    assert memory.play([70, -3, 70, -3]) == 3
    assert memory.play(np.array([[2**64 - 1, 2**64 - 1, 5, 5]], np.uint64)).tolist() == [2]
    assert memory.play(np.empty((0, 4), int)).shape == (0,)


@pytest.mark.parametrize("pairs", PAIRS)
@pytest.mark.parametrize("games", [23, 24, 128, 129])
def test_play_on_both_sides_of_the_switch_to_tiles(pairs, games):
    boards = memory.deal(pairs, games, rng=1)
    assert memory.play(boards).tolist() == list(map(naive.perfect_moves, boards.tolist()))


@pytest.mark.parametrize("player", ["perfect", "limited:3"])
@pytest.mark.parametrize(
    "change",
    [
        lambda boards: boards + 1,
        lambda boards: 2 * boards + 1,
        lambda boards: 2 * boards + 2,
        lambda boards: boards - 1,
        lambda boards: boards << 8,
        slow(lambda boards: (boards - 4).astype(np.int8)),
        slow(lambda boards: boards.astype(">i4")),
        slow(lambda boards: boards.astype(np.uint64) + np.uint64(2**63)),
        np.asfortranarray,
    ],
)
def test_the_names_and_the_storage_of_faces_change_nothing(player, change):
    boards = memory.deal(9, 300, rng=1)
    expected = memory.play(boards, player=player, rng=1)
    assert (memory.play(change(boards), player=player, rng=1) == expected).all()


@pytest.mark.parametrize("player", ["perfect", "limited:3"])
@pytest.mark.parametrize("copies", [3, 4, 18])
def test_one_bad_board_among_many_is_named(player, copies):
    boards = memory.deal(9, 300, rng=1)
    boards[299] = np.arange(18) // 2
    boards[299, :copies] = 0
    with pytest.raises(ValueError, match=f"board 299 has face 0 on {copies} cards"):
        memory.play(boards, player=player)


@pytest.mark.parametrize("workers", [1, 2])
def test_play_goes_on_from_any_game(workers, monkeypatch):
    options = {"player": "forgetful:3", "rng": 1}
    whole = memory.play(memory.deal(5, 900, rng=1), **options)
    monkeypatch.setattr("fastcore.memory._backends.choice._MOVES_PER_CHUNK", 2**11)
    rest = memory.play(memory.deal(5, 800, first=100, rng=1), first=100, workers=workers, **options)
    assert rest.tolist() == whole[100:].tolist()


@pytest.mark.parametrize(
    "board",
    [[0, 0, 0, 0], [0, 1, 2, 3], [], [[[0, 0]]], [0.5, 0.5], "aa", [[0, 0], [1]]],
)
def test_play_refuses_what_is_no_board(board):
    with pytest.raises((TypeError, ValueError), match="boards"):
        memory.play(board)
