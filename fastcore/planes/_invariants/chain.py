"""The group and isomorphisms of coloured planes, from searches along a chain of stabilizers."""

import math
from collections.abc import Callable

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.planes._invariants.orbits import orbit_labels
from fastcore.planes._invariants.recipe import recipe_for
from fastcore.planes._invariants.search import Search
from fastcore.planes._invariants.tables import POINTS, Tables


def group_of(tables: Tables, tick: Callable[[], None]) -> tuple[int, list[Int64Array]]:
    """Return the order and generators, by going up a chain of stabilizers.

    The order is the product of the choices' orbits, each under the maps that fix those before.
    """
    search, n = Search(tables, recipe_for(tables), tables, tick), tables.colours.shape[1]
    base, maps, sizes = search.chosen["element"].tolist(), list[Int64Array](), []
    for level in reversed(range(len(base))):
        side, settled = search.chosen[level].side, [base[level]]
        labels = orbit_labels([each[side] for each in maps], n)
        for candidate in search.candidates(base[:level]):
            if labels[candidate] in labels[settled]:
                continue
            if (found := search.complete([*base[:level], candidate], maps)) is None:
                settled.append(candidate)
            else:
                maps.append(found)
                labels = orbit_labels([each[side] for each in maps], n)
            tick()
        sizes.append(int((labels == labels[base[level]]).sum()))
    return math.prod(sizes), maps


def map_between(source: Tables, target: Tables, tick: Callable[[], None]) -> Int64Array | None:
    """Return the images of the points, if there is an isomorphism."""
    if not np.array_equal(np.sort(source.colours), np.sort(target.colours)):
        return None
    _, symmetries = group_of(target, tick)
    found = Search(source, recipe_for(source), target, tick).complete([], symmetries)
    return None if found is None else found[POINTS]
