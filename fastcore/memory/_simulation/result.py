"""The results of simulations and matches, and their files."""

import math
import os
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._core.text import argument, counted, fault
from fastcore.montecarlo import Record

SIMULATION, MATCH = "memory simulation", "memory match"


def _moments(histogram: Int64Array, offset: int = 0) -> tuple[float, float]:
    """Return the mean and sample standard deviation, exact until their last rounding."""
    cells = np.flatnonzero(histogram)
    counts = list(zip((cells - offset).tolist(), histogram[cells].tolist(), strict=True))
    n, total, squares = (sum(count * x**power for x, count in counts) for power in range(3))
    spread = math.sqrt(Fraction(n * squares - total**2, n * (n - 1))) if n > 1 else math.nan
    return total / n, spread


@dataclass(frozen=True, repr=False)
class _Result:
    record: Record

    @property
    def pairs(self) -> int:
        """The pairs on each board."""
        return int(self.record.parameters["pairs"])

    @property
    def decoys(self) -> int:
        """The cards with no partner on each board."""
        return int(self.record.parameters["decoys"])

    @property
    def shuffle(self) -> str:
        """How the boards were shuffled."""
        return str(self.record.parameters["shuffle"])

    @property
    def max_moves(self) -> int:
        """The moves after which a game was cut off."""
        return int(self.record.parameters["max_moves"])

    @property
    def games(self) -> int:
        """The number of games played, finished or not."""
        return self.record.samples

    @property
    def seed(self) -> int:
        """Pass it as ``rng=`` to repeat the run."""
        return self.record.seed

    @property
    def stream(self) -> int:
        """The version of the random stream."""
        return self.record.stream

    @property
    def histogram(self) -> Int64Array:
        """Entry `m` counts the games that finished in `m` moves."""
        return self.record.counts["moves"]

    @property
    def unfinished(self) -> int:
        """The games that were cut off."""
        return self.games - int(self.histogram.sum())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write versioned JSON, whole or not at all. `load` reads it, and a run can extend it.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.simulate(8, 1000, rng=1).save("run.json")
        """
        self.record.save(path)

    def _require_finished(self) -> None:
        if self.unfinished:
            raise ValueError(
                f"{self.unfinished:,} of {self.games:,} games were cut off at "
                f"{argument('max_moves')}={self.max_moves:,}, so a mean would be biased; "
                "raise it, or use the histogram"
            )

    @property
    def title(self) -> str:
        """The games and their board, in words."""
        decoys = f" and {counted(self.decoys, 'decoy')}" if self.decoys else ""
        return f"{counted(self.games, 'game')} of {counted(self.pairs, 'pair')}{decoys}"


class Simulation(_Result):
    """How many moves the games of a run took. The moments raise if any game was cut off.

    Examples
    --------
    >>> from fastcore import memory
    >>> result = memory.simulate(2, 3000, rng=1)
    >>> result.histogram, result.games, result.seed
    (array([   0,    0, 1015, 1985]), 3000, 1)
    """

    @property
    def player(self) -> str:
        """The player's name; an LSTM's is a hash of its weights."""
        return str(self.record.parameters["players"][0])

    @property
    def mean(self) -> float:
        """The mean number of moves."""
        self._require_finished()
        return _moments(self.histogram)[0]

    @property
    def std(self) -> float:
        """The sample standard deviation of the moves; NaN for one game."""
        self._require_finished()
        return _moments(self.histogram)[1]

    @property
    def standard_error(self) -> float:
        """The standard error of the mean."""
        return self.std / math.sqrt(self.games)

    def confidence_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the normal interval for the mean, which needs a few hundred games or more.

        Examples
        --------
        >>> from fastcore import memory
        >>> low, high = memory.simulate(8, 10**5, rng=1).confidence_interval(0.999)
        >>> low < memory.expected_moves(8) < high
        True
        """
        tail = (1 - checks.probability("level", level)) / 2
        reach = -NormalDist().inv_cdf(tail) * self.standard_error
        return self.mean - reach, self.mean + reach

    def __repr__(self) -> str:
        if self.unfinished:
            outcome = f"{self.unfinished:,} cut off at {self.max_moves:,} moves"
        else:
            outcome = (
                f"{self.mean:.4f} ± {self.standard_error:.4f} moves, {2 * self.mean:.4f} flips"
            )
        return f"Simulation({self.title}, {self.player} player: {outcome}, seed {self.seed})"


class Match(_Result):
    """Who won the games of a match, by seat. The means raise if any game was cut off.

    Examples
    --------
    >>> from fastcore import memory
    >>> result = memory.simulate_match(4, 1000, players=["perfect", "memoryless"], rng=1)
    >>> sum(result.wins) + result.draws, result.lead > 2
    (1000, True)
    """

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names."""
        return tuple(self.record.parameters["players"])

    @property
    def wins(self) -> tuple[int, ...]:
        """The finished games in which each seat alone scored most."""
        return tuple(self.record.counts["wins"].tolist())

    @property
    def draws(self) -> int:
        """The finished games in which several seats scored most."""
        return self.games - self.unfinished - sum(self.wins)

    @property
    def mean_scores(self) -> tuple[float, ...]:
        """The mean pairs that each seat took."""
        self._require_finished()
        scores = (self.record.counts[f"scores {seat}"] for seat in range(len(self.players)))
        return tuple(_moments(histogram)[0] for histogram in scores)

    @property
    def lead(self) -> float:
        """The mean of seat 0's score minus the best of the others'."""
        self._require_finished()
        return _moments(self.record.counts["leads"], self.pairs)[0]

    @property
    def lead_error(self) -> float:
        """The standard error of `lead`."""
        self._require_finished()
        return _moments(self.record.counts["leads"])[1] / math.sqrt(self.games)

    def __repr__(self) -> str:
        wins = ", ".join(
            f"{name} {won:,}" for name, won in zip(self.players, self.wins, strict=True)
        )
        cut = f", {self.unfinished:,} cut off" if self.unfinished else ""
        return f"Match({self.title}; wins: {wins}; {self.draws:,} drawn{cut}, seed {self.seed})"


def load(path: str | os.PathLike[str]) -> Simulation | Match:
    """Read a saved result, or the finished part of a checkpoint.

    Parameters
    ----------
    path : str or Path

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate(8, 1000).save("run.json")
    >>> saved = memory.load("run.json")
    >>> saved == memory.simulate(saved.pairs, saved.games, rng=saved.seed)
    True
    """
    record = Record.load(path)
    if record.kind not in (SIMULATION, MATCH):
        raise fault(str(path), None, f"it holds a {record.kind!r}, not games of Memory")
    if not record.samples:
        raise fault(str(path), None, "this checkpoint holds no finished games yet")
    return Simulation(record) if record.kind == SIMULATION else Match(record)
