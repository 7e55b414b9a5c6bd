"""Finding the largest deviation in some counts, and putting it into words."""

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._core.text import percentages
from fastcore.shuffles._audit.nulls import band_edges


def worst(counts: Int64Array | FloatArray, expected: FloatArray | float) -> tuple[int, ...]:
    """Return the index of the count that is most standard deviations from what was expected."""
    deviations = np.abs(counts - expected) / np.sqrt(expected)
    return tuple(map(int, np.unravel_index(np.argmax(deviations), counts.shape)))


def band(noun: str, index: int, bands: int, n: int) -> str:
    """Spell "place 3" or "places 11 to 20", for one of the bands into which 1..n is cut."""
    before, last = band_edges(n, bands)[index : index + 2].tolist()
    return f"{noun} {last:,}" if last == before + 1 else f"{noun}s {before + 1:,} to {last:,}"


def shares(seen: float, expected: float, of: str = "shuffles") -> str:
    """Spell "in 12.9% of shuffles; 10% expected"."""
    share, fair = percentages(seen, expected)
    return f"in {share} of {of}; {fair} expected"
