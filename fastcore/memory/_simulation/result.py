"""The results of simulations, matches and comparisons, and opening a saved one."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._core.moments import Moments, normal_interval
from fastcore._core.text import argument, counted, fault
from fastcore.errors import FormatError, LimitError
from fastcore.memory._game.logs import is_log
from fastcore.memory._players import label
from fastcore.memory._players.config import PLAYER_PARAMETERS, role_of
from fastcore.montecarlo import Record

SIMULATION, MATCH, COMPARISON = "memory simulation", "memory match", "memory comparison"

Cell: TypeAlias = int | float | str | None
Summary: TypeAlias = dict[str, Cell]
"""One row of a table."""


def _frequencies(histogram: Int64Array, lowest: int = 0) -> dict[int, int]:
    """Return how often each value occurs. The histogram's first entry counts `lowest`."""
    cells = np.flatnonzero(histogram)
    return dict(zip((cells + lowest).tolist(), histogram[cells].tolist(), strict=True))


def _moments(times: Mapping[int, int]) -> Moments:
    """Return the moments of values, given with how often each occurs."""
    sums = (sum(count * x**power for x, count in times.items()) for power in range(3))
    return Moments.of_sums(*sums)


@dataclass(frozen=True, repr=False)
class Result:
    """What every result has. Two are equal if they hold the same games."""

    record: Record
    precision: float | None = field(default=None, compare=False)
    """The standard error that the run was asked to reach, if any."""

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
    def unfinished(self) -> int:
        """The games that were cut off."""
        raise NotImplementedError

    @property
    def reached_precision(self) -> bool | None:
        """False if the run met its cap or a cut-off game first. None without ``precision=``."""
        return (
            None if self.precision is None else tested_error(self.record) <= float(self.precision)
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write versioned JSON, whole or not at all. `load` reads it, and a run can extend it.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.simulate(8, 1000, rng=1).save("run.json")
        """
        self.record.save(path)

    def _parameters(self) -> tuple[tuple[float, ...], ...]:
        """Return the parameters of each seat's strategy, and none for any other player."""
        stored = self.record.parameters
        return tuple(map(tuple, stored.get(PLAYER_PARAMETERS) or [()] * len(stored["players"])))

    def _labels(self) -> list[str]:
        return list(map(label, self.record.parameters["players"], self._parameters()))

    def _seat_columns(self) -> Summary:
        """Return the columns that say who played, in a result with several players."""
        columns = _numbered("player", self.record.parameters["players"])
        for seat, values in enumerate(self._parameters()):
            columns |= {f"parameter_{i}_{seat}": value for i, value in enumerate(values)}
        return columns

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

    def _if_finished(self, *names: str) -> Summary:
        """Return the figures that need every game to have finished, or None for each."""
        return {name: None if self.unfinished else getattr(self, name) for name in names}

    def _row(self, players: Summary, figures: Summary) -> Summary:
        """Put a summary's own columns among those that they all have."""
        row: Summary = {
            "pairs": self.pairs,
            **players,
            "games": self.games,
            "unfinished": self.unfinished,
            **figures,
            "decoys": self.decoys,
            "shuffle": self.shuffle,
            "max_moves": self.max_moves,
            "seed": self.seed,
        }
        if self.precision is not None:
            row |= {"precision": float(self.precision), "reached_precision": self.reached_precision}
        return row

    def _ending(self) -> str:
        """Spell the end of a repr."""
        if self.precision is None or self.reached_precision:
            return f", seed {self.seed}"
        return f", precision {float(self.precision):g} not reached, seed {self.seed}"


def _numbered(name: str, values: Iterable[Cell]) -> Summary:
    """Give each value, such as each seat's, a column of its own."""
    return {f"{name}_{seat}": value for seat, value in enumerate(values)}


class _PlayedOnce(Result):
    """A result in which each board was played once."""

    @property
    def histogram(self) -> Int64Array:
        """Entry `m` counts the games that finished in `m` moves."""
        return self.record.counts["moves"]

    @property
    def unfinished(self) -> int:
        """The games that were cut off."""
        return self.games - int(self.histogram.sum())


class Simulation(_PlayedOnce):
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
    def parameters(self) -> tuple[float, ...]:
        """Those of the player, if it is a `Strategy`."""
        return self._parameters()[0]

    @property
    def label(self) -> str:
        """The player's name with any parameters, as in ``recent(4)``."""
        return self._labels()[0]

    @property
    def mean(self) -> float:
        """The mean number of moves."""
        self._require_finished()
        return _moments(_frequencies(self.histogram)).mean

    @property
    def std(self) -> float:
        """The sample standard deviation of the moves; NaN for one game."""
        self._require_finished()
        return _moments(_frequencies(self.histogram)).std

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
        return normal_interval(self.mean, self.standard_error, level)

    def summary(self) -> Summary:
        """Return the figures as one row of a table. Moments are None if any game was cut off.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.simulate(1, 10, rng=1).summary()
        {'pairs': 1, 'player': 'perfect', 'games': 10, 'unfinished': 0, 'mean': 1.0, ...}
        """
        figures = self._if_finished("mean", "std", "standard_error")
        return self._row({"player": self.player} | _numbered("parameter", self.parameters), figures)

    def __repr__(self) -> str:
        if self.unfinished:
            outcome = f"{self.unfinished:,} cut off at {self.max_moves:,} moves"
        else:
            outcome = (
                f"{self.mean:.4f} ± {self.standard_error:.4f} moves, {2 * self.mean:.4f} flips"
            )
        return f"Simulation({self.title}, {self.label} player: {outcome}{self._ending()})"


class Match(_PlayedOnce):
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
    def parameters(self) -> tuple[tuple[float, ...], ...]:
        """Those of each player that is a `Strategy`, and none for the others."""
        return self._parameters()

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
        return tuple(_moments(_frequencies(histogram)).mean for histogram in scores)

    @property
    def lead(self) -> float:
        """The mean of seat 0's score minus the best of the others'."""
        self._require_finished()
        return _moments(_frequencies(self.record.counts["leads"], -self.pairs)).mean

    @property
    def lead_error(self) -> float:
        """The standard error of `lead`."""
        self._require_finished()
        return _moments(_frequencies(self.record.counts["leads"])).std / math.sqrt(self.games)

    def summary(self) -> Summary:
        """Return the figures as one row of a table. Means are None if any game was cut off.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.simulate_match(1, 10, players=["perfect"] * 2).summary()["wins_0"]
        10
        """
        scores = [None] * len(self.players) if self.unfinished else self.mean_scores
        figures: Summary = {
            **_numbered("wins", self.wins),
            "draws": self.draws,
            **_numbered("mean_score", scores),
            **self._if_finished("lead", "lead_error"),
        }
        return self._row(self._seat_columns(), figures)

    def __repr__(self) -> str:
        wins = ", ".join(
            f"{name} {won:,}" for name, won in zip(self._labels(), self.wins, strict=True)
        )
        cut = f", {self.unfinished:,} cut off" if self.unfinished else ""
        outcome = f"wins: {wins}; {self.draws:,} drawn{cut}"
        if self.precision is not None and not self.unfinished:
            outcome += f"; lead {self.lead:.4f} ± {self.lead_error:.4f}"
        return f"Match({self.title}; {outcome}{self._ending()})"


class Comparison(Result):
    """How two players did on the same boards. The means raise if any game was cut off.

    Examples
    --------
    >>> from fastcore import memory
    >>> result = memory.compare(4, 10**4, players=["memoryless", "perfect"], rng=1)
    >>> [round(mean) for mean in result.means], round(result.difference)
    ([16, 6], 10)
    """

    @property
    def players(self) -> tuple[str, ...]:
        """The two players' names."""
        return tuple(self.record.parameters["players"])

    @property
    def parameters(self) -> tuple[tuple[float, ...], ...]:
        """Those of each player that is a `Strategy`, and none for the others."""
        return self._parameters()

    @property
    def simulations(self) -> tuple[Simulation, ...]:
        """Each player's games, as `simulate` returns them for this seed."""
        return tuple(self._simulation(seat) for seat in range(len(self.players)))

    def _simulation(self, seat: int) -> Simulation:
        role, known = role_of(self._labels()[seat]), self.record.fingerprints
        parameters = {**self.record.parameters, "players": [self.players[seat]]}
        if parameters.pop(PLAYER_PARAMETERS, None) and self.parameters[seat]:
            parameters[PLAYER_PARAMETERS] = [self.parameters[seat]]
        alone = replace(
            self.record,
            kind=SIMULATION,
            parameters=parameters,
            counts={"moves": self.record.counts[f"moves {seat}"]},
            least_error=None,
            fingerprints=known and {name: known[name] for name in known.keys() & {role}},
        )
        return Simulation(alone)

    @property
    def unfinished(self) -> int:
        """The boards on which either player was cut off."""
        return self.games - sum(self._differences().values())

    @property
    def means(self) -> tuple[float, ...]:
        """Each player's mean number of moves."""
        self._require_finished()
        return tuple(simulation.mean for simulation in self.simulations)

    @property
    def difference(self) -> float:
        """The first player's mean minus the second's. It is negative if the first is quicker."""
        return self._moments().mean

    @property
    def standard_error(self) -> float:
        """The standard error of `difference`, from the differences board by board."""
        return self._moments().std / math.sqrt(self.games)

    def confidence_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the normal interval for `difference`, which needs a few hundred games or more.

        Examples
        --------
        >>> from fastcore import memory
        >>> result = memory.compare(8, 10**4, players=["limited:4", "limited:5"], rng=1)
        >>> low, high = result.confidence_interval()
        >>> 0 < low < high
        True
        """
        return normal_interval(self.difference, self.standard_error, level)

    def summary(self) -> Summary:
        """Return the figures as one row of a table. Means are None if any game was cut off.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.compare(8, 1000, players=["perfect", "perfect"]).summary()["difference"]
        0.0
        """
        means = (None, None) if self.unfinished else self.means
        figures = _numbered("mean", means) | self._if_finished("difference", "standard_error")
        return self._row(self._seat_columns(), figures)

    def _differences(self) -> dict[int, int]:
        more, fewer = (_frequencies(self.record.counts[name]) for name in ("more", "fewer"))
        return more | {-moves: boards for moves, boards in fewer.items()}

    def _moments(self) -> Moments:
        self._require_finished()
        return _moments(self._differences())

    def __repr__(self) -> str:
        if self.unfinished:
            outcome = f"{self.unfinished:,} cut off at {self.max_moves:,} moves"
        else:
            outcome = f"{self.difference:+.4f} ± {self.standard_error:.4f} moves"
        return (
            f"Comparison({self.title}, {' minus '.join(self._labels())}: {outcome}{self._ending()})"
        )


_RESULTS: dict[str, type[Simulation | Match | Comparison]] = {
    SIMULATION: Simulation,
    MATCH: Match,
    COMPARISON: Comparison,
}


def tested_error(record: Record) -> float:
    """Return what ``precision=`` is tested against: the standard error, or NaN if there is none.

    Games that were all alike may hide a rare exception. They get the error that they would have if
    one differed by 1, which is the least that any other games have.
    """
    result = _RESULTS[record.kind](record)
    if result.unfinished:
        return math.nan
    error = result.lead_error if isinstance(result, Match) else result.standard_error
    return error or 1 / result.games


def load(path: str | os.PathLike[str]) -> Simulation | Match | Comparison:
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
    try:
        record = Record.load(path)
    except (FormatError, LimitError):
        if not is_log(checks.path("path", path)):
            raise
        cause = "this is a game log, not a saved run; read it with memory.read_games"
        raise fault(str(path), None, cause) from None
    if record.kind not in _RESULTS:
        raise fault(
            str(path),
            None,
            f"it holds a run of {record.kind!r}, not games of Memory; see montecarlo.Record.load",
        )
    if not record.samples:
        raise fault(str(path), None, "this checkpoint holds no finished games yet")
    return _RESULTS[record.kind](record)
