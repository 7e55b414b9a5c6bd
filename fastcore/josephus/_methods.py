"""Choosing a method for each query. Everything here counts from 0, from the seat that says "one".

Arguments are flat arrays of equal length, of int64 or of Python integers.
"""

import itertools
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import Array, interpreted
from fastcore._run import run_chunks
from fastcore.josephus import _cost, _huge, _lanes, _walk

_FUEL = 2**24
_STEPS_A_QUERY = 30  # What a query costs before its first step.
_GLANCE = 2**22

_Walk: TypeAlias = Callable[..., bool]


def places(n: Array, k: Array, size: Array, max_steps: int, workers: int | None) -> Array:
    """Find who leaves each circle when `size` people remain."""
    if n.dtype == object or k.dtype == object:
        return _huge_places(n, k, size, max_steps, workers)
    by_walk = np.lexsort((n, size, k))
    n, k, size = n[by_walk], k[by_walk], size[by_walk]
    # Queries that differ only in n are stops on one walk.
    goes_on = np.concatenate([[False], (k[1:] == k[:-1]) & (size[1:] == size[:-1])])
    steps = _cost.steps(n, k, np.where(goes_on, np.roll(n, 1), size))
    _require(steps, n, k, max_steps)
    in_lanes = _suit_lanes(n, k, size, goes_on, steps)
    result = np.empty(len(n), np.int64)
    if in_lanes.any():
        result[by_walk[in_lanes]] = _lanes.survivors(n[in_lanes], k[in_lanes], workers)
        rest = (array[~in_lanes] for array in (by_walk, n, k, size, goes_on, steps))
        by_walk, n, k, size, goes_on, steps = rest
    place = (k - 1) % size
    size[goes_on] = 0
    _walk_all(_walk.grow_each, (n, k, size, place), _spans(steps, ~goes_on), workers)
    result[by_walk] = place
    return result


def _suit_lanes(n: Array, k: Array, size: Array, goes_on: Array, steps: Array) -> Array:
    """Mark the queries of each walk that would cost more than a lane for each of its stops."""
    lane_steps = np.where((size == 1) & (n <= _lanes.MAX_N) & (k < _lanes.MAX_K), n, np.inf)
    walk = np.cumsum(~goes_on) - 1
    cheaper = np.bincount(walk, lane_steps) < _lanes.GAIN * np.bincount(walk, steps)
    chosen = cheaper[walk]
    return np.asarray(chosen & (chosen.sum() >= _lanes.MIN_QUERIES))


def place(n: int, k: int, size: int, max_steps: int) -> int:
    """Answer one query of `places`, on integers of any size."""
    _cost.require(cost(n, k, size), max_steps, _cost.describe(n, k))
    found, compiled = (k - 1) % size, _compiled_up_to(n, k)
    while size < compiled:
        size, found, _ = _walk.grow(compiled, k, size, found, _FUEL)
    return found if size == n else _huge.grow(n, k, size, found)


def _compiled_up_to(n: int, k: int) -> int:
    """Return the size up to which a kernel walks. Closed forms serve k = 1 and 2 throughout."""
    return min(n, checks.INT64_MAX) if 2 < k <= checks.INT64_MAX else 0


def cost(n: int, k: int, size: int) -> int:
    """Estimate the steps of `place`."""
    middle = max(size, _compiled_up_to(n, k))
    return _cost.exact_steps(middle, k, size) + (middle < n) * _cost.huge_steps(n, k, middle)


def _huge_places(n: Array, k: Array, size: Array, max_steps: int, workers: int | None) -> Array:
    """Answer the huge queries in the interpreter, and the others together."""
    is_huge = (n > checks.INT64_MAX) | (k > checks.INT64_MAX)
    walks = sorted(
        zip(*(array[is_huge].tolist() for array in (k, size, n, np.arange(len(n)))), strict=True)
    )
    # Below k people a walk passes every size, so a query can go on from the one before.
    goes_on = [False, *(a[:2] == b[:2] and b[2] <= b[0] for a, b in itertools.pairwise(walks))]
    starts = [walks[i - 1][2] if goes_on[i] else walk[1] for i, walk in enumerate(walks)]
    steps = [cost(walk[2], walk[0], start) for walk, start in zip(walks, starts, strict=True)]
    order = [walk[3] for walk in walks]
    _require(np.array(steps, object), n[order], k[order], max_steps)
    result = np.empty(len(n), object)
    if not is_huge.all():
        n, k, size = (array[~is_huge].astype(np.int64) for array in (n, k, size))
        result[~is_huge] = places(n, k, size, max_steps, workers)
    found = 0
    for (step, _, people, i), start, resumes in zip(walks, starts, goes_on, strict=False):
        found = (
            _huge.grow(people, step, start, found)
            if resumes
            else place(people, step, start, max_steps)
        )
        result[i] = found
    return result


