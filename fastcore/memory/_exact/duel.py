"""The exact game for two players who hold the same cards: all, or the newest few.

With n pairs left and k unmatched cards known, the mover may pass by turning two known cards (move
0), or turn a new one. If that matches a known card they take the pair. Otherwise the second card
is a known one (move 1) or a new one (move 2). Two passes running end the game.

For perfect memory the analysis is that of Zwick and Paterson, "The memory game", 1993. A bounded
memory drops its oldest cards when a move ends, and a card that is dropped is as good as new.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, RealArray
from fastcore._core.compiler.jit import interpreted, kernel
from fastcore._core.text import argument, counted
from fastcore.memory._players.limited import check_capacity

MAX_PAIRS = 2_000
_MAX_EXACT_PAIRS = 200
_FLOAT_TIE = 1e-13


@dataclass(frozen=True, eq=False, repr=False)
class Duel:
    """Optimal play, indexed by [pairs left, unmatched cards known].

    Attributes
    ----------
    value : ndarray
        The expected lead of the player to move; NaN, or None if exact, where k is more
        than n or than the capacity.
    move : ndarray
        How many new cards to turn if the first finds no known partner; -1 where there is no move.
    capacity : int or None
        The cards that both players keep, if they forget.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.solve_duel(5).move[5]
    array([2, 1, 2, 1, 0, 1])
    """

    value: RealArray
    move: Int64Array
    capacity: int | None = None

    def __repr__(self) -> str:
        pairs = len(self.move) - 1
        kept = "" if self.capacity is None else f", {counted(self.capacity, 'card')} kept"
        lead = f"the first player's lead is {float(self.value[pairs, 0]):+.4g}"
        return f"Duel({pairs:,} pairs{kept}: {lead})"


def solve_duel(pairs: int, *, capacity: int | None = None, exact: bool = False) -> Duel:
    """Find the moves that maximize the expected lead. Ties go to move 1, then 2, then 0.

    Parameters
    ----------
    pairs : int
        From 1 to 2,000, or to 200 if `exact`.
    capacity : int, optional
        Both players keep only so many cards, the newest, as `Limited` does.
    exact : bool
        Give values as fractions rather than floats.

    References
    ----------
    Zwick and Paterson, "The memory game", 1993.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.solve_duel(4, exact=True).value[4, 0]
    Fraction(-4, 35)
    >>> memory.solve_duel(12, capacity=7)
    Duel(12 pairs, 7 cards kept: ...)
    """
    exact = checks.flag("exact", exact)
    limit, instead = (_MAX_EXACT_PAIRS, f"drop {argument('exact')}") if exact else (MAX_PAIRS, "")
    size = checks.integer("pairs", pairs, limit=limit, instead=instead) + 1
    value, move = np.full((size, size), None if exact else np.nan), np.full((size, size), -1)
    capacity = None if capacity is None else check_capacity(capacity)
    kept = size if capacity is None else min(capacity, size)
    if exact:
        interpreted(_solve)(Fraction(1), 0, kept, value, move)
    else:
        _solve(1.0, _FLOAT_TIE, kept, value, move)
    value.flags.writeable = move.flags.writeable = False
    return Duel(value, move, capacity)


@kernel
def _solve(one: Any, tie: float, capacity: int, value: RealArray, move: Int64Array) -> None:
    """Fill the tables in the arithmetic of `one`. This also runs interpreted, on fractions.

    At a full memory, a miss that leaves no pair gives the opponent the same state. The value v of
    such a move is ``gain - chance * v``, and so ``gain / (1 + chance)``.
    """
    zero = value[0, 0] = one - one
    for n in range(1, len(value)):
        if n <= capacity:
            value[n, n], move[n, n] = n * one, 1
        for k in range(min(n - 1, capacity), -1, -1):
            unknown = (2 * n - k) * one
            found = k / unknown * (1 + value[n - 1, k - 1]) if k else zero
            missed = 1 - k / unknown
            each = missed / (unknown - 1)
            # A second new card is the partner, or that of a card that stays held, or neither.
            stay = max(0, min(k, capacity - 2))
            gain = found + each * (1 + value[n - 1, k])
            gain -= each * stay * (1 + value[n - 1, stay])
            neither = each * (unknown - 2 - stay)
            if k == capacity:
                two, one_new = gain / (1 + neither), found / (1 + missed)
            else:
                two = gain - neither * value[n, min(k + 2, capacity, n)]
                one_new = found - missed * value[n, k + 1]
            best, choice = two, 2
            if k >= 1 and one_new >= best - tie:
                best, choice = one_new, 1
            if k >= 2 and best < -tie:
                best, choice = zero, 0
            value[n, k], move[n, k] = best, choice
