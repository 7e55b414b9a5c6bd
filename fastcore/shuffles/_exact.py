"""What each method does, exactly."""

import math
from fractions import Fraction

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore.shuffles import _orderings
from fastcore.shuffles._methods import check_method
from fastcore.shuffles._methods.riffle import tosses_for

_MAX_RIFFLED_ITEMS = 1_000
_MAX_RIFFLES = 100


def exact_distribution(n: int, method: str) -> FloatArray:
    """Return the probability that a method gives each of the n! orderings, in lexicographic order.

    Parameters
    ----------
    n : int
        From 1 to 10.
    method : str
        A method of `permutations`.

    Examples
    --------
    >>> from fastcore import shuffles
    >>> (27 * shuffles.exact_distribution(3, "naive")).round(9)
    array([4., 5., 5., 5., 4., 4.])
    """
    n = checks.integer("n", n, limit=_orderings.MAX_ITEMS, instead="sample with permutations")
    return check_method("method", method).distribution(_orderings.all_orderings(n))


def riffle_distance(n: int, riffles: int) -> float:
    """Return the total variation distance from uniform after Gilbert-Shannon-Reeds riffles.

    Parameters
    ----------
    n : int
        The number of cards, from 1 to 1,000.
    riffles : int
        From 0 to 100.

    References
    ----------
    Bayer and Diaconis, "Trailing the dovetail shuffle to its lair", 1992.

    Examples
    --------
    >>> from fastcore import shuffles
    >>> round(shuffles.riffle_distance(52, 7), 3)
    0.334
    """
    n = checks.integer("n", n, limit=_MAX_RIFFLED_ITEMS)
    riffles = checks.integer("riffles", riffles, 0, limit=_MAX_RIFFLES)
    eulerian = [1]  # The orderings with 1, 2, ... rising sequences.
    for size in range(2, n + 1):
        neighbours = enumerate(zip([*eulerian, 0], [0, *eulerian], strict=True))
        eulerian = [(d + 1) * same + (size - d) * fewer for d, (same, fewer) in neighbours]
    tosses, orderings = 2 ** (riffles * n), math.factorial(n)
    likelier = [
        (count, ways)
        for count, ways in zip(eulerian, tosses_for(n, riffles), strict=True)
        if ways > tosses // orderings
    ]
    riffled = Fraction(sum(count * ways for count, ways in likelier), tosses)
    return float(riffled - Fraction(sum(count for count, _ in likelier), orderings))
