"""What every way of playing boards takes and gives."""

from typing import NamedTuple, TypeAlias

import numpy as np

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


class Histograms(NamedTuple):
    """The finished games of a run, counted. Games alone have only `moves`."""

    moves: Int64Array
    wins: Int64Array
    """By seat."""
    leads: Int64Array
    """By the first seat's lead, plus the number of pairs."""
    scores: Int64Array
    """[seat, score]."""

    def counts(self, pairs: int) -> Counts:
        """Name them as a `Record` does, with `moves` only as long as it needs to be."""
        longest = np.flatnonzero(self.moves).max(initial=2 * pairs - 1)
        counts = {"moves": self.moves[: longest + 1]}
        if len(self.scores) > 1:
            counts |= {"wins": self.wins[: len(self.scores)], "leads": self.leads}
            counts |= {f"scores {seat}": scores for seat, scores in enumerate(self.scores)}
        return counts
