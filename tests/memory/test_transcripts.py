import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import memory
from fastcore.errors import FormatError, LimitError
from tests.memory.test_lstm import GAME, SAMPLES
from tests.memory.test_players import Guesser
from tests.naive import memory as naive

COLUMNS = ["game", "move", "seat", "first", "second", "matched", "lag"]


def rows_of(games):
    moves = games.moves()
    assert list(moves) == COLUMNS
    return list(zip(*(column.tolist() for column in moves.values()), strict=True))


def naive_rows(path):
    for number, line in enumerate(Path(path).read_text().splitlines()):
        entry, last_seen = json.loads(line), {}
        board, flips = entry["board"], entry["flips"]
        game = memory.Game.from_board(board, seats=len(entry["players"]))
        for move, (first, second) in enumerate(zip(flips[::2], flips[1::2], strict=False)):
            lags = [
                move - t for p, t in last_seen.items() if p != first and board[p] == board[first]
            ]
            seat, matched = game.view.seat, board[first] == board[second]
            yield number, move, seat, first, second, matched, min(lags, default=-1)
            last_seen[first] = last_seen[second] = move
            game.flip(first), game.flip(second), game.hide_unmatched()


@settings(max_examples=20)
@given(
    st.sampled_from(["perfect", "limited:2", "powerlaw:2", Guesser()]),
    st.integers(1, 6),
    st.integers(0, 2),
    st.sampled_from([None, 5]),
    st.integers(0, 99),
)
def test_they_are_the_games_that_simulate_logs(player, pairs, decoys, max_moves, seed):
    Path("log").unlink(missing_ok=True)
    options = {"decoys": decoys, "max_moves": max_moves, "shuffle": "riffle:2", "rng": seed}
    result = memory.simulate(pairs, 30, player=player, log="log", **options)
    games, read = memory.transcripts(pairs, 30, players=player, **options), memory.read_games("log")
    assert rows_of(games) == rows_of(read) == list(naive_rows("log"))
    assert (games.players, games.finished.tolist()) == (read.players, read.finished.tolist())
    assert (len(games), (~games.finished).sum(), games.seed) == (30, result.unfinished, seed)
    assert games.board(29).tolist() == read.board(29).tolist()


@pytest.mark.parametrize("players", [["optimal"] * 2, ["limited:2", "perfect", "forgetful:3"]])
def test_they_are_the_games_of_a_match(players):
    result = memory.simulate_match(7, 30_000, players=players, rng=1)
    games = memory.transcripts(7, 30_000, players=players, rng=1)
    moves = games.moves()
    assert games.finished.all()
    assert np.bincount(games.lengths, minlength=14).tolist() == result.histogram.tolist()
    assert (np.bincount(moves["seat"], moves["matched"]) / 30_000).tolist() == [*result.mean_scores]
    alone = memory.transcripts(7, 30_000, players=players, rng=1, workers=1).moves()
    assert all((moves[name] == alone[name]).all() for name in COLUMNS)


def test_logs_may_mix_boards_and_seats_and_stop_anywhere():
    entries = [
        GAME | {"flips": [0, 1, 4, 3, 2, 4, 2, 0, 5, 4], "forced": [9]},
        GAME | {"flips": []},
        GAME | {"board": [7, 2**62, 7], "players": ["a"], "flips": [1, 0, 2, 0]},
        GAME | {"flips": [0, 1, 2]},
    ]
    Path("log").write_text("\n".join(map(json.dumps, entries)))
    games = memory.read_games(["log", SAMPLES / "games-v1.jsonl"])
    assert rows_of(games)[:8] == list(naive_rows("log"))
    assert games.lengths[:4].tolist() == [5, 0, 2, 1]
    assert games.finished[:5].tolist() == [False, False, True, False, True]
    assert np.flatnonzero(games.forced[:8]).tolist() == [4]
    assert games.board(2).tolist() == [7, 2**62, 7]


def lucky_moves(pairs, games):
    moves = memory.transcripts(pairs, games, rng=1).moves()
    return np.bincount(moves["game"], moves["matched"] & (moves["lag"] < 0))


def test_lucky_moves_tend_to_ln_2_as_velleman_and_warrington_found():
    many, few = lucky_moves(100, 20_000), lucky_moves(2, 20_000)
    assert abs(many.mean() - math.log(2)) < 3.5 * many.std() / math.sqrt(20_000)
    exact = np.mean([2 * (board[0] == board[1]) for board in naive.all_boards(2)])
    assert abs(few.mean() - exact) < 3.5 * few.std() / math.sqrt(20_000)


@pytest.mark.parametrize("games", [1, 3])
def test_load_points_to_read_games(games):
    memory.simulate(4, games, log="log")
    with pytest.raises(FormatError, match="a game log.*memory.read_games"):
        memory.load("log")


def test_too_many_games_are_refused_at_the_first_chunk(monkeypatch):
    monkeypatch.setattr("fastcore._core.checks.free_memory", lambda: 2**30)
    with pytest.raises(LimitError, match="games=1,000,000,000"):
        memory.transcripts(8, 10**9)
