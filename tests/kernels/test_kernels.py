"""Each kernel, from Python and from a user's compiled function."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from numba.core.errors import TypingError

from fastcore import josephus, kernels, memory, montecarlo
from fastcore._core.words import Stream, new_words
from fastcore.errors import LimitError
from tests.naive import josephus as naive_josephus
from tests.naive import stream as naive
from tests.processes import ROOT, start

LAST = 2**63 - 1
SEEDS = st.integers(0, 2**64 - 1).map(np.uint64)
SAMPLES = st.integers(0, LAST)

COMPILED = SimpleNamespace(
    stream=njit(nogil=True)(lambda seed, sample: kernels.stream(seed, sample)),
    below=njit(nogil=True)(lambda rng, n: rng.below(n)),
    uniform=njit(nogil=True)(lambda rng: rng.uniform()),
    choice=njit(nogil=True)(lambda rng, population: rng.choice(population)),
    shuffle=njit(nogil=True)(lambda rng, row: kernels.shuffle(rng, row)),
    deal=njit(nogil=True)(lambda seed, game, board: kernels.deal(seed, game, board)),
    survivor=njit(nogil=True)(lambda n, k: kernels.survivor(n, k)),
)
PYTHON = SimpleNamespace(
    **vars(kernels), below=Stream.below, uniform=Stream.uniform, choice=Stream.choice
)
both_ways = pytest.mark.parametrize("call", [PYTHON, COMPILED], ids=["python", "compiled"])


def dealt(call, seed, game, cards, dtype=np.int64):
    board = np.empty(cards, dtype)
    call.deal(seed, game, board)
    return board.tolist()


def naive_board(seed, game, cards):
    return [item // 2 for item in naive.shuffle("fisher-yates", cards, int(seed), game)]


@both_ways
@given(SEEDS, SAMPLES, st.lists(st.integers(1, 2**32), max_size=20), st.integers(0, 70))
def test_draws_follow_their_definition(call, seed, sample, bounds, n):
    rng, expected, row = call.stream(seed, sample), naive.Draws(int(seed), sample), np.arange(n)
    for bound in bounds:
        assert call.below(rng, bound) == expected.below(bound)
        assert call.uniform(rng) == expected.uniform()
    call.shuffle(rng, row)
    assert row.tolist() == expected.shuffled(range(n))
    assert call.uniform(rng) == expected.uniform()


@both_ways
def test_rejected_words_are_drawn_again(call):
    rng, expected, bounds = call.stream(1, 2), naive.Draws(1, 2), [2**31 + 1, 2**32, 1] * 30
    assert [call.below(rng, bound) for bound in bounds] == list(map(expected.below, bounds))
    assert expected.rejected


@both_ways
def test_a_choice_is_the_entry_at_a_random_index(call):
    rng, expected = call.stream(1, 2), naive.Draws(1, 2)
    for population in [np.arange(9) / 2, (4, 5, 6), np.arange(20)[::3]] * 5:
        assert call.choice(rng, population) == population[expected.below(len(population))]
    with pytest.raises(ValueError, match="not empty"):
        call.choice(rng, np.arange(0))


def test_a_compiled_choice_takes_a_list_and_no_rows():
    from_list = njit(lambda rng: rng.choice([7 * i for i in range(9)]))
    assert from_list(kernels.stream(1, 2)) == 7 * naive.Draws(1, 2).below(9)
    with pytest.raises(TypingError, match="flat array or list of numbers"):
        COMPILED.choice(kernels.stream(1, 2), np.eye(2))


def test_draws_in_python_are_plain_numbers():
    rng = kernels.stream(1, 0)
    assert (type(rng.below(6)), type(rng.uniform())) == (int, float)


def test_a_stream_over_borrowed_words_draws_from_their_purpose():
    words, row = new_words(5, 256), np.arange(40)
    words.start(7)
    COMPILED.shuffle(Stream(words), row)
    assert row.tolist() == naive.Draws(5, 7, purpose=256).shuffled(range(40))


def test_streams_outlive_the_function_that_made_them():
    make = COMPILED.stream

    @njit
    def interleave(count):
        streams = [make(3, sample) for sample in range(count)]
        return [rng.below(1000) for _ in range(40) for rng in streams]

    expected = [naive.Draws(3, sample) for sample in range(5)]
    assert interleave(5) == [draws.below(1000) for _ in range(40) for draws in expected]


def test_a_pickled_stream_goes_on_where_it_was():
    rng = kernels.stream(1, 0)
    rng.uniform()
    assert pickle.loads(pickle.dumps(rng)).uniform() == rng.uniform()


@both_ways
def test_a_strided_row_of_floats_is_shuffled(call):
    table = np.arange(20.0).reshape(10, 2)
    call.shuffle(call.stream(1, 0), table[:, 0])
    assert table[:, 0].tolist() == naive.Draws(1, 0).shuffled(range(0, 20, 2))
    assert table[:, 1].tolist() == list(range(1, 20, 2))


@both_ways
@given(SEEDS, SAMPLES, st.integers(1, 70))
def test_boards_follow_their_definition(call, seed, game, pairs):
    assert dealt(call, seed, game, 2 * pairs) == naive_board(seed, game, 2 * pairs)


@both_ways
def test_boards_are_those_of_memory(call):
    """Words serve several picks below 4,096 cards, and one each from there on."""
    for pairs in [*range(1, 140), *range(2045, 2055), 100_000]:
        expected = memory.deal(pairs, 2, first=pairs, rng=9).tolist()
        assert [dealt(call, 9, pairs + game, 2 * pairs) for game in range(2)] == expected


@both_ways
def test_seeds_of_any_integer_type_agree(call):
    for seed in 0, LAST, np.int64(LAST), np.uint64(LAST), np.uint64(2**64 - 1):
        assert dealt(call, seed, 3, 16) == naive_board(seed, 3, 16)
        assert call.uniform(call.stream(seed, 3)) == naive.Draws(int(seed), 3).uniform()


def test_the_last_seed_may_be_a_python_integer():
    literal = njit(lambda board: kernels.deal(0xFFFFFFFFFFFFFFFF, 0, board))
    literal(board := np.empty(16, np.int64))
    assert board.tolist() == dealt(PYTHON, 2**64 - 1, 0, 16) == naive_board(2**64 - 1, 0, 16)


@both_ways
def test_a_dtype_serves_as_far_as_it_holds_the_faces(call):
    assert dealt(call, 1, 0, 256, np.int8) == naive_board(1, 0, 256)
    with pytest.raises(ValueError, match="dtype too small"):
        dealt(call, 1, 0, 258, np.int8)


@both_ways
@given(st.integers(1, 300), st.integers(1, 400) | st.integers(1, LAST))
def test_survivors_follow_the_recurrence(call, n, k):
    assert call.survivor(n, k) == naive_josephus.by_recurrence(n, k)


@both_ways
@pytest.mark.parametrize("k", [1, 2, 3, 1000])
def test_survivors_to_the_end_of_int64(call, k):
    for n in 10**11, 10**11 + 1, 2**62, LAST - 1, LAST:
        expected = n if k == 1 else naive_josephus.by_counting(n, k, n)
        assert call.survivor(n, k) == josephus.survivor(n, k) == expected


@both_ways
@pytest.mark.parametrize(("n", "k"), [(LAST, LAST), (10**11 + 1, LAST), (LAST, 5 * 10**9)])
def test_endless_walks_are_refused(call, n, k):
    for survivor in call.survivor, josephus.survivor:
        with pytest.raises(LimitError, match="max_steps"):
            survivor(n, k)


@both_ways
def test_bad_values_are_refused_and_change_nothing(call):
    board, rng, past = np.full(4, 7), kernels.stream(1, 0), np.uint64(2**63)
    for name, function, *arguments in [
        ("seed", call.stream, -1, 0),
        ("sample", call.stream, 1, -1),
        ("sample", call.stream, 1, past),
        ("seed", call.deal, -1, 0, board),
        ("game", call.deal, 1, -1, board),
        ("game", call.deal, 1, past, board),
        ("board", call.deal, 1, 0, board[:3]),
        ("board", call.deal, 1, 0, board[:0]),
        ("n", call.survivor, 0, 3),
        ("n", call.survivor, past, 3),
        ("k", call.survivor, 5, 0),
        ("k", call.survivor, 5, past),
    ]:
        with pytest.raises(ValueError, match=f"^{name} must"):
            function(*arguments)
    for n in 0, -1, 2**32 + 1, 2.5, np.nan:
        with pytest.raises(ValueError, match="from 1 to 2"):
            call.below(rng, n)
    assert board.tolist() == [7] * 4
    assert rng.uniform() == naive.Draws(1, 0).uniform()


@both_ways
def test_rows_longer_than_a_word_can_index_are_refused(call):
    vast = np.lib.stride_tricks.as_strided(np.zeros(1), [2**32 + 2], [0])
    with pytest.raises(LimitError, match="row"):
        call.shuffle(kernels.stream(1, 0), vast)
    with pytest.raises(LimitError, match="board"):
        call.deal(1, 0, vast.view(np.int64))


@both_ways
def test_bad_types_are_refused(call):
    errors = TypingError if call is COMPILED else (TypeError, ValueError)
    rng, read_only = kernels.stream(1, 0), np.frombuffer(bytes(32), np.int64)
    for row in read_only, np.zeros((2, 2), np.int64), np.zeros(4, [("a", int)]), (0, 1):
        with pytest.raises(errors, match="board must be a writable 1-D array of integers"):
            call.deal(1, 0, row)
        with pytest.raises(errors, match="row must be a writable 1-D array of numbers"):
            call.shuffle(rng, row)
    for name, function, *arguments in [
        ("board", call.deal, 1, 0, np.zeros(4)),
        ("board", call.deal, 1, 0, np.zeros(4, bool)),
        ("game", call.deal, 1, 0.5, np.arange(4)),
        ("seed", call.stream, True, 0),
        ("rng", call.shuffle, 1, np.arange(4)),
        ("k", call.survivor, 5, 2.5),
    ]:
        with pytest.raises(errors, match=f"{name} must"):
            function(*arguments)


SCRIPT = """
import numpy as np
from numba import njit, prange
from fastcore import kernels

