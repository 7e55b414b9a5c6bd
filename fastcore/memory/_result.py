"""The result of a simulation."""

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.jit import Array


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """How many moves the games of a run took. The moments are exact until their last rounding.

    Attributes
    ----------
    histogram : ndarray
        Entry `m` counts the games that finished in `m` moves.
    unfinished : int
        The games that were cut off.
    pairs, player, shuffle
        As given to `simulate`.
    seed : int
        Pass it as ``rng=`` to repeat the run.
    stream : int
        The version of the random stream.

    Examples
    --------
    >>> from fastcore import memory
    >>> result = memory.simulate(2, 3000, rng=1)
    >>> result.histogram
    array([   0,    0, 1015, 1985])
    """

    histogram: Array
    unfinished: int
    pairs: int
    player: str
    shuffle: str
    seed: int
    stream: int = philox.STREAM

    def __post_init__(self) -> None:
        self.histogram.flags.writeable = False

    @property
    def games(self) -> int:
        """The number of games played, finished or not."""
        return self._power_sum(0) + self.unfinished

    @property
    def mean(self) -> float:
        """The mean number of moves."""
        return self._power_sum(1) / self.games

    @property
    def std(self) -> float:
        """The sample standard deviation of the moves; NaN for one game."""
        games = self.games
        if games == 1:
            return math.nan
        spread = games * self._power_sum(2) - self._power_sum(1) ** 2
        return math.sqrt(Fraction(spread, games * (games - 1)))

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

    def _power_sum(self, power: int) -> int:
        lengths = np.flatnonzero(self.histogram)
        counts = zip(lengths.tolist(), self.histogram[lengths].tolist(), strict=True)
        return sum(count * moves**power for moves, count in counts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Simulation) and all(
            np.array_equal(value, getattr(other, name)) for name, value in vars(self).items()
        )

    def __repr__(self) -> str:
        return (
            f"Simulation({self.games:,} games of {self.pairs:,} pairs, {self.player} player: "
            f"{self.mean:.4f} ± {self.standard_error:.4f} moves, {2 * self.mean:.4f} flips, "
            f"seed {self.seed})"
        )
