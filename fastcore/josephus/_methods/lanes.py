"""Survivors for many k: the plain recurrence, one k in each SIMD lane, in floating point.

A place is kept with a half added, so that (place + k) / size is never near a whole number and its
floor survives the rounding of 1 / size. That holds while place + k is three bits short of the
float's precision: below 2**21 in single precision, and 2**50 in double.
"""

from typing import TypeAlias

import numpy as np

from fastcore._core.arrays import Float32Array, FloatArray, Int64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel
from fastcore._run import run_chunks

MIN_QUERIES = 32
MAX_N = 2**22
MAX_K = 2**49
GAIN = 12
"""About how many steps of a lane cost as much as one step of the walk."""

_MAX_SINGLE = 2**21
_BATCH = 256
_STEPS_PER_CHUNK = 2**27

_Reals: TypeAlias = Float32Array | FloatArray


def survivors(n: Int64Array, k: Int64Array, workers: int | None) -> Int64Array:
    """Return the survivor's place, from 0, for each n and k."""
    by_size = np.argsort(n, kind="stable")
    padded = np.pad(by_size, (-len(n) % _BATCH, 0), "edge")
    sizes, counts, places = n[padded], k[padded], np.empty(len(padded), np.int64)
    sizes[: len(padded) - len(n)] = 1

    def run_batches(_: None, start: int, stop: int) -> None:
        is_small = sizes[stop - 1] + counts[start:stop].max() < _MAX_SINGLE
        real_k, real_places = simd.aligned(
            (2, stop - start), np.float32 if is_small else np.float64
        )
        real_k[:], real_places[:] = counts[start:stop], 0.5
        _run(sizes[start:stop], real_k, real_places, places[start:stop])

    chunk = max(1, _STEPS_PER_CHUNK // (_BATCH * int(sizes[-1]))) * _BATCH
    run_chunks(run_batches, None, len(padded), chunk=chunk, workers=workers)
    result = np.empty(len(n), np.int64)
    result[by_size] = places[-len(n) :]
    return result


@kernel
def _run(n: Int64Array, k: _Reals, places: _Reals, out: Int64Array) -> None:
    """Grow a batch of circles together, reading each off as it reaches its n, which must rise."""
    lanes = simd.LINE // places.itemsize  # A vector of length None fills one cache line.
    for first in range(0, len(n), _BATCH):
        size = 1
        for i in range(first, first + _BATCH):
            while size < n[i]:
                size += 1
                inverse = 1 / size
                for at in range(i & -lanes, first + _BATCH, lanes):  # From the vector that has i.
                    place = simd.load(places, at, None) + simd.load(k, at, None)
                    laps = simd.floor(place * inverse)
                    simd.store(places, at, simd.multiply_add(laps, -size, place))
            out[i] = places[i]