@njit(parallel=True, cache=True)
def run(seed, games):
    out = np.empty((games, 10), np.int64)
    for game in prange(games):
        rng, board = kernels.stream(seed, game), np.empty(8, np.int64)
        kernels.deal(seed, game, board)
        kernels.shuffle(rng, board)
        for place in range(8):
            out[game, place] = board[place]
        out[game, 8] = kernels.survivor(1 + rng.below(50), 3)
        out[game, 9] = rng.below(1000)
    return out

print(run(np.uint64(2**64 - 1), 500).tolist(), len(run.stats.cache_hits))
"""


@pytest.mark.slow
def test_a_parallel_loop_gives_the_same_when_compiled_and_when_cached():
    expected = []
    for game in range(500):
        draws = naive.Draws(2**64 - 1, game)
        board = draws.shuffled(naive_board(2**64 - 1, game, 8))
        seat = naive_josephus.by_recurrence(1 + draws.below(50), 3)
        expected.append([*board, seat, draws.below(1000)])
    Path("users.py").write_text(SCRIPT)
    for hits in 0, 1:
        with start("-W", "error", "users.py", NUMBA_NUM_THREADS="2") as process:
            out, err = process.communicate()
        assert out == f"{expected} {hits}\n", err


def test_accumulate_loses_no_error_from_a_kernel():
    @njit(nogil=True)
    def tally(seed, start, stop):
        return [kernels.stream(seed, sample).below(900 - sample) for sample in range(start, stop)]

    def task(_, seed, start, stop):
        return {"sum": [sum(tally(seed, start, stop))]}

    with pytest.raises(ValueError, match="needs a whole n"):
        montecarlo.accumulate(task, None, 999, chunk=9, kind="k", parameters={}, rng=1, workers=2)
    assert "Do not use `prange`" in (ROOT / "docs/kernels.md").read_text()


def test_a_stream_ends_rather_than_repeat():
    rng = kernels.stream(1, 0)
    rng.words.states[0].drawn = 2**34 - 1
    rng.below(6)
    for draw in rng.uniform, lambda: rng.below(6), lambda: kernels.shuffle(rng, np.arange(2)):
        with pytest.raises(LimitError, match="would repeat"):
            draw()
