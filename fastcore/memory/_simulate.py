"""Playing many games."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from fastcore._core import checks, philox
from fastcore._run import Progress, run_chunks
from fastcore.memory import _logs
from fastcore.memory._lineup import is_compiled
from fastcore.memory._players import Player
from fastcore.memory._result import MATCH, SIMULATION, Match, Simulation
from fastcore.memory._run import Run, count_games, log_games
from fastcore.montecarlo import Record, accumulate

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
        Play the games again, up to 10**7 of them, and add every flip to this file. Not with
        a checkpoint.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate(8, 10**6, rng=1)
    Simulation(1,000,000 games of 8 pairs, perfect player: 12.3925 ± 0.0007 moves, ...)
    """
    run = Run.check(pairs, decoys, shuffle, max_moves, player=[player])
    if log is None:
        return Simulation(
            count_run(SIMULATION, run, games, rng, workers, executor, checkpoint, progress)
        )
    if checkpoint is not None:
        raise ValueError("log and checkpoint do not combine: resuming would log games twice")
    games = checks.integer("games, with a log,", games, limit=_MAX_LOGGED)
    with _logs.appending(checks.path("log", log)) as write:
        record = count_run(SIMULATION, run, games, rng, workers, executor, checkpoint, False)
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
    return Match(count_run(MATCH, run, games, rng, workers, executor, checkpoint, progress))


def count_run(
    kind: str,
    run: Run,
    games: int,
    rng: philox.Rng,
    workers: int | None,
    executor: Any,
    checkpoint: File | None,
    progress: Progress,
) -> Record:
    """Play a checked run."""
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
