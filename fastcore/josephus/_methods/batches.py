"""Sharing many walks among threads."""

from collections.abc import Callable

import numpy as np

from fastcore._core.arrays import BoolArray, FloatArray, WholeArray
from fastcore._run import run_chunks, time_slices
from fastcore.josephus._methods import cost

STEPS_PER_BATCH = 2**24


def in_batches(
    advance: Callable[..., bool],
    state: tuple[WholeArray, ...],
    steps: FloatArray | WholeArray,
    workers: int | None,
    continues: BoolArray | None = None,
) -> None:
    """Run many walks on threads, in batches of about equal work.

    ``advance(*state, iterations)`` is called on each batch until it says that all are done.
    Each query takes so many `steps`. One that `continues` the one before stays in its batch.
    """
    costs = np.minimum(steps + cost.STEPS_PER_QUERY, STEPS_PER_BATCH).astype(float, copy=False)
    starts = np.arange(len(steps)) if continues is None else np.flatnonzero(~continues)
    numbers = (np.cumsum(costs) - costs)[starts] // STEPS_PER_BATCH
    cuts = [*starts[np.diff(numbers, prepend=-1) > 0].tolist(), len(steps)]

    def finish_batch(_: None, number: int, following: int) -> None:
        batch = [array[cuts[number] : cuts[following]] for array in state]
        for iterations in time_slices():
            if advance(*batch, iterations):
                break

    run_chunks(finish_batch, None, len(cuts) - 1, chunk=1, workers=workers)
