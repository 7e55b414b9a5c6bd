"""The player who may lose any card on any move."""

import decimal
from functools import lru_cache
from typing import Self

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore.memory._players.compiled import NamedBySettings, Setup, number_in, spelled
from fastcore.memory._players.policy import Policy

HALF_LIVES = 0.01, 10**6
"""The least and the greatest."""


class Forgetful(NamedBySettings):
    """Loses each card with probability 1 - 2**(-1/half_life) a move. Its name is "forgetful:6".

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Forgetful(2.5)
    <player forgetful:2.5>
    """

    kind, usage = "forgetful", "forgetful:H (half-life in moves)"

    def __init__(self, half_life: float) -> None:
        self.half_life = check_half_life(half_life)
        """The moves after which it still holds a card with probability one half."""

    def _name(self) -> str:
        return f"forgetful:{spelled(check_half_life(self.half_life))}"

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        half_life = number_in(setting)
        return None if half_life is None else cls(half_life)

    def curve(self, moves: int) -> FloatArray:
        """Return the chances of still holding a card after 1, 2, ... `moves` moves have ended.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.Forgetful(1).curve(3)
        array([0.5  , 0.25 , 0.125])
        """
        return 2 ** (-np.arange(1, moves + 1) / check_half_life(self.half_life))

    def policy(self, setup: Setup) -> Policy:
        return Policy(setup.cards, loss=_loss(check_half_life(self.half_life)))


def check_half_life(half_life: object) -> float:
    """Return a user's half-life as a float."""
    return checks.number("half_life", half_life, *HALF_LIVES)


@lru_cache
def _loss(half_life: float) -> int:
    """Return the chance, in 2**32, of losing a card in one move."""
    exactly = decimal.Context(40)  # A float's power could differ between machines.
    kept = exactly.power(2, exactly.divide(-1, decimal.Decimal(half_life)))
    return int(exactly.multiply(exactly.subtract(1, kept), 2**32))


PLAYER = Forgetful
