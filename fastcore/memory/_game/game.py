"""One game, flip by flip."""

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.arrays import IntArray
from fastcore.memory._game.boards import check_boards, checked_codes, deal
from fastcore.memory._game.rules import Rules
from fastcore.memory._game.view import Flip, View, draw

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
        self._lay(deal(pairs, 1, decoys=decoys, rng=self.seed)[0], seats)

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
        checked_codes(board[None], 0)
        game = cls.__new__(cls)
        game.seed = None
        game._lay(board.copy(), seats)
        return game

    def _lay(self, board: IntArray, seats: int) -> None:
        self._board = board
        self._rules = Rules(board.tolist(), checks.integer("seats", seats, limit=MAX_SEATS))
        self.flips = 0

    @property
    def moves(self) -> int:
        """The moves completed, of two flips each."""
        return self.flips // 2

    @property
    def is_over(self) -> bool:
        """Whether the last pair is taken."""
        return self._rules.pairs_left == 0

    @property
    def view(self) -> View:
        """What a player may know."""
        rules = self._rules
        states = np.frombuffer(rules.states, np.uint8).astype(np.int64)
        faces = np.where(states, self._board, -1)
        states.flags.writeable = faces.flags.writeable = False
        first = rules.face_up[0] if len(rules.face_up) == 1 else None
        return View(states, faces, first, rules.seat, tuple(rules.scores), rules.pairs_left)

    def flip(self, position: int) -> Flip:
        """Turn a hidden card. An illegal flip raises `ValueError` and changes nothing.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.Game.from_board([3, 3]).flip(1).face
        3
        """
        position = checks.integer("position", position, 0, len(self._board) - 1)
        if objection := self._rules.objection(position):
            raise ValueError(objection)
        self.flips += 1
        outcome = self._rules.turn(position)
        return Flip(position, self._rules.board[position], self._rules.seat, outcome)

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
        self._rules.hide_unmatched()

    def __str__(self) -> str:
        return draw(self.view)

    def __repr__(self) -> str:
        left = f"{self._rules.pairs_left:,} pairs left after {self.moves:,} moves"
        return f"Game({len(self._board):,} cards, {left})"
