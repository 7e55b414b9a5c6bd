"""Playing many games alone."""

from concurrent.futures import Executor

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.jit import Array
from fastcore.memory import _perfect
from fastcore.memory._boards import MAX_PAIRS, check_boards, number_faces
from fastcore.memory._result import Simulation
from fastcore.montecarlo import Progress, run_chunks
from fastcore.shuffles._dealer import (
    has_tiles,
    new_tile,
    row_dealer,
    tile_dealer,
)
from fastcore.shuffles._methods import check_method
from fastcore.shuffles._permutations import Shuffles

_PLAYERS = ("perfect",)
_CARDS_A_CHUNK = 2**24


def simulate(
    pairs: int,
    games: int,
    *,
    player: str = "perfect",
    shuffle: str = "fisher-yates",
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
) -> Simulation:
    """Shuffle and play many games, in constant memory.

    The boards are those that `deal` returns for the same seed, so the result is the same for any
    number of workers and on any processor.

    Parameters
    ----------
    pairs : int
        From 1 to 100,000.
    games : int
        From 1 to 10**15.
    player : {"perfect"}
        Who plays.
    shuffle : str
        A method of `fastcore.shuffles.permutations`.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.
    workers, executor, progress
        See `fastcore.montecarlo.run_chunks`.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate(8, 10**6, rng=1)
    Simulation(1,000,000 games of 8 pairs, perfect player: 12.3925 ± 0.0007 moves, ...)
    """
    pairs = checks.integer("pairs", pairs, limit=MAX_PAIRS)
    games = checks.integer("games", games, limit=checks.MAX_SAMPLES)
    player = checks.choice("player", player, _PLAYERS)
    run = Shuffles(check_method("shuffle", shuffle), 2 * pairs, philox.seed_from(rng))
    histogram = np.zeros(2 * pairs, np.int64)
    run_chunks(
        _simulate,
        run,
        games,
        chunk=run.chunk(_CARDS_A_CHUNK),
        fold=histogram.__iadd__,
        workers=workers,
        executor=executor,
        progress=progress,
    )
    return Simulation(histogram, 0, pairs, player, shuffle, run.seed)


def _simulate(run: Shuffles, start: int, stop: int) -> Array:
    histograms = np.zeros((4, run.n), np.int64)
    if has_tiles(run.method, run.n):
        tile, known = new_tile(run.n), new_tile(run.n)
        _perfect.simulate_tiles(tile_dealer(*run), start, stop, tile, known, histograms)
    else:
        board, seen = np.empty(run.n, np.uint32), np.zeros(run.n, np.uint8)
        _perfect.simulate_rows(row_dealer(*run), start, stop, board, seen, histograms[0])
    return np.asarray(histograms.sum(axis=0))


def play(boards: ArrayLike, *, player: str = "perfect", rng: philox.Rng = None) -> Array | int:
    """Play given boards.

    Parameters
    ----------
    boards : array_like of int
        A board a row, or one board. Each face, any integer, lies twice on its board.
    player : {"perfect"}
        Who plays.
    rng : int or numpy.random.Generator, optional
        The seed of the player's choices. The perfect player makes none.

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
    checks.choice("player", player, _PLAYERS)
    philox.seed_from(rng)
    rows = np.atleast_2d(faces)
    moves = np.empty(len(rows), np.int64)
    run_chunks(_play, (rows, moves), len(rows), chunk=2**21 // rows.shape[1])
    return moves if faces.ndim == 2 else int(moves[0])


def _play(params: tuple[Array, Array], start: int, stop: int) -> None:
    boards, moves = params
    faces = number_faces(boards[start:stop], start)
    _perfect.play_rows(faces, np.zeros(boards.shape[1], np.uint8), moves[start:stop])
