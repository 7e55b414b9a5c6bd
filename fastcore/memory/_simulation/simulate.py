"""Playing many games: alone, in matches, compared, at many sizes, and on the user's own boards."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict, Unpack, overload
from urllib.parse import quote

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.arrays import Int64Array
from fastcore._core.fingerprint import fingerprints
from fastcore._core.text import argument
from fastcore._run import ExecutorLike, Progress, reporting, run_chunks
from fastcore.errors import LimitError
from fastcore.memory._backends import choice
from fastcore.memory._backends.games import UsersBoards
from fastcore.memory._game.boards import check_boards
from fastcore.memory._game.view import Player
from fastcore.memory._players.config import (
    PLAYER_PARAMETERS,
    GameConfig,
    users_players,
    where_to_play,
)
from fastcore.memory._simulation.result import Comparison, Match, Simulation
from fastcore.memory._simulation.run import Execution, File, Pairing, Run
from fastcore.montecarlo import Record


def simulate(
    pairs: int,
    games: int,
    *,
    player: str | Player = "perfect",
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    precision: float | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: File | None = None,
    progress: Progress = False,
    log: File | None = None,
) -> Simulation:
    """Shuffle and play many games alone, in constant memory.

    The boards are those that `deal` returns for the same seed, so the result is the same for any
    number of workers and on any processor.

    Parameters
    ----------
    pairs : int
        From 1 to 100,000.
    games : int
        From 1 to 10**15.
    player : str or Player
        "perfect", "memoryless", "limited:4", "forgetful:6", "powerlaw:6", "lstm" (trained on
        simulated players), "lstm:FILE", the matching object, a `Fading`, or your own `Player`.
    shuffle : str
        A method of `fastcore.shuffles.permutations`.
    decoys : int
        Cards with no partner.
    max_moves : int, optional
        Cut a game off after this many, at most 10**9. By default 20 cards² + 100, at most 10**7.
    precision : float, optional
        Stop once the standard error of the mean is at most this; `games` is then a cap. It is
        tested at 1,024 games and then at eight even steps to each doubling, so the result equals
        the plain run of ``.games`` games. ``.reached_precision`` is False if the cap came first,
        or a game was cut off, which ends the run at the next test.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.
    workers, executor, checkpoint, progress
        See `fastcore.montecarlo.accumulate`.
    log : str or Path, optional
        Add every flip of every game to this file, for up to 10**7 games. Not with a checkpoint.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate(8, 10**6, rng=1)
    Simulation(1,000,000 games of 8 pairs, perfect player: 12.3925 ± 0.0007 moves, ...)
    """
    run = Run.check("player", [player], pairs, decoys, shuffle, max_moves, progress)
    execution = Execution(workers, executor, checkpoint, progress)
    if log is None:
        return Simulation(execution.play(run, games, precision, rng), precision)
    record = execution.play_and_log(run, games, precision, rng, checks.path("log", log))
    return Simulation(record, precision)


def simulate_match(
    pairs: int,
    games: int,
    *,
    players: Sequence[str | Player],
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    precision: float | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: File | None = None,
    progress: Progress = False,
) -> Match:
    """Play many games between players. A pair scores a point and another move; seat 0 starts.

    Parameters
    ----------
    players : sequence of str or Player
        From 2 to 16, as for `simulate`. With two and no decoys, either may be "optimal".
    precision : float, optional
        As for `simulate`, for the standard error of the lead.
    pairs, games, shuffle, decoys, max_moves, rng, workers, executor, checkpoint, progress
        As for `simulate`.

    Examples
    --------
    >>> from fastcore import memory
    >>> round(memory.simulate_match(4, 10**5, players=["optimal"] * 2, rng=1).lead, 1)
    -0.1
    """
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) < 2:
        raise ValueError(f"players must be a list of two or more, not {checks.show(players)}")
    run = Run.check("players", players, pairs, decoys, shuffle, max_moves, progress)
    execution = Execution(workers, executor, checkpoint, progress)
    return Match(execution.play(run, games, precision, rng), precision)


def compare(
    pairs: int,
    games: int,
    *,
    players: Sequence[str | Player],
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    precision: float | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: File | None = None,
    progress: Progress = False,
) -> Comparison:
    """Have two players each play the same boards alone, and measure the difference in moves.

    Each plays exactly the games that `simulate` gives it for the same seed.

    Parameters
    ----------
    players : sequence of str or Player
        Two, as for `simulate`.
    precision : float, optional
        As for `simulate`, for the standard error of the difference.
    pairs, games, shuffle, decoys, max_moves, rng, workers, executor, checkpoint, progress
        As for `simulate`.

    Examples
    --------
    >>> from fastcore import memory
    >>> round(memory.compare(8, 10**5, players=["limited:4", "perfect"], rng=1).difference, 1)
    2.0
    """
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) != 2:
        raise ValueError(f"players must be a list of two, not {checks.show(players)}")
    first, second = (
        Run.check("players", [one], pairs, decoys, shuffle, max_moves, progress) for one in players
    )
    execution = Execution(workers, executor, checkpoint, progress)
    return Comparison(execution.play(Pairing(first, second), games, precision, rng), precision)


def sweep(
    pairs: Iterable[int],
    games: int,
    *,
    players: Iterable[str | Player] = ("perfect",),
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    precision: float | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: File | None = None,
    progress: Progress = False,
) -> list[Simulation]:
    """Run `simulate` for each board size and each player, all from one seed.

    Parameters
    ----------
    pairs : iterable of int
    players : iterable of str or Player
    precision : float, optional
        As for `simulate`. Each run stops on its own.
    checkpoint : str or Path, optional
        A folder, which gets a checkpoint for each run.
    games, shuffle, decoys, max_moves, rng, workers, executor, progress
        As for `simulate`.

    Returns
    -------
    list of Simulation
        For the first size each player in turn, then for the next size, and so on.

    Examples
    --------
    >>> from fastcore import memory
    >>> runs = memory.sweep([2, 3], 10**4, players=["perfect", "memoryless"], rng=1)
    >>> [round(run.mean) for run in runs]
    [3, 4, 4, 9]
    """
    sizes, seats = checks.listed("pairs", pairs, 10**5), checks.listed("players", players, 10**3)
    runs = [
        Run.check("players", [seat], size, decoys, shuffle, max_moves, progress)
        for size in sizes
        for seat in seats
    ]
    games = checks.integer("games", games, limit=checks.MAX_SAMPLES)
    paths: Sequence[Path | None] = [None] * len(runs)
    if checkpoint is not None:
        paths, rng = _checkpoints(checks.path("checkpoint", checkpoint), runs, games, rng)
    seed = philox.seed_from(rng)
    results: list[Simulation] = []
    with reporting(progress, games * len(runs)) as report:

        def advance(done: int, total: int) -> None:
            """Count each run as `games`, even if it will stop sooner."""
            report(games * len(results) + games * done // total)

        for run, path in zip(runs, paths, strict=True):
            execution = Execution(workers, executor, path, advance)
            results.append(Simulation(execution.play(run, games, precision, seed), precision))
    return results


def _checkpoints(
    folder: Path, runs: list[Run], games: int, rng: philox.Rng
) -> tuple[list[Path], philox.Rng]:
    """Name each run's file, and find the seed of any that exist.

    Another sweep's files are refused here, before anything is written.
    """
    if folder.is_file():
        raise ValueError(f"checkpoint must be a folder for a sweep, and {folder} is a file")
    paths, owners = [], dict[str, object]()
    for run in runs:
        parameters, code = run.parameters(), fingerprints(users_players(run.players))
        (key,) = parameters["players"]
        name = quote(key, "")
        if values := parameters.get(PLAYER_PARAMETERS):
            name += "@" + hashlib.sha256(repr(values).encode()).hexdigest()[:16]
        if owners.setdefault(name, code) != code:
            raise ValueError(f"checkpoint needs a key for each player, but two have {key!r}")
        paths.append(path := folder / f"{parameters['pairs']}-{name}.json")
        if path.exists():
            rng = Record.load(path).resume(path, run.kind, parameters, rng, games, code).seed
    folder.mkdir(exist_ok=True)
    return paths, rng


class _PlayOptions(TypedDict, total=False):
    """The keywords of `play`, for type checkers."""

    player: str | Player
    max_moves: int | None
    first: int
    rng: philox.Rng
    workers: int | None


@overload
def play(boards: Sequence[int], **options: Unpack[_PlayOptions]) -> int: ...
@overload
def play(boards: Sequence[Sequence[int]], **options: Unpack[_PlayOptions]) -> Int64Array: ...
@overload
def play(boards: ArrayLike, **options: Unpack[_PlayOptions]) -> int | Int64Array: ...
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
