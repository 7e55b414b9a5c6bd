"""Every move of many games, as arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, Int32Array, Int64Array, IntArray, UInt32Array
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.text import counted, listed
from fastcore._run import run_chunks
from fastcore.memory._game.boards import find_partners

_MOVES_PER_CHUNK = 2**20


class Games(NamedTuple):
    """Legal games, end to end. Each of the three kinds of array has its own length."""

    cards: Int64Array
    """For each game, as are the next three."""
    lengths: Int64Array
    seats: Int64Array
    finished: BoolArray
    faces: IntArray
    """For each card of each game, as is the next."""
    partners: UInt32Array
    """The position of its partner, or its own."""
    flips: Int32Array
    """For each move, as is the next: its two positions."""
    forced: BoolArray


class _Moves(NamedTuple):
    game: Int64Array
    move: Int64Array
    seat: Int64Array
    first: Int64Array
    second: Int64Array
    matched: BoolArray
    lag: Int64Array


class Transcripts:
    """Every move of some games, from `transcripts` or `read_games`. Its length is their number.

    Only those functions make one.

    Examples
    --------
    >>> from fastcore import memory
    >>> games = memory.transcripts(3, 2, rng=1)
    >>> games
    Transcripts(2 games, 10 moves: perfect)
    >>> games.board(0), games.lengths
    (array([0, 1, 1, 2, 0, 2]), array([5, 5]))
    """

    def __init__(
        self, games: Games, players: Sequence[tuple[str, ...]], seed: int | None = None
    ) -> None:
        self._games, self._players = games, tuple(players)
        self._first_card = np.concatenate([[0], np.cumsum(games.cards)])
        self._first_move = np.concatenate([[0], np.cumsum(games.lengths)])
        self.seed = seed
        """That of simulated games. It is None for logs."""

    def __len__(self) -> int:
        return len(self._players)

    @property
    def players(self) -> tuple[tuple[str, ...], ...]:
        """For each game, the name of each seat."""
        return self._players

    @property
    def lengths(self) -> Int64Array:
        """The moves in each game."""
        return self._games.lengths.copy()

    @property
    def finished(self) -> BoolArray:
        """Whether each game came to its end. A log shows that only by its last pair."""
        return self._games.finished.copy()

    @property
    def forced(self) -> BoolArray:
        """For each row of `moves`, whether a card was turned for a person who ran out of time."""
        return self._games.forced.copy()

    def board(self, game: int) -> Int64Array:
        """Return the face at each position in one game.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.transcripts(3, 2, rng=1).board(1)
        array([2, 1, 0, 2, 0, 1])
        """
        game = checks.integer("game", game, 0, len(self) - 1)
        start, stop = self._first_card[game : game + 2]
        return self._games.faces[start:stop].astype(np.int64)

    def moves(self) -> dict[str, NDArray[Any]]:
        """Return a table with a row for each move, which ``pandas.DataFrame`` takes.

        Returns
        -------
        dict of ndarray
            ``game``, ``move`` and ``seat`` count from 0. ``first`` and ``second`` are the
            positions turned, and ``matched`` says whether they were a pair. ``lag`` is the number
            of moves since the first card's partner was last seen, or -1.

        Examples
        --------
        >>> from fastcore import memory
        >>> moves = memory.transcripts(3, 1, rng=1).moves()
        >>> moves["first"], moves["second"], moves["lag"]
        (array([0, 2, 3, 4, 5]), array([1, 1, 4, 0, 3]), array([-1,  1, -1,  3,  2]))
        """
        games, rows = self._games, len(self._games.flips)
        checks.memory(f"a table of {rows:,} moves", 8 * len(_Moves._fields) * rows)
        moves = _Moves._make(
            np.empty(rows, bool if name == "matched" else np.int64) for name in _Moves._fields
        )

        def fill(_: None, start: int, stop: int) -> None:
            last_seen = np.empty(games.cards[start:stop].max(), np.int64)
            _fill(games, self._first_card, self._first_move, start, stop, last_seen, moves)

        run_chunks(fill, None, len(self), chunk=1 + _MOVES_PER_CHUNK * len(self) // (rows + 1))
        return moves._asdict()

    def __repr__(self) -> str:
        names = dict.fromkeys(name for seats in dict.fromkeys(self._players) for name in seats)
        sizes = f"{counted(len(self), 'game')}, {counted(len(self._games.flips), 'move')}"
        return f"Transcripts({sizes}: {listed(names)})"


def arrays_of(transcripts: Transcripts) -> Games:
    """Return the arrays behind transcripts, which nothing may change."""
    return transcripts._games


@kernel
def _fill(
    games: Games,
    first_card: Int64Array,
    first_move: Int64Array,
    start: int,
    stop: int,
    last_seen: Int64Array,
    moves: _Moves,
) -> None:
    for game in range(start, stop):
        partners, seat = games.partners[first_card[game] : first_card[game + 1]], 0
        last_seen[: len(partners)] = -1
        for move in range(games.lengths[game]):
            row = uint64(first_move[game] + move)
            first, second = uint64(games.flips[row, 0]), uint64(games.flips[row, 1])
            partner = uint64(partners[first])
            has_lag = (partner != first) & (last_seen[partner] >= 0)
            moves.game[row], moves.move[row], moves.seat[row] = game, move, seat
            moves.first[row], moves.second[row] = first, second
            moves.matched[row] = partner == second
            moves.lag[row] = move - last_seen[partner] if has_lag else -1
            last_seen[first] = last_seen[second] = move
            seat += int64(partner != second)
            seat = 0 if seat == games.seats[game] else seat


def partners_on(codes: IntArray, pairs: int) -> UInt32Array:
    """Return `Games.partners` for dealt boards."""
    partners = np.empty(codes.shape, np.uint32)
    _find_all_partners(codes, pairs, np.empty(2 * codes.shape[1], np.uint32), partners)
    return partners.ravel()


@kernel
def _find_all_partners(
    codes: IntArray, pairs: int, scratch: UInt32Array, partners: UInt32Array
) -> None:
    for game in range(len(codes)):
        find_partners(codes[game], pairs, scratch, partners[game])
