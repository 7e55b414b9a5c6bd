"""Playing many games."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias
from urllib.parse import quote

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.jit import Array
from fastcore.errors import LimitError
from fastcore.memory import _logs, _perfect, _referee
from fastcore.memory._boards import check_boards, number_faces
from fastcore.memory._players import Player, is_compiled, lineup
from fastcore.memory._result import MATCH, SIMULATION, Match, Simulation
from fastcore.memory._run import Run, count_games, log_games
from fastcore.montecarlo import Progress, Record, accumulate, run_chunks
from fastcore.montecarlo._progress import reporting

File: TypeAlias = str | os.PathLike[str]
_MAX_LOGGED = 10**7


def simulate(
    pairs: int,
    games: int,
    *,
    player: str | Player = "perfect",
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: Any = None,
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
        "perfect", "memoryless", "limited:4", "forgetful:6", "lstm" (trained on simulated
        players), "lstm:FILE", the matching object, or a `Player` of your own.
    shuffle : str
        A method of `fastcore.shuffles.permutations`.
    decoys : int
        Cards with no partner.
    max_moves : int, optional
        Cut a game off after this many, at most 10**9. By default 20 cards² + 100, at most 10**7.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.
    workers, executor, checkpoint, progress
        See `fastcore.montecarlo.accumulate`.
    log : str or Path, optional
        Play the games again, up to 10**7 of them, and add every flip to this file.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate(8, 10**6, rng=1)
    Simulation(1,000,000 games of 8 pairs, perfect player: 12.3925 ± 0.0007 moves, ...)
    """
    run = Run.check(pairs, decoys, shuffle, max_moves, player=[player])
    if log is None:
        return Simulation(
            _count(SIMULATION, run, games, rng, workers, executor, checkpoint, progress)
        )
    games = checks.integer("games, with a log,", games, limit=_MAX_LOGGED)
    with _logs.appending(checks.path("log", log)) as write:
        record = _count(SIMULATION, run, games, rng, workers, executor, checkpoint, False)
        chunk = run.chunk(logged=True)
        run_chunks(
            log_games,
            (run, record.seed),
            games,
            chunk=chunk,
            fold=write,
            workers=1,
            progress=progress,
        )
    return Simulation(record)


def simulate_match(
    pairs: int,
    games: int,
    *,
    players: Sequence[str | Player],
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: Any = None,
    checkpoint: File | None = None,
    progress: Progress = False,
) -> Match:
    """Play many games between players. A pair scores a point and another move; seat 0 starts.

    Parameters
    ----------
    players : sequence of str or Player
        From 2 to 16, as for `simulate`. With two and no decoys, either may be "optimal".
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
    run = Run.check(pairs, decoys, shuffle, max_moves, players=players)
    return Match(_count(MATCH, run, games, rng, workers, executor, checkpoint, progress))


def _count(
    kind: str,
    run: Run,
    games: int,
    rng: philox.Rng,
    workers: int | None,
    executor: Any,
    checkpoint: File | None,
    progress: Progress,
) -> Record:
    if workers is None and executor is None and not all(map(is_compiled, run.players)):
        workers = 1  # Threads would only queue for the interpreter.
    return accumulate(
        count_games,
        run,
        checks.integer("games", games, limit=checks.MAX_SAMPLES),
        chunk=run.chunk(),
        kind=kind,
        parameters=run.parameters(need_keys=checkpoint is not None),
        rng=rng,
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
    )


def sweep(
    pairs: Iterable[int],
    games: int,
    *,
    players: Iterable[str | Player] = ("perfect",),
    shuffle: str = "fisher-yates",
    decoys: int = 0,
    max_moves: int | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: Any = None,
    checkpoint: File | None = None,
    progress: Progress = False,
) -> list[Simulation]:
    """Run `simulate` for each board size and each player, all from one seed.

    Parameters
    ----------
    pairs : iterable of int
    players : iterable of str or Player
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
        Run.check(size, decoys, shuffle, max_moves, players=[p]) for size in sizes for p in seats
    ]
    games = checks.integer("games", games, limit=checks.MAX_SAMPLES)
    paths: list[Any] = [None] * len(runs)
    if checkpoint is not None:
        folder = checks.path("checkpoint", checkpoint)
        keys = [run.parameters(need_keys=True)["players"][0] for run in runs]
        paths = [
            folder / f"{run.pairs}-{quote(key, '')}.json"
            for run, key in zip(runs, keys, strict=True)
        ]
        for run, path in zip(runs, paths, strict=True):  # Refuse before anything is written.
            if path.exists():
                rng = (
                    Record.load(path)
                    .resume(path, SIMULATION, run.parameters(need_keys=True), rng, games)
                    .seed
                )
        folder.mkdir(exist_ok=True)
    seed = philox.seed_from(rng)
    results: list[Simulation] = []
    with reporting(progress, games * len(runs)) as report:
        for run, path in zip(runs, paths, strict=True):

            def advance(done: int, _: int) -> None:
                report(games * len(results) + done)

            results.append(
                Simulation(_count(SIMULATION, run, games, seed, workers, executor, path, advance))
            )
    return results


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
