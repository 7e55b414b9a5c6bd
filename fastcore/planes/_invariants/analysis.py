"""A plane's canonical numbering and its group: from coordinates, or else by a search."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._run import Progress, reporting, stop_if_cancelled
from fastcore.errors import LimitError
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants import desarguesian
from fastcore.planes._invariants.colouring import coloured_tables
from fastcore.planes._invariants.search import search
from fastcore.planes._invariants.tables import POINTS, Poll

MAX_SEARCHED_ORDER = 81


class Analysis(NamedTuple):
    """What is known of a plane. Nothing may change its arrays."""

    is_desarguesian: bool
    numbers: Int64Array
    """Each point's number in the canonical form."""
    generators: Int64Array
    """[generator, point]"""
    order: int


_known: WeakKeyDictionary[Geometry, Analysis] = WeakKeyDictionary()


def analysis_of(geometry: Geometry, poll: Poll) -> Analysis:
    """Analyse a verified plane, once for as long as it lives."""
    if geometry not in _known:
        _known[geometry] = _from_coordinates(geometry) or _by_search(geometry, poll)
    return _known[geometry]


def _from_coordinates(geometry: Geometry) -> Analysis | None:
    if (numbers := desarguesian.standard_numbers(geometry)) is None:
        return None
    generators = np.argsort(numbers)[np.array(desarguesian.generators(geometry.shape))[:, numbers]]
    return Analysis(True, numbers, generators, desarguesian.group_order(geometry.shape))


def _by_search(geometry: Geometry, poll: Poll) -> Analysis:
    if (q := geometry.shape.order) > MAX_SEARCHED_ORDER:
        raise LimitError(
            f"the order is {q}, past the limit of {MAX_SEARCHED_ORDER} if not Desarguesian"
        )
    found, points = search(coloured_tables(geometry, poll), poll), geometry.shape.points
    in_order = found.elements[POINTS]
    numbers = np.argsort(in_order[in_order < points])  # Those at infinity are left out.
    return Analysis(False, numbers, found.generators[:, :points].astype(np.int64), found.order)


@contextmanager
def polling(progress: Progress) -> Iterator[Poll]:
    """Yield `poll`, which reports one more step of a search, and raises if it was cancelled."""
    steps = itertools.count(1)
    with reporting(progress, None) as report:

        def poll() -> None:
            stop_if_cancelled()
            report(next(steps))

        yield poll
