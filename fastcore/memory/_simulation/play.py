"""Playing boards that the user brings."""

from collections.abc import Sequence
from typing import TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.arrays import Int64Array
from fastcore._core.text import argument
from fastcore._run import run_chunks
from fastcore.errors import LimitError
from fastcore.memory._backends import choice
from fastcore.memory._backends.games import UsersBoards
from fastcore.memory._game.boards import check_boards
from fastcore.memory._game.view import Player
from fastcore.memory._players.config import GameConfig, where_to_play


class _Options(TypedDict, total=False):
    """The keywords of `play`, for type checkers."""

    player: str | Player
    max_moves: int | None
    first: int
    rng: philox.Rng
    workers: int | None


@overload
def play(boards: Sequence[int], **options: Unpack[_Options]) -> int: ...
@overload
def play(boards: Sequence[Sequence[int]], **options: Unpack[_Options]) -> Int64Array: ...
@overload
def play(boards: ArrayLike, **options: Unpack[_Options]) -> int | Int64Array: ...
def play(
    boards: ArrayLike,
    *,
    player: str | Player = "perfect",
    max_moves: int | None = None,
    first: int = 0,
    rng: philox.Rng = None,
    workers: int | None = None,
) -> int | Int64Array:
    """Play given boards alone, as games of a run.

    Parameters
    ----------
    boards : array_like of int
        A board a row, or one board. A face, any integer, lies on two cards, or on one decoy.
    first : int
        The game of the run that the first board is, as in `deal`.
    player, max_moves, rng, workers
        As for `simulate`. A game that is cut off raises `LimitError`.

    Returns
    -------
    ndarray or int
        The moves that each board takes.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.play([[0, 0, 1, 1], [0, 1, 0, 1]])
    array([2, 3])
    """
    faces = check_boards(boards)
    rows = np.atleast_2d(faces)
    games, cards = rows.shape
    # Each board may have decoys of its own: this is the most pairs that any can have.
    config = GameConfig.check("player", [player], cards // 2, cards % 2, max_moves)
    first = checks.integer("first", first, 0, limit=checks.MAX_SAMPLES)
    job, seed = choice.Job(config), philox.seed_from(rng)

    def play_some(moves: Int64Array, start: int, stop: int) -> None:
        played = choice.play(job, UsersBoards(rows[start:stop], start, first + start), seed)
        if not played.finished.all():
            raise LimitError(
                f"board {start + np.argmin(played.finished)} was not finished in "
                f"{config.max_moves:,} moves; raise {argument('max_moves')}"
            )
        moves[start:stop] = played.moves

    moves, chunk = np.empty(games, np.int64), choice.backend_for(job).chunk(job)
    run_chunks(play_some, moves, games, chunk=chunk, **where_to_play(config.players, workers))
    return moves if faces.ndim == 2 else int(moves[0])
