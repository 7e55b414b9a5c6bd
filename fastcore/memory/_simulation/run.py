"""A run of games: what is played, what any chunk adds to the counts, and where it is played."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import Int32Array
from fastcore._core.fingerprint import fingerprints
from fastcore._run import ExecutorLike, Progress, reporting_compilation, run_chunks
from fastcore.memory._backends.choice import Job, backend_for, play
from fastcore.memory._backends.games import Boards, Counts, Flips, Played, count_played, deal_boards
from fastcore.memory._game import logs
from fastcore.memory._game.boards import MAX_PAIRS
from fastcore.memory._game.view import Player
from fastcore.memory._players.config import (
    GameConfig,
    described,
    label_of,
    users_players,
    where_to_play,
)
from fastcore.memory._simulation.result import COMPARISON, MATCH, SIMULATION, tested_error
from fastcore.montecarlo import Record, accumulate
from fastcore.shuffles._dealing import Method, Shuffles, check_method

File: TypeAlias = str | os.PathLike[str]

_MAX_LOGGED = 10**7
_LOGGING_COST = 40


class Run(NamedTuple):
    """Everything about a run but its seed and its length."""

    config: GameConfig
    shuffle: Method

    @classmethod
    def check(
        cls,
        argument: str,
        players: Sequence[object],
        pairs: int,
        decoys: int,
        shuffle: str,
        max_moves: int | None,
        progress: Progress = False,
    ) -> Self:
        """Check a user's arguments, which compiles a strategy. The players are `argument`."""
        pairs = checks.integer("pairs", pairs, limit=MAX_PAIRS)
        decoys = checks.integer("decoys", decoys, 0, limit=MAX_PAIRS)
        method = check_method("shuffle", shuffle)
        with reporting_compilation(progress):
            return cls(GameConfig.check(argument, players, pairs, decoys, max_moves), method)

    @property
    def kind(self) -> str:
        """What a file calls it."""
        return SIMULATION if self.config.setup.seats == 1 else MATCH

    def parameters(self) -> dict[str, Any]:
        """Describe it for a file."""
        return {
            "pairs": self.config.setup.pairs,
            "decoys": self.config.setup.decoys,
            "shuffle": self.shuffle.name,
            **described(self.players),
            "max_moves": self.config.max_moves,
        }

    @property
    def players(self) -> tuple[Player, ...]:
        """Everyone who plays in it."""
        return self.config.players

    def chunk(self) -> int:
        """Return a number of games that takes a small fraction of a second."""
        job = Job(self.config, self.shuffle)
        return backend_for(job).chunk(job)

    def counts(self, seed: int, start: int, stop: int) -> Counts:
        """Play some of its games."""
        job = Job(self.config, self.shuffle)
        return backend_for(job).count(job, seed, start, stop)

    def boards(self, seed: int, start: int, stop: int) -> Boards:
        """Deal some of its games."""
        setup = self.config.setup
        return deal_boards(Shuffles(self.shuffle, setup.cards, seed), setup.pairs, start, stop)

    def flips(self, seed: int, start: int, stop: int) -> tuple[Boards, Played, Int32Array]:
        """Play some of its games, and also return the two positions of each move."""
        boards, pieces = self.boards(seed, start, stop), Flips()
        played = play(Job(self.config, flips=pieces), boards, seed)
        return boards, played, np.concatenate(pieces)

    def chunk_of_flips(self, cost: int = 1) -> int:
        """Return the chunk for `flips`, if what is done with them takes `cost` times as long.

        That of a player in Python stays, since it is copied afresh for each.
        """
        job = Job(self.config, flips=[])
        return max(1, backend_for(job).chunk(job) // (cost if self.config.compiled else 1))


class Pairing(NamedTuple):
    """Two runs alone that differ only in their player."""

    first: Run
    second: Run

    @property
    def kind(self) -> str:
        """What a file calls it."""
        return COMPARISON

    def parameters(self) -> dict[str, Any]:
        """Describe it for a file."""
        return self.first.parameters() | described(self.players)

    @property
    def players(self) -> tuple[Player, ...]:
        """Everyone who plays in it."""
        return self.first.players + self.second.players

    def chunk(self) -> int:
        """Return the smaller chunk of the two, but that of a player in Python if there is one.

        Such a player is copied afresh for each chunk.
        """
        jobs = [Job(run.config) for run in self]
        _, games = min((bool(job.config.compiled), backend_for(job).chunk(job)) for job in jobs)
        return games

    def counts(self, seed: int, start: int, stop: int) -> Counts:
        """Deal some boards, and have both play them."""
        boards, pairs = self.first.boards(seed, start, stop), self.first.config.setup.pairs
        first, second = (play(Job(run.config), boards, seed) for run in self)
        differences = (first.moves - second.moves)[first.finished & second.finished]
        return {
            "moves 0": count_played(first, pairs)["moves"],
            "moves 1": count_played(second, pairs)["moves"],
            "more": np.bincount(differences[differences >= 0]),
            "fewer": np.bincount(-differences[differences < 0]),
        }


class Execution(NamedTuple):
    """The arguments of a run that do not change its result."""

    workers: int | None
    executor: ExecutorLike | None
    checkpoint: File | None
    progress: Progress

    def play(
        self, run: Run | Pairing, games: int, precision: float | None, rng: philox.Rng
    ) -> Record:
        """Play a run, to its last game or until it has a precision."""
        return accumulate(
            _count,
            run,
            checks.integer("games", games, limit=checks.MAX_SAMPLES),
            chunk=run.chunk(),
            kind=run.kind,
            parameters=run.parameters(),
            precision=precision,
            error=tested_error,
            rng=rng,
            **where_to_play(run.players, self.workers, self.executor),
            checkpoint=self.checkpoint,
            depends_on=users_players(run.players),
            check_repeats=False,  # Each game has its own stream, and a player is asked only once.
            progress=self.progress,
        )

    def play_and_log(
        self, run: Run, games: int, precision: float | None, rng: philox.Rng, log: Path
    ) -> Record:
        """Play a run, and add its games to a log."""
        if self.checkpoint is not None:
            raise ValueError("log and checkpoint do not combine: resuming would log games twice")
        games = checks.integer("games, with a log,", games, limit=_MAX_LOGGED)
        seed, code = philox.seed_from(rng), fingerprints(users_players(run.players))
        record = Record(run.kind, run.parameters(), seed, fingerprints=code)
        logs.check_log(log)
        with logs.appending(log) as write:
            if precision is not None:  # Finding the last game first costs little beside logging.
                games = self.play(run, games, precision, record.seed).samples

            def fold(part: tuple[Counts, list[str]]) -> None:
                nonlocal record
                counts, lines = part
                record = record.plus(len(lines), counts)
                write("".join(lines))

            run_chunks(
                _log_games,
                (run, record.seed),
                games,
                chunk=run.chunk_of_flips(_LOGGING_COST),
                fold=fold,
                **where_to_play(run.players, self.workers, self.executor),
                progress=self.progress,
            )
        return record


def _count(run: Run | Pairing, seed: int, start: int, stop: int) -> Counts:
    return run.counts(seed, start, stop)


def _log_games(params: tuple[Run, int], start: int, stop: int) -> tuple[Counts, list[str]]:
    """Play some games of the run from a seed. Return their counts, and a line of a log for each."""
    run, seed = params
    (boards, played, flips), names = run.flips(seed, start, stop), list(map(label_of, run.players))
    turned = np.split(flips.ravel(), 2 * np.cumsum(played.moves[:-1]))
    games = zip(boards.faces().tolist(), turned, strict=True)
    lines = [logs.LoggedGame(board, names, own.tolist(), []).line() for board, own in games]
    return count_played(played, run.config.setup.pairs), lines
