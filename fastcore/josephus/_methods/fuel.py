"""Running many walks on threads, a tank of fuel at a time, so that Ctrl-C never waits long."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, FloatArray, Int64Array
from fastcore._run import run_chunks

TANK = 2**24
"""The steps in one tank."""

_STEPS_A_QUERY = 30  # What a query costs before its first step.


class _Round(NamedTuple):
    advance: Callable[..., bool]
    state: tuple[Int64Array, ...]
    spans: list[slice]


def cut(steps: FloatArray, may_start: BoolArray) -> list[slice]:
    """Cut queries into spans of about one tank."""
    costs = np.minimum(steps + _STEPS_A_QUERY, TANK)
    starts = np.flatnonzero(may_start)
    tanks = (np.cumsum(costs) - costs)[starts] // TANK
    cuts = [*starts[np.diff(tanks, prepend=-1) > 0].tolist(), len(steps)]
    return list(map(slice, cuts, cuts[1:]))


def finish(
    advance: Callable[..., bool], state: tuple[Int64Array, ...], spans: list[slice], workers: int
) -> None:
    """Call ``advance(*state, fuel)`` on each span, in rounds, until it says that all are done."""
    while spans:
        unfinished: list[slice] = []
        this_round = _Round(advance, state, spans)
        run_chunks(
            _refuel, this_round, len(spans), chunk=1, fold=unfinished.extend, workers=workers
        )
        spans = unfinished


def _refuel(this_round: _Round, start: int, stop: int) -> list[slice]:
    """Advance some spans, and return those that are still unfinished."""
    unfinished = []
    for span in this_round.spans[start:stop]:
        state = [array[span] for array in this_round.state]
        if not this_round.advance(*state, 2 * TANK):
            unfinished.append(span)
    return unfinished