def sizes(n: Array, k: Array, place: Array, max_steps: int, workers: int | None) -> Array:
    """Find how many people remain when each person leaves.

    The cost depends on the answer. Where the worst case passes the limit, a short walk comes
    first, so that an early leaver of a vast circle is still found.
    """
    if n.dtype == object or k.dtype == object:
        return _huge_sizes(n, k, place, max_steps, workers)
    size, place = n.copy(), place.copy()
    steps = _cost.steps(n, k, 1)
    if float(steps.sum()) > max_steps:
        _walk.shrink_each(k, size, place, min(max_steps, _GLANCE))
        _require(steps * (place >= 0), n, k, max_steps, bound="up to")
    _walk_all(_walk.shrink_each, (k, size, place), _spans(steps, np.ones(len(n), bool)), workers)
    return size


def _huge_sizes(n: Array, k: Array, place: Array, max_steps: int, workers: int | None) -> Array:
    """Shrink the huge circles in the interpreter, and the others in the kernel."""
    from gmpy2 import mpz

    is_huge = (n > checks.INT64_MAX) | (k > checks.INT64_MAX)
    to_mpz = np.frompyfunc(mpz, 1, 1)
    step, size, ahead = [to_mpz(array[is_huge].astype(object)) for array in (k, n, place)]
    weight = _cost.interpreted_step(int(size.max(initial=0)))
    steps = np.array(
        [_cost.exact_steps(int(a), int(b), 1) for a, b in zip(size, step, strict=True)], object
    )
    shrink = interpreted(_walk.shrink_each)
    if steps.sum() * weight > max_steps:
        shrink(step, size, ahead, min(max_steps, 16 * _GLANCE) // weight + 1)
        _require(steps * weight * (ahead >= 0), n[is_huge], k[is_huge], max_steps, bound="up to")
    result = np.empty(len(n), object)
    if not is_huge.all():
        n, k, place = (array[~is_huge].astype(np.int64) for array in (n, k, place))
        result[~is_huge] = sizes(n, k, place, max_steps, workers)
    shrink(step, size, ahead, checks.INT64_MAX)
    result[is_huge] = np.frompyfunc(int, 1, 1)(size)
    return result


def _require(steps: Array, n: Array, k: Array, max_steps: int, bound: str = "about") -> None:
    if len(steps):
        worst = np.argmax(steps)
        total = steps.sum() if steps.dtype == object else float(steps.sum())
        _cost.require(total, max_steps, _cost.describe(n[worst], k[worst], len(n)), bound=bound)


def _spans(steps: Array, may_start: Array) -> list[slice]:
    """Cut queries into spans of about one tank of fuel."""
    costs = np.minimum(steps + _STEPS_A_QUERY, _FUEL)
    starts = np.flatnonzero(may_start)
    tanks = (np.cumsum(costs) - costs)[starts] // _FUEL
    cuts = [*starts[np.diff(tanks, prepend=-1) > 0].tolist(), len(steps)]
    return list(map(slice, cuts, cuts[1:]))


def _walk_all(
    walk: _Walk, state: tuple[Array, ...], spans: list[slice], workers: int | None
) -> None:
    """Give each span fuel, in rounds, until all have finished."""
    while spans:
        unfinished: list[slice] = []
        params = walk, state, spans
        run_chunks(_refuel, params, len(spans), chunk=1, fold=unfinished.extend, workers=workers)
        spans = unfinished


def _refuel(
    params: tuple[_Walk, tuple[Array, ...], list[slice]], start: int, stop: int
) -> list[slice]:
    walk, state, spans = params
    return [
        span for span in spans[start:stop] if not walk(*(array[span] for array in state), 2 * _FUEL)
    ]
