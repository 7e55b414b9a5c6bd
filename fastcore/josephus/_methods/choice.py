"""Choosing a method for each query. Places count from 0, from the seat that says "one".

Arguments are flat arrays of equal length, of int64 or of Python integers.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, FloatArray, Int64Array, IntArray, WholeArray
from fastcore._core.compiler.jit import interpreted
from fastcore._run import time_slices
from fastcore.josephus._methods import (
    cost,
    huge,
    lanes,
    laps,
    ranks,
    screening,
    small,
    table,
    tree,
    walk,
)
from fastcore.josephus._methods.batches import in_batches
from fastcore.josephus._methods.cost import Budget

_ORDER_STEPS_TO_START = 10**5


def fill_order(k: int, first: int, base: int, seats: IntArray) -> None:
    """Write the order of leaving, with the count starting `first` seats in."""
    if len(seats) <= small.MAX_ORDERED and k <= checks.INT64_MAX:
        small.fill(k, first, base, seats)
    elif k <= laps.MAX_K and len(seats) >= k * laps.MIN_LAP:
        laps.fill(k, first, base, seats)
    else:
        tree.fill(ranks.ranker_for(k), first, base, seats)


def suits_order(n: WholeArray, k: WholeArray, size: WholeArray, max_steps: int) -> bool:
    """Say whether many queries share one circle, whose order is less work than their walks."""
    if not (is_repeated(n) and is_repeated(k)) or n[0] > cost.MAX_ORDERED:
        return False
    ordering = cost.ORDER_STEPS_PER_SEAT * int(n[0]) + _ORDER_STEPS_TO_START
    capped_k = min(k[0], n[0])  # A larger k costs as much.
    return ordering <= min(max_steps, float(cost.steps(n, capped_k, size).sum()))


def suits_ranks(n: WholeArray, k: WholeArray, max_steps: int) -> bool:
    """Say whether one seat's index is quicker by ranks, as its k is too large for the walk."""
    k_is_huge = (
        len(n) == 1 and k[0] > checks.INT64_MAX and huge.has_quick_remainders(int(k[0]), int(n[0]))
    )
    return bool(
        k_is_huge
        and n[0] * cost.interpreted_step(int(n[0])) <= max_steps
        and max_steps > cost.TRIAL
    )


