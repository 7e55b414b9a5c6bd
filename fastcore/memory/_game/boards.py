"""Boards: dealing them, and checking those that users bring."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from fastcore._core import checks, philox
from fastcore._core.arrays import Int32Array, Int64Array, IntArray, UInt32Array
from fastcore._core.jit import kernel
from fastcore.shuffles._dealing import Shuffles, check_method

MAX_PAIRS = 100_000
_CARDS_AT_ONCE = 2**24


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
    boards = np.empty((games, run.n), dtype)
    fill_boards(run, pairs, first, boards)
    return boards


def fill_boards(run: Shuffles, pairs: int, first: int, boards: IntArray) -> None:
    """Write the boards of the games from `first` on. Any items beyond the pairs' are decoys."""
    decoys = run.n - 2 * pairs
    step = run.chunk(_CARDS_AT_ONCE)
    for start in range(0, len(boards), step):
        part = boards[start : start + step]
        items = run.array(first + start, len(part), np.min_scalar_type(run.n - 1), None)
        part[:] = np.where(items >= 2 * pairs, items - pairs, items >> 1) if decoys else items >> 1


def check_boards(boards: ArrayLike) -> IntArray:
    """Return a user's board, or boards, as an integer array of one or two dimensions."""
    if isinstance(boards, str):
        raise TypeError(f"boards must hold integer faces, not the text {checks.show(boards)}")
    faces = boards if isinstance(boards, np.ndarray) else checks.integers("boards", boards, None)
    if faces.dtype.kind not in "iu":
        faces = checks.integers("boards", faces, -checks.INT64_MAX, checks.INT64_MAX)
    if faces.ndim not in (1, 2) or faces.shape[-1] == 0:
        raise ValueError(f"boards must be a row of faces or a board a row, not shape {faces.shape}")
    checks.integer("the number of cards in boards", faces.shape[-1], limit=3 * MAX_PAIRS)
    return faces


def number_faces(boards: IntArray, first: int) -> tuple[UInt32Array, Int64Array]:
    """Rename each board's faces from 0, and count its pairs. Errors count boards from `first`."""
    cards = boards.shape[1]
    if boards.min() >= 0 and boards.max() < cards:
        faces = np.ascontiguousarray(boards, np.uint32)
    else:
        places = np.argsort(boards, axis=1)
        ordered = np.take_along_axis(boards, places, axis=1)
        faces = np.zeros(boards.shape, np.uint32)
        ranks = np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1)
        np.put_along_axis(faces, places[:, 1:], ranks, axis=1)
    pairs = np.zeros(len(faces), np.int64)
    _count_pairs(faces, np.zeros(cards, np.int32), pairs)
    if not pairs.all():
        game = int(np.argmin(pairs))
        names, counts = np.unique(boards[game], return_counts=True)
        cause = (
            f"face {names[counts.argmax()]} on {counts.max()} cards"
            if counts.max() > 2
            else "no pair"
        )
        raise ValueError(
            f"boards must hold a pair and no face thrice, but board {first + game} has {cause}"
        )
    return faces, pairs


@kernel
def _count_pairs(boards: UInt32Array, copies: Int32Array, pairs: Int64Array) -> None:
    """Leave 0 for a board with a face on three cards or more."""
    for game, board in enumerate(boards):
        most = 0
        for face in board:
            copies[face] += 1
            pairs[game] += copies[face] == 2
            most = max(most, copies[face])
        pairs[game] *= most <= 2
        copies[:] = 0
