"""How many rising sequences are there? Too few riffles leave too few.

A rising sequence is a longest run of items k, k + 1, ... that lie in that order, however far apart.
Bayer and Diaconis (1992), "Trailing the dovetail shuffle to its lair".
"""

from functools import lru_cache

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.histogram import HistogramTest
from fastcore.shuffles._audit.rows import Rows


class RisingSequences(HistogramTest):
    name = "rising_sequences"
    noun = "rising sequence"

    @staticmethod
    @lru_cache(maxsize=8)
    def chances(n: int) -> FloatArray:
        """The Eulerian numbers: among r sequences, the next item extends one in r of its places."""
        chances, r = np.zeros(n + 1), np.arange(1, n + 1)
        chances[1] = 1
        for size in range(2, n + 1):
            chances[1:] = (r * chances[1:] + (size - r + 1) * chances[:-1]) / size
        return chances

    def measure(self, rows: Rows) -> Int64Array:
        return rows.shared(sequences_in)


def sequences_in(rows: Rows) -> Int64Array:
    """Return the number of rising sequences in each row."""
    sequences = np.empty(len(rows), np.int64)
    _measure(rows.places, sequences)
    return sequences


@kernel
def _measure(places: UInt16Array, sequences: Int64Array) -> None:
    """An item starts a new sequence if it lies before the item that it used to follow."""
    for i in range(len(places)):
        place_of, total = places[i], np.uint16(1)  # Narrow, for more SIMD lanes.
        for item in range(len(place_of) - 1):
            total = np.uint16(total + (place_of[item + 1] < place_of[item]))
        sequences[i] = total


TEST = RisingSequences
