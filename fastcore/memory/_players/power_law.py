"""The player whose memory fades fast at first, and then ever more slowly."""

from functools import lru_cache
from typing import Self

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore.memory._players.compiled import number_in, spelled
from fastcore.memory._players.fading import ByCurve
from fastcore.memory._players.forgetful import check_half_life
from fastcore.memory._players.lifetimes import Lifetimes, lifetimes_of_power_law

_cached_lifetimes = lru_cache(lifetimes_of_power_law)


class PowerLaw(ByCurve):
    """Holds a card for t moves with probability 1 / (1 + t / half_life). Its name is "powerlaw:6".

    It plays as a `Fading` with that curve, which here has no last entry.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.PowerLaw(2).curve(3)
    array([0.66666667, 0.5       , 0.4       ])
    """

    kind, usage = "powerlaw", "powerlaw:H (half-life in moves)"

    def __init__(self, half_life: float) -> None:
        self.half_life = check_half_life(half_life)
        """The moves after which it still holds a card with probability one half."""

    def _name(self) -> str:
        return f"powerlaw:{spelled(check_half_life(self.half_life))}"

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        half_life = number_in(setting)
        return None if half_life is None else cls(half_life)

    def lifetimes(self) -> Lifetimes:
        return _cached_lifetimes(check_half_life(self.half_life))

    def curve(self, moves: int) -> FloatArray:
        return 1 / (1 + np.arange(1, moves + 1) / check_half_life(self.half_life))


PLAYER = PowerLaw
