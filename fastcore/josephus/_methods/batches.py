"""Running many walks on threads, in batches of about equal work."""

from collections.abc import Callable

import numpy as np

from fastcore._core.arrays import BoolArray, FloatArray, WholeArray
from fastcore._run import run_chunks, time_slices
from fastcore.josephus._methods import cost

STEPS_A_BATCH = 2**24


def finish(
    advance: Callable[..., bool],
    state: tuple[WholeArray, ...],
    steps: FloatArray | WholeArray,
    workers: int | None,
    goes_on: BoolArray | None = None,
) -> None:
    """Call ``advance(*state, iterations)`` on each batch, until it says that all are done.

    Each query takes so many `steps`. One that `goes_on` from the one before stays in its batch.
    """
    costs = np.minimum(steps + cost.STEPS_A_QUERY, STEPS_A_BATCH).astype(float, copy=False)
    starts = np.arange(len(steps)) if goes_on is None else np.flatnonzero(~goes_on)
    numbers = (np.cumsum(costs) - costs)[starts] // STEPS_A_BATCH
    cuts = [*starts[np.diff(numbers, prepend=-1) > 0].tolist(), len(steps)]

    def finish_batch(_: None, number: int, following: int) -> None:
        batch = [array[cuts[number] : cuts[following]] for array in state]
        for iterations in time_slices():
            if advance(*batch, iterations):
                break

    run_chunks(finish_batch, None, len(cuts) - 1, chunk=1, workers=workers)
