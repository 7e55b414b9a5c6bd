"""Simulating many board sizes and players in one go."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from fastcore._core import checks, philox
from fastcore._run import Progress, reporting
from fastcore.memory._players import Player
from fastcore.memory._result import SIMULATION, Simulation
from fastcore.memory._run import Run
from fastcore.memory._simulate import File, count_run
from fastcore.montecarlo import Record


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
        if folder.is_file():
            raise ValueError(f"checkpoint must be a folder for a sweep, and {folder} is a file")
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
                Simulation(
                    count_run(SIMULATION, run, games, seed, workers, executor, path, advance)
                )
            )
    return results
