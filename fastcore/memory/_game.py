"""One game, flip by flip."""

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.jit import Array
from fastcore.memory._boards import check_boards, count_pairs, deal
from fastcore.memory._view import Flip, Outcome, State, View, draw

MAX_SEATS = 16


class Game:
    """A game of Memory, which ends with its last pair.

    A pair scores a point and another move. After a mismatch the next seat moves, once
    `hide_unmatched` has turned the two cards back.

    Parameters
    ----------
    pairs : int
    decoys : int
        Cards with no partner.
    seats : int
        The number of players, up to 16.
    rng : int or numpy.random.Generator, optional
        The board is the first that `deal` gives for this seed.

    Attributes
    ----------
    flips : int
        The cards turned so far.
    seed : int or None

    Examples
    --------
    >>> from fastcore import memory
    >>> game = memory.Game.from_board([0, 1, 0, 1])
    >>> [str(game.flip(position).outcome) for position in (0, 2, 1)]
    ['first', 'match', 'first']
    >>> print(game)
     ·   B
     ·  [3]
    """

    def __init__(
        self, pairs: int = 8, *, decoys: int = 0, seats: int = 1, rng: philox.Rng = None
    ) -> None:
        self.seed: int | None = philox.seed_from(rng)
        self._lay(deal(pairs, 1, decoys=decoys, rng=self.seed)[0], int(pairs), seats)

    @classmethod
    def from_board(cls, faces: ArrayLike, *, seats: int = 1) -> "Game":
        """Start a game on a board whose faces, from 0, each lie on one card or two.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.Game.from_board([5, 9, 5]).view.pairs_left
        1
        """
        board = checks.integers("faces", check_boards(faces), 0, checks.INT64_MAX)
        if board.ndim != 1:
            raise ValueError(f"faces must be one board, not shape {board.shape}")
        game = cls.__new__(cls)
        game.seed = None
        game._lay(board.copy(), count_pairs(board), seats)
        return game

    def _lay(self, board: Array, pairs: int, seats: int) -> None:
        self._board, self._pairs_left = board, pairs
        self._states, self._shown = np.zeros(len(board), np.int64), np.full(len(board), -1)
        self._scores = [0] * checks.integer("seats", seats, limit=MAX_SEATS)
        self._turned: list[int] = []
        self._seat = self.flips = 0

    @property
    def moves(self) -> int:
        """The moves completed, of two flips each."""
        return self.flips // 2

    @property
    def is_over(self) -> bool:
        """Whether the last pair is taken."""
        return self._pairs_left == 0

    @property
    def view(self) -> View:
        """What a player may know."""
        states, faces = self._states.copy(), self._shown.copy()
        states.flags.writeable = faces.flags.writeable = False
        first = self._turned[0] if len(self._turned) == 1 else None
        return View(states, faces, first, self._seat, tuple(self._scores), self._pairs_left)

    def flip(self, position: int) -> Flip:
        """Turn a hidden card. An illegal flip raises `ValueError` and changes nothing.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.Game.from_board([3, 3]).flip(1).face
        3
        """
        position = checks.integer("position", position, 0, len(self._board) - 1)
        if self.is_over:
            raise ValueError("the game is over")
        if len(self._turned) == 2:
            raise ValueError("two unmatched cards are face up; call hide_unmatched() first")
        if state := self._states[position]:
            raise ValueError(f"position {position} is already {State(state).name.lower()}")
        face, outcome = int(self._board[position]), Outcome.FIRST
        self._states[position], self._shown[position] = State.REVEALED, face
        self._turned.append(position)
        self.flips += 1
        if len(self._turned) == 2:
            outcome = (
                self._take_pair() if self._board[self._turned[0]] == face else Outcome.MISMATCH
            )
        return Flip(position, face, self._seat, outcome)

    def _take_pair(self) -> Outcome:
        self._states[self._turned] = State.REMOVED
        self._turned.clear()
        self._scores[self._seat] += 1
        self._pairs_left -= 1
        return Outcome.MATCH if self._pairs_left else Outcome.FINISHED

    def hide_unmatched(self) -> None:
        """After a mismatch, turn the two cards back and pass the move on. Otherwise do nothing.

        Examples
        --------
        >>> from fastcore import memory
        >>> game = memory.Game.from_board([0, 1, 0, 1], seats=2)
        >>> _ = game.flip(0), game.flip(1), game.hide_unmatched()
        >>> game.view.seat, game.view.hidden
        (1, array([0, 1, 2, 3]))
        """
        if len(self._turned) == 2:
            self._states[self._turned], self._shown[self._turned] = State.HIDDEN, -1
            self._turned.clear()
            self._seat = (self._seat + 1) % len(self._scores)

    def __str__(self) -> str:
        return draw(self.view)

    def __repr__(self) -> str:
        left = f"{self._pairs_left:,} pairs left after {self.moves:,} moves"
        return f"Game({len(self._board):,} cards, {left})"
