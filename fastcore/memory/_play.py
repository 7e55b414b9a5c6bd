"""Playing boards that the user brings."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import philox
from fastcore._core.jit import Array
from fastcore._run import run_chunks
from fastcore.errors import LimitError
from fastcore.memory import _perfect, _referee
from fastcore.memory._boards import check_boards, number_faces
from fastcore.memory._lineup import is_compiled, lineup
from fastcore.memory._players import Player
from fastcore.memory._run import Run


def play(
    boards: ArrayLike,
    *,
    player: str | Player = "perfect",
    max_moves: int | None = None,
    rng: philox.Rng = None,
) -> Any:
    """Play given boards alone, as games 0, 1, ... of a run.

    Parameters
    ----------
    boards : array_like of int
        A board a row, or one board. A face, any integer, lies on two cards, or on one decoy.
    player, max_moves, rng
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
    cards, moves = rows.shape[1], np.empty(len(rows), np.int64)
    run = Run(
        cards // 2,
        cards % 2,
        "fisher-yates",
        lineup("player", [player], 1, 0),
        _referee.move_cap(max_moves, cards),
    )
    params = run, philox.seed_from(rng), rows, moves
    workers = None if is_compiled(run.players[0]) else 1
    run_chunks(_play, params, len(rows), chunk=min(run.chunk(), 2**21 // cards), workers=workers)
    return moves if faces.ndim == 2 else int(moves[0])


def _play(params: tuple[Run, int, Array, Array], start: int, stop: int) -> None:
    run, seed, boards, moves = params
    faces, pairs = number_faces(boards[start:stop], start)
    if run.is_plain and (pairs == run.pairs).all():
        _perfect.play_rows(faces, np.zeros(boards.shape[1], np.uint8), moves[start:stop])
        finished = moves[start:stop] <= run.max_moves
    else:
        played = _referee.play_games(run.players, faces, pairs, start, seed, run.max_moves)
        moves[start:stop], finished = played.moves, played.finished
    if not finished.all():
        board = start + np.argmin(finished)
        raise LimitError(
            f"board {board} was not finished in {run.max_moves:,} moves; raise max_moves"
        )
