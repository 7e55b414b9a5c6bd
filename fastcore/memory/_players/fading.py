"""The player who forgets along any curve."""

import hashlib
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore.memory._players.compiled import NamedBySettings, Setup, number_in, spelled
from fastcore.memory._players.fading_mind import FadingMind, new_fading_mind
from fastcore.memory._players.lifetimes import Lifetimes, lifetimes_of_table

_MAX_LENGTH, _MAX_SPELLED = 10**7, 6


class ByCurve(NamedBySettings):
    """A player who draws a lifetime for each card that it sees."""

    def lifetimes(self) -> Lifetimes:
        """Return what kernels draw them from."""
        raise NotImplementedError

    def curve(self, moves: int) -> FloatArray:
        """Return the chances of still holding a card after 1, 2, ... `moves` moves have ended."""
        raise NotImplementedError

    def new_mind(self, setup: Setup) -> FadingMind:
        return new_fading_mind(self.lifetimes(), setup)

    def traits(self) -> tuple[object, ...]:
        return ByCurve, self._name()


class Fading(ByCurve):
    """Forgets along any curve. The name of a short one spells it, as in "fading:0.9:0.5:0".

    Parameters
    ----------
    survival : sequence of float
        Entry t is the chance that a card is still held after t + 1 moves have ended, counting the
        one in which it was last seen. It never rises, and its last entry holds for ever. It may
        have up to 10**7 entries.

    Examples
    --------
    >>> import numpy as np
    >>> from fastcore import memory
    >>> halving = memory.Fading(2 ** (-np.arange(1, 200) / 6))
    >>> round(memory.simulate(8, 10**6, player=halving, rng=1).mean, 1)
    14.3
    >>> round(memory.expected_moves(8, player="forgetful:6"), 1)
    14.3
    """

    kind, usage = "fading", "fading:P:Q:R (chances of holding a card 1, 2 and 3 or more moves)"

    def __init__(self, survival: ArrayLike) -> None:
        self._survival = _checked(survival)
        self._lifetimes = lifetimes_of_table(self._survival)
        if len(self._survival) <= _MAX_SPELLED:
            self._setting = ":".join(map(spelled, self._survival.tolist()))
        else:
            digest = hashlib.sha256(self._survival.astype("<f8").tobytes()).hexdigest()
            self._setting = f"sha256:{digest[:16]}"

    @property
    def survival(self) -> FloatArray:
        """A copy of its curve."""
        return self._survival.copy()

    def _name(self) -> str:
        return f"fading:{self._setting}"

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        if setting and setting.startswith("sha256:"):  # The key in a saved result.
            raise ValueError(f"fading:{setting} is only a curve's hash; pass its Fading")
        chances = [number_in(part) for part in (setting or "").split(":")]
        return None if None in chances else cls(np.array(chances))

    def lifetimes(self) -> Lifetimes:
        return self._lifetimes

    def curve(self, moves: int) -> FloatArray:
        return self._survival.take(np.arange(moves), mode="clip")


def _checked(given: ArrayLike) -> FloatArray:
    survival = checks.reals("survival", given, limit=_MAX_LENGTH)
    if not len(survival):
        raise ValueError("survival must have at least one entry")
    if (is_no_chance := (survival < 0) | (survival > 1)).any():
        t = is_no_chance.argmax()
        raise ValueError(f"survival must hold chances, but survival[{t}] is {survival[t]}")
    if (rises := np.diff(survival) > 0).any():
        t = rises.argmax()
        raise ValueError(
            f"survival may never rise, but goes from {survival[t]} to {survival[t + 1]} "
            f"at survival[{t + 1}]"
        )
    return survival + 0.0  # So that -0.0 names no other player than 0.0.


PLAYER = Fading
