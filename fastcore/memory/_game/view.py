"""What players are shown, also as text, and what one that is written in Python must have."""

import enum
import math
import string
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from fastcore._core.arrays import Int64Array

_MAX_COLUMNS = 13  # Of three-digit positions, in 80 characters.

PASS = -(2**31)
"""What `choose` returns, in place of a first card, to pass in a match.

The two cards that were seen last and do not match are then turned for the player, the newer first.
Once every seat has passed in turn the game ends, and the pairs that are left score for nobody.
"""


class State(enum.IntEnum):
    """Where a card is.

    Examples
    --------
    >>> from fastcore import memory
    >>> bool((memory.Game().view.states == memory.State.HIDDEN).all())
    True
    """

    HIDDEN = 0
    REVEALED = 1
    REMOVED = 2


class Outcome(enum.StrEnum):
    """What a flip did. `FINISHED` is the match that takes the last pair.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Game().flip(0).outcome == "first"
    True
    """

    FIRST = "first"
    MATCH = "match"
    MISMATCH = "mismatch"
    FINISHED = "finished"


@dataclass(frozen=True)
class Flip:
    """A card that was turned, for all to see. It may gain fields.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Game.from_board([4, 7, 4, 7]).flip(1)
    Flip(position=1, face=7, seat=0, outcome=<Outcome.FIRST: 'first'>)
    """

    position: int
    face: int
    seat: int
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class View:
    """What a person at the table sees, as copies. It may gain fields.

    Attributes
    ----------
    states : ndarray
        Each card's `State`.
    faces : ndarray
        Each card's face; -1 while it is hidden.
    first : int or None
        The card turned so far in this move.
    seat : int
        Whose move it is.
    scores : tuple of int
    pairs_left : int

    Examples
    --------
    >>> from fastcore import memory
    >>> game = memory.Game.from_board([4, 7, 4, 7])
    >>> _ = game.flip(1)
    >>> game.view.faces, game.view.hidden
    (array([-1,  7, -1, -1]), array([0, 2, 3]))
    """

    states: Int64Array
    faces: Int64Array
    first: int | None
    seat: int
    scores: tuple[int, ...]
    pairs_left: int

    @property
    def hidden(self) -> Int64Array:
        """The positions that may be turned."""
        return np.flatnonzero(self.states == State.HIDDEN.value)


def face_name(face: int) -> str:
    """Name faces A to Z, then AA, AB and so on."""
    before, last = divmod(face, 26)
    return (face_name(before - 1) if before else "") + string.ascii_uppercase[last]


def draw(view: View, base: int = 0, paint: Callable[[str, int], str] = lambda text, _: text) -> str:
    """Draw a grid: a hidden card as its position from `base`, and a turned one as its face."""
    cards = len(view.states)
    side = math.ceil(math.sqrt(cards))
    widths = range(side, min(_MAX_COLUMNS, side * 3 // 2) + 1)
    columns = next((c for c in widths if cards % c == 0), min(side, _MAX_COLUMNS))
    width = len(str(cards - 1 + base))

    def cell(position: int, face: int) -> str:
        # The value, since NumPy drops any Ctrl-C that comes while it probes an enum.
        if view.states[position] == State.REVEALED.value:
            return paint(f" {face_name(face):>{width}} ", face)
        return f"[{position + base:>{width}}]" if face < 0 else f" {'·':>{width}} "

    cells = [cell(position, face) for position, face in enumerate(view.faces.tolist())]
    return "\n".join(" ".join(cells[i : i + columns]).rstrip() for i in range(0, cards, columns))


@runtime_checkable
class Player(Protocol):
    """What a player of your own must have. A `key` string, if it has one, names it in results.

    Examples
    --------
    >>> from fastcore import memory
    >>> class Guesser:
    ...     def reset(self, view): ...
    ...     def observe(self, flip): ...
    ...     def choose(self, view, rng):
    ...         return rng.choice(view.hidden)
    >>> memory.simulate(2, 100, player=Guesser(), rng=1).games
    100
    """

    def reset(self, view: View) -> None:
        """Start a game."""

    def choose(self, view: View, rng: np.random.Generator) -> int:
        """Return a hidden position to turn, or `PASS`."""

    def observe(self, flip: Flip) -> None:
        """See a card that anyone turns."""