def table_for(
    n: WholeArray, k: WholeArray, size: int, base: int, max_steps: int
) -> table.Table | None:
    """Tabulate who leaves when `size` remain, if many queries share a few k and that would pay."""
    if len(n) < 2 or _holds_objects(n, k):
        return None
    counts, largest = k[:1] if is_repeated(k) else table.few_among(k), int(n.max())
    affordable = min(table.MAX_STEPS, max_steps, table.STEPS_PER_QUERY * len(n))
    if not 0 < len(counts) <= max(1, len(n) // table.QUERIES_PER_WALK):
        return None
    if sum(cost.exact_steps(largest, each, size) for each in counts.tolist()) > affordable:
        return None
    return table.build(counts, largest, size, base, queries=len(n))


def place(n: int, k: int, size: int, max_steps: int) -> int:
    """Find who leaves one circle, of any size, when `size` people remain."""
    cost.require(place_steps(n, k, size), max_steps, cost.describe(n, k))
    found, compiled = (k - 1) % size, _compiled_up_to(n, k)
    slices = time_slices()
    while size < compiled:
        size, found, _ = walk.grow(compiled, k, size, found, next(slices))
    return found if size == n else huge.grow(n, k, size, found)


def place_steps(n: int, k: int, size: int) -> int:
    """Estimate the steps of `place`."""
    middle = max(size, _compiled_up_to(n, k))
    steps = cost.exact_steps(middle, k, size)
    if middle < n:
        steps += cost.huge_steps(n, k, middle)
    return steps


def _compiled_up_to(n: int, k: int) -> int:
    """Return the size up to which a kernel walks. Closed forms serve k = 1 and 2 throughout."""
    return min(n, checks.INT64_MAX) if 2 < k <= checks.INT64_MAX else 0


def places(n: WholeArray, k: WholeArray, size: WholeArray, budget: Budget) -> WholeArray:
    """Find who leaves each circle when `size` people remain."""
    if _holds_objects(n, k):
        return _huge_places(n, k, size, budget)
    screening.screen_places(n, k, size, budget.max_steps)
    by_walk = np.lexsort((n, size, k))
    n, k, size = n[by_walk], k[by_walk], size[by_walk]
    # Queries that differ only in n are answered along one walk.
    continues = np.concatenate([[False], (k[1:] == k[:-1]) & (size[1:] == size[:-1])])
    steps = cost.steps(n, k, np.where(continues, np.roll(n, 1), size))
    budget.require(steps, n, k)
    fits_a_lane = (size == 1) & (n <= lanes.MAX_N) & (k < lanes.MAX_K)
    in_lanes = _suit_lanes(np.where(fits_a_lane, n, np.inf), steps, continues)
    result = np.empty(len(n), np.int64)
    if in_lanes.any():
        result[by_walk[in_lanes]] = lanes.survivors(n[in_lanes], k[in_lanes], budget.workers)
        rest = ~in_lanes
        n, k, size = n[rest], k[rest], size[rest]
        by_walk, continues, steps = by_walk[rest], continues[rest], steps[rest]
    found = (k - 1) % size
    size[continues] = walk.GOES_ON
    in_batches(walk.grow_each, (n, k, size, found), steps, budget.workers, continues)
    result[by_walk] = found
    return result


def _suit_lanes(lane_steps: FloatArray, walk_steps: FloatArray, continues: BoolArray) -> BoolArray:
    """Mark the queries of each walk that would cost more than a lane for each of its stops."""
    walk_of = np.cumsum(~continues) - 1
    cheaper = np.bincount(walk_of, lane_steps) < lanes.GAIN * np.bincount(walk_of, walk_steps)
    chosen = cheaper[walk_of]
    return np.asarray(chosen & (chosen.sum() >= lanes.MIN_QUERIES))


class _Stop(NamedTuple):
    """A query past 64 bits. In sorted order, the stops on one walk follow each other."""

    k: int
    size: int
    n: int
    position: int
    """Its index in the arguments."""

    def goes_on_from(self, before: "_Stop") -> bool:
        """Below k people a walk passes every size, so a query can go on from the one before."""
        return self.k == before.k and self.size == before.size and self.n <= self.k


def _huge_places(n: WholeArray, k: WholeArray, size: WholeArray, budget: Budget) -> WholeArray:
    """Answer the huge queries in the interpreter, and the others together."""
    is_huge = _past_64_bits(n, k)
    columns = [array[is_huge].tolist() for array in (k, size, n, np.arange(len(n)))]
    stops = sorted(map(_Stop, *columns))
    continues = [i > 0 and stop.goes_on_from(stops[i - 1]) for i, stop in enumerate(stops)]
    starts = [stops[i - 1].n if continues[i] else stop.size for i, stop in enumerate(stops)]
    steps = [place_steps(stop.n, stop.k, start) for stop, start in zip(stops, starts, strict=True)]
    positions = [stop.position for stop in stops]
    budget.require(np.array(steps, object), n[positions], k[positions])
    result = np.empty(len(n), object)
    if not is_huge.all():
        result[~is_huge] = places(*_as_int64(~is_huge, n, k, size), budget)
    found = 0
    for stop, start, resumes in zip(stops, starts, continues, strict=True):
        if resumes:
            found = huge.grow(stop.n, stop.k, start, found)
        else:
            found = place(stop.n, stop.k, start, budget.max_steps)
        result[stop.position] = found
    return result


def sizes(n: WholeArray, k: WholeArray, place: WholeArray, budget: Budget) -> WholeArray:
    """Find how many people remain when each person leaves.

    The cost depends on the answer. Where the worst case passes the limit, a short walk comes
    first, so that an early leaver of a vast circle is still found.
    """
    if _holds_objects(n, k):
        return _huge_sizes(n, k, place, budget)
    trial = min(budget.max_steps, cost.TRIAL)
    screening.screen_sizes(n, k, place, budget.max_steps, trial)
    k, size, place = np.ascontiguousarray(k), n.copy(), place.copy()
    steps = cost.steps(n, k, 1)
    if float(steps.sum()) > budget.max_steps:
        walk.shrink_each(k, size, place, trial)
        budget.require(steps * (place >= 0), n, k, bound="up to")
    in_batches(walk.shrink_each, (k, size, place), steps, budget.workers)
    return size


def _huge_sizes(n: WholeArray, k: WholeArray, place: WholeArray, budget: Budget) -> WholeArray:
    """Shrink the huge circles in the interpreter, and the others in the kernel."""
    from gmpy2 import mpz

    is_huge = _past_64_bits(n, k)
    to_mpz = np.frompyfunc(mpz, 1, 1)
    huge_k, size, ahead = [to_mpz(array[is_huge].astype(object)) for array in (k, n, place)]
    weight = cost.interpreted_step(int(size.max(initial=0)))
    walks = [cost.exact_steps(int(a), int(b), 1) for a, b in zip(size, huge_k, strict=True)]
    steps = np.array(walks, object) * weight
    shrink = interpreted(walk.shrink_each)
    if steps.sum() > budget.max_steps:
        shrink(huge_k, size, ahead, min(budget.max_steps, cost.LONG_TRIAL) // weight + 1)
        budget.require(steps * (ahead >= 0), n[is_huge], k[is_huge], bound="up to")
    result = np.empty(len(n), object)
    if not is_huge.all():
        result[~is_huge] = sizes(*_as_int64(~is_huge, n, k, place), budget)
    shrink(huge_k, size, ahead, checks.INT64_MAX)
    result[is_huge] = np.frompyfunc(int, 1, 1)(size)
    return result


def is_repeated(values: WholeArray) -> bool:
    """Say whether an array is one value, broadcast to several."""
    return len(values) > 1 and values.strides == (0,)


def _holds_objects(n: WholeArray, k: WholeArray) -> bool:
    return object in (n.dtype, k.dtype)


def _past_64_bits(n: WholeArray, k: WholeArray) -> BoolArray:
    return (n > checks.INT64_MAX) | (k > checks.INT64_MAX)


def _as_int64(
    chosen: BoolArray, n: WholeArray, k: WholeArray, other: WholeArray
) -> tuple[Int64Array, Int64Array, Int64Array]:
    return n[chosen].astype(np.int64), k[chosen].astype(np.int64), other[chosen].astype(np.int64)
