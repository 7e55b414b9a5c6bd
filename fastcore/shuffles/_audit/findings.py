"""Finding the largest deviation in some counts, and putting it into words."""

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._core.text import percentages


def worst(counts: Int64Array | FloatArray, expected: FloatArray | float) -> tuple[int, ...]:
    """Return the index of the count that is most standard deviations from what was expected."""
    deviations = np.abs(counts - expected) / np.sqrt(expected)
    return tuple(map(int, np.unravel_index(np.argmax(deviations), counts.shape)))


def shares(seen: float, expected: float, of: str = "shuffles") -> str:
    """Spell "in 12.9% of shuffles; 10% expected"."""
    share, fair = percentages(seen, expected)
    return f"in {share} of {of}; {fair} expected"
