"""Boards: dealing them, and checking those that users bring."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from fastcore._core import checks, philox
from fastcore._core.arrays import IntArray
from fastcore._run import run_chunks
from fastcore.memory._game.codes import deal_codes
from fastcore.shuffles._dealing import Shuffles, check_method

MAX_PAIRS = 100_000
_CARDS_AT_ONCE = 2**21


def deal(
    pairs: int,
    games: int,
    *,
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    first: int = 0,
    dtype: DTypeLike = np.int64,
    rng: philox.Rng = None,
) -> IntArray:
    """Deal the boards that `simulate` plays for the same seed.

    Parameters
    ----------
    pairs : int
        From 1 to 100,000. The faces 0 to ``pairs - 1`` each lie twice on a board.
    games : int
        The number of boards.
    shuffle : str
        A method of `fastcore.shuffles.permutations`.
    decoys : int
        Cards with no partner, at most 100,000. Their faces follow those of the pairs.
    first : int
        The game of the run to start at.
    dtype : data-type
        Any integer type that holds the faces.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.

    Returns
    -------
    ndarray of shape (games, 2 * pairs + decoys)

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.deal(3, 2, rng=1)
    array([[0, 1, 1, 2, 0, 2],
           [2, 1, 0, 2, 0, 1]])
    """
    pairs = checks.integer("pairs", pairs, limit=MAX_PAIRS)
    games = checks.integer("games", games)
    decoys = checks.integer("decoys", decoys, 0, limit=MAX_PAIRS)
    first = checks.integer("first", first, 0, limit=checks.MAX_SAMPLES)
    dtype = checks.integer_dtype(dtype, pairs + decoys - 1)
    run = Shuffles(check_method("shuffle", shuffle), 2 * pairs + decoys, philox.seed_from(rng))
    size = games * run.n * dtype.itemsize
    checks.memory(f"games={checks.show(games)}", size, "deal them in parts, with first=")

    def fill(boards: IntArray, start: int, stop: int) -> None:
        boards[start:stop] = deal_codes(run, pairs, first + start, stop - start) >> 1

    boards = np.empty((games, run.n), dtype)
    run_chunks(fill, boards, games, chunk=run.chunk(_CARDS_AT_ONCE))
    return boards


def check_boards(boards: ArrayLike) -> IntArray:
    """Return a user's board, or boards, as an integer array of one or two dimensions."""
    if isinstance(boards, str):
        raise TypeError(f"boards must hold integer faces, not the text {checks.show(boards)}")
    if isinstance(boards, np.ndarray):
        faces = checks.plain_array("boards", boards)
    else:
        faces = checks.integers("boards", boards, None)
    if faces.dtype.kind not in "iu":
        faces = checks.integers("boards", faces, -checks.INT64_MAX, checks.INT64_MAX)
    if faces.ndim not in (1, 2) or faces.shape[-1] == 0:
        raise ValueError(f"boards must be a row of faces or a board a row, not shape {faces.shape}")
    checks.integer("the number of cards in boards", faces.shape[-1], limit=3 * MAX_PAIRS)
    return faces
