"""The player who follows the solved duel."""

from functools import lru_cache
from typing import Self, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int8Array
from fastcore.memory._exact import duel
from fastcore.memory._players.compiled import NamedBySettings, Setup, number_in
from fastcore.memory._players.limited import check_capacity
from fastcore.memory._players.policy import Policy


class Optimal(NamedBySettings):
    """Plays `solve_duel`'s table against one opponent, with no decoys. Its name is "optimal".

    Parameters
    ----------
    capacity : int, optional
        Keep only so many cards, as `Limited` does, and play the table for that. The name is then
        such as "optimal:7". It is optimal against an opponent who keeps as many.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate_match(1, 10, players=[memory.Optimal(), "perfect"]).wins
    (10, 0)
    """

    kind, usage = "optimal", "optimal and optimal:M (in a duel; cards kept)"
    capacity: int | None = None
    """The number of cards that it keeps, if it forgets any."""

    def __init__(self, capacity: int | None = None) -> None:
        if capacity is not None:
            self.capacity = check_capacity(capacity)

    def _name(self) -> str:
        return "optimal" if self.capacity is None else f"optimal:{check_capacity(self.capacity)}"

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        if setting is None:
            return cls()
        capacity = number_in(setting)
        return None if capacity is None else cls(cast(int, capacity))  # Whole floats count.

    def check_setup(self, setup: Setup) -> None:
        if setup.seats != 2 or setup.decoys:
            raise ValueError("the optimal player needs exactly two players and no decoys")
        checks.integer("pairs, for the optimal player,", setup.pairs, limit=duel.MAX_PAIRS)

    def policy(self, setup: Setup) -> Policy:
        if self.capacity is None:
            return Policy(setup.cards, in_order=True, new_cards=_best_moves(setup.pairs, None))
        capacity = check_capacity(self.capacity)
        return Policy(capacity, new_cards=_best_moves(setup.pairs, capacity))


@lru_cache(maxsize=4)
def _best_moves(pairs: int, capacity: int | None) -> Int8Array:
    return duel.solve_duel(pairs, capacity=capacity).move.astype(np.int8)


PLAYER = Optimal
