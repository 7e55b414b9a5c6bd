"""What each method does, exactly."""

import math
from fractions import Fraction

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import Array, kernel
from fastcore.shuffles import _orderings
from fastcore.shuffles._methods import (
    NAIVE,
    RANDOM_SORT,
    RIFFLE,
    SATTOLO,
    check_method,
    parse_method,
)

_MAX_RIFFLED_ITEMS = 1_000
_MAX_RIFFLES = 100


def exact_distribution(n: int, method: str) -> Array:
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
    kind, riffles = parse_method(check_method("method", method))
    rows = _orderings.all_orderings(n)
    if kind in (RIFFLE, RANDOM_SORT):
        places = np.empty_like(rows)
        for place in range(n):
            places[np.arange(len(rows)), rows[:, place]] = place
        return _riffled(places, riffles) if kind == RIFFLE else _sorted_on_a_coin(places)
    ways = np.zeros(len(rows), np.int64)  # The paths that lead to each ordering so far.
    ways[0] = 1
    for i in range(n) if kind == NAIVE else range(n - 1, 0, -1):
        after = np.zeros_like(ways)
        for j in range(n if kind == NAIVE else i + (kind != SATTOLO)):
            _add_swapped(rows, i, j, ways, after)
        ways = after
    return np.asarray(ways / ways.sum())


@kernel
def _add_swapped(rows: Array, i: int, j: int, ways: Array, after: Array) -> None:
    for index, row in enumerate(rows):
        if ways[index]:
            row[i], row[j] = row[j], row[i]
            after[_orderings.rank(row)] += ways[index]
            row[i], row[j] = row[j], row[i]


def _sorted_on_a_coin(places: Array) -> Array:
    """An item passes each smaller one that ends on its right, and then tosses tails if it can."""
    tosses = np.zeros(len(places), np.int8)
    for item in range(1, places.shape[1]):
        passed = (places[:, :item] > places[:, [item]]).sum(axis=1, dtype=np.int8)
        tosses += passed + (passed < item)
    return np.asarray(0.5 ** tosses.astype(float))


def _riffled(places: Array, riffles: int) -> Array:
    n = places.shape[1]
    chances = np.array([ways / 2 ** (riffles * n) for ways in _riffle_ways(n, riffles)])
    return np.asarray(chances[(places[:, 1:] < places[:, :-1]).sum(axis=1)])


def _riffle_ways(n: int, riffles: int) -> list[int]:
    """Count the tosses that give any one ordering with 1, 2, ... rising sequences."""
    ways = [math.comb(2**riffles + n - 1, n)]
    for top in range(2**riffles + n - 1, 2**riffles, -1):
        ways.append(ways[-1] * max(0, top - n) // top)
    return ways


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
        for count, ways in zip(eulerian, _riffle_ways(n, riffles), strict=True)
        if ways > tosses // orderings
    ]
    riffled = Fraction(sum(count * ways for count, ways in likelier), tosses)
    return float(riffled - Fraction(sum(count for count, _ in likelier), orderings))
