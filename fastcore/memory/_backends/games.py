"""What every back end takes and gives."""

from typing import NamedTuple, Self, TypeAlias

import numpy as np

from fastcore._core.arrays import BoolArray, Int32Array, Int64Array, IntArray
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.memory._game.boards import checked_codes, deal_codes
from fastcore.memory._game.card_sets import GROUP
from fastcore.shuffles._dealing import Shuffles

Counts: TypeAlias = dict[str, Int64Array]
"""What some games add to a `Record`."""
Flips: TypeAlias = list[Int32Array]
"""The two positions of each move of some games, a row a move, in pieces of any length."""


class Boards(NamedTuple):
    """The boards of some games of a run."""

    codes: IntArray
    """A board a row, as `_game/boards.py` describes."""
    pairs: Int32Array
    first_game: int

    def faces(self) -> IntArray:
        """Return the face at each position of each board."""
        return self.codes >> 1

    def encoded(self) -> "Boards":
        """Return the boards as most kernels take them."""
        return self

    def standardized(self) -> "Boards":
        """Return them with codes of one type for each kind of `CardSet`, to compile less."""
        kind = np.uint8 if self.codes.shape[1] <= GROUP else np.uint32
        return self._replace(codes=self.codes.astype(kind, copy=False))


class UsersBoards(NamedTuple):
    """Boards that a user brings. They are checked and encoded only if a back end asks for that."""

    given: IntArray
    first_row: int
    """That of the user's array, for errors."""
    first_game: int

    def faces(self) -> IntArray:
        return self.given

    def encoded(self) -> Boards:
        return Boards(*checked_codes(self.given, self.first_row), self.first_game)


AnyBoards: TypeAlias = Boards | UsersBoards


def deal_boards(shuffles: Shuffles, pairs: int, start: int, stop: int) -> Boards:
    """Deal some games of a run."""
    codes = deal_codes(shuffles, pairs, start, stop - start)
    return Boards(codes, np.full(stop - start, pairs, np.int32), start)


class Played(NamedTuple):
    """How each game went."""

    moves: Int32Array
    scores: Int32Array
    """[game, seat], in a match."""
    finished: BoolArray

    @classmethod
    def empty(cls, games: int, seats: int) -> Self:
        """Allocate for games that have not begun."""
        scores = np.zeros((games, seats), np.int32)
        return cls(np.zeros(games, np.int32), scores, np.zeros(games, bool))


class Histograms(NamedTuple):
    """The finished games of a run, counted. Games alone have only `moves`."""

    moves: Int64Array
    wins: Int64Array
    """By seat, and then the draws."""
    leads: Int64Array
    """By the first seat's lead, plus the number of pairs."""
    scores: Int64Array
    """[seat, score]."""

    @classmethod
    def empty(cls, most_moves: int, pairs: int, seats: int) -> Self:
        return cls(
            moves=np.zeros(most_moves + 1, np.int64),
            wins=np.zeros(seats + 1, np.int64),
            leads=np.zeros(2 * pairs + 1, np.int64),
            scores=np.zeros((seats, pairs + 1), np.int64),
        )

    def counts(self, pairs: int) -> Counts:
        """Name them as a `Record` does, with `moves` only as long as it needs to be."""
        longest = np.flatnonzero(self.moves).max(initial=2 * pairs - 1)
        counts = {"moves": self.moves[: longest + 1]}
        if len(self.scores) > 1:
            counts |= {"wins": self.wins[: len(self.scores)], "leads": self.leads}
            counts |= {f"scores {seat}": scores for seat, scores in enumerate(self.scores)}
        return counts


def count_played(played: Played, pairs: int) -> Counts:
    """Count the finished games."""
    seats = played.scores.shape[1]
    totals = Histograms.empty(max(int(played.moves.max()), 2 * pairs), pairs, seats)
    _add(played, totals)
    return totals.counts(pairs)


@kernel
def _add(played: Played, totals: Histograms) -> None:
    seats, pairs = len(totals.scores), len(totals.leads) // 2
    for game in range(len(played.moves)):
        if not played.finished[game]:
            continue
        totals.moves[uint64(played.moves[game])] += 1
        if seats > 1:
            scores = played.scores[game]
            winner, best, best_other = 0, scores[0], 0
            for seat in range(1, seats):
                if scores[seat] >= best:
                    winner = seat if scores[seat] > best else seats
                best, best_other = max(best, scores[seat]), max(best_other, scores[seat])
            totals.wins[uint64(winner)] += 1
            totals.leads[uint64(scores[0] - best_other + pairs)] += 1
            for seat in range(seats):
                totals.scores[seat, uint64(scores[seat])] += 1
