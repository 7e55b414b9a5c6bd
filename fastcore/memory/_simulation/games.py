"""What every way of playing boards takes and gives."""

from typing import NamedTuple, TypeAlias

from fastcore._core.arrays import BoolArray, Int64Array, UInt32Array

Counts: TypeAlias = dict[str, Int64Array]
"""What some games add to a `Record`."""


class Boards(NamedTuple):
    """The boards of some games of a run."""

    faces: UInt32Array
    """A board a row, with faces below the number of cards."""
    pairs: Int64Array
    first_game: int


class Played(NamedTuple):
    """How each game went."""

    moves: Int64Array
    scores: Int64Array
    """[game, seat]."""
    finished: BoolArray
