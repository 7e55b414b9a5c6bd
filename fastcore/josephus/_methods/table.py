"""Many n at a few k: walk once for each k, and look each n up.

Between two wraps of a walk the person's place is k * n minus a constant. The table holds the size
at which each wrap happens, and that constant. `periodic` fills one with walks of its own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, Int64Array, UInt32Array, UInt64Array
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import run_chunks

MAX_STEPS = 2**22
"""The longest walk that is worth storing."""
STEPS_PER_QUERY, QUERIES_PER_WALK = 100, 64
"""A table pays if it takes at most so many steps a query, with so many queries a walk."""
CHUNK = 2**20


class Table(NamedTuple):
    """The wraps of each walk, end to end, and an index from its key and the leading `bits` of n."""

    sizes: UInt64Array
    offsets: UInt64Array
    bits: int
    buckets: UInt32Array
    """Each has a wrap at or below its n."""
    least_key: int
    first_bucket: UInt32Array
    """By key, from the least."""


def few_among(k: Int64Array) -> Int64Array:
    """Return the different k in rising order, or none if they lie far apart."""
    least, most = int(k.min()), int(k.max())
    if least == most or most - least > min(MAX_STEPS, 8 * len(k)):
        return k[: int(least == most)]
    is_there = np.zeros(most - least + 1, bool)
    _mark(k, least, is_there)
    return least + np.flatnonzero(is_there)


def build(counts: Int64Array, largest: int, size: int, base: int, queries: int) -> Table:
    """Tabulate who leaves when `size` remain, as seats from `base`, up to the `largest` n."""

    def tabulate(k: int, sizes: UInt64Array, offsets: UInt64Array) -> int:
        return _tabulate(largest, k, size, base, sizes, offsets)

    return of_walks(tabulate, counts, counts.tolist(), largest, size, queries)


def of_walks(
    tabulate: Callable[[int, UInt64Array, UInt64Array], int],
    keys: Int64Array,
    each_k: list[int],
    largest: int,
    size: int,
    queries: int,
) -> Table:
    """Store a walk for each key, in rising order, whose steps are on average at most its k."""
    # Each wrap adds a person, and adds the size to k * size - place, which is at least 1/k of it.
    added, bit_length = largest - size, largest.bit_length()
    most = (
        min(added, k * added // size + 1, k * (3 + max(0, bit_length - max(k, size).bit_length())))
        for k in each_k
    )
    sizes, offsets = np.empty((2, sum(most) + 3 * len(each_k)), np.uint64)
    # Wraps lie a factor 1 + 1/k apart, so a bucket this fine seldom holds one.
    bits = min(each_k[-1].bit_length() + 4, 14, (queries // len(each_k)).bit_length() // 2 + 2)
    bits = min(bits, max(0, (queries // len(each_k)).bit_length() - 6))
    buckets = np.zeros((len(each_k), (bit_length + 2) << bits), np.uint32)
    used = 0
    for key, row in zip(keys.tolist(), buckets, strict=True):
        wraps = tabulate(key, sizes[used:], offsets[used:])
        sizes[used + wraps] = 2**63  # Past every n.
        _index(sizes[: used + wraps], used, bits, row)
        used += wraps + 1
    first_bucket = np.zeros(keys[-1] - keys[0] + 1, np.uint32)
    first_bucket[keys - keys[0]] = buckets.shape[1] * np.arange(len(keys))
    return Table(sizes, offsets, bits, buckets.ravel(), int(keys[0]), first_bucket)


def look_up(table: Table, n: Int64Array, k: Int64Array, workers: int | None) -> Int64Array:
    """Return the seat for each query."""

    def fill(seats: Int64Array, start: int, stop: int) -> None:
        if len(table.first_bucket) == 1:
            _look_up_at_one_k(table, n[start:stop], seats[start:stop])
        else:
            _look_up_each(table, n[start:stop], k[start:stop], seats[start:stop])

    seats = np.empty(len(n), np.int64)
    run_chunks(fill, seats, len(n), chunk=CHUNK, workers=workers)
    return seats


@kernel
def _mark(k: Int64Array, least: int, is_there: BoolArray) -> None:
    for i in range(len(k)):
        is_there[uint64(k[i] - least)] = True


@kernel
def _tabulate(
    largest: int, k: int, size: int, base: int, sizes: UInt64Array, offsets: UInt64Array
) -> int:
    """Record each wrap up to `largest`, modulo 2**64, and count them."""
    place, wraps = (k - 1) % size, 0
    while True:
        sizes[wraps], offsets[wraps] = size, size * k - place - base
        wraps += 1
        more = (size - place - 1) // (k - 1) + 1 if k > 1 else largest
        if more > largest - size:
            return wraps
        size += more
        place = int64((uint64(place) + uint64(more) * uint64(k)) % uint64(size))


@kernel
def _bucket(n: int, bits: int) -> int:
    """Return a rising function of n: the exponent and first bits of its float."""
    return uint64((np.float64(n).view(np.int64) >> (52 - bits)) - (1023 << bits))


@kernel
def _index(sizes: UInt64Array, wrap: int, bits: int, buckets: UInt32Array) -> None:
    """Give each bucket the last wrap that lies in an earlier one, from `wrap` on."""
    for bucket in range(len(buckets)):
        while wrap + 1 < len(sizes) and int64(_bucket(int64(sizes[wrap + 1]), bits)) < bucket:
            wrap += 1
        buckets[bucket] = wrap


@kernel
def seat(table: Table, n: int, periods: int, total: int, first_bucket: int) -> int:
    """Look n up in one walk, along which the place grows by `total` in each of so many periods."""
    sizes, one = table.sizes, uint64(1)
    size, bucket = uint64(n), uint64(first_bucket) + _bucket(n, table.bits)
    low, high = uint64(table.buckets[bucket]), uint64(table.buckets[bucket + one])
    while high > low + one:  # Bisect a crowded bucket.
        middle = (low + high) >> one
        low, high = (middle, high) if sizes[middle] <= size else (low, middle)
    wrap = low + uint64(sizes[low + one] <= size)
    return int64(uint64(periods) * uint64(total) - table.offsets[wrap])


@kernel
def _look_up_at_one_k(table: Table, n: Int64Array, seats: Int64Array) -> None:
    for i in range(len(n)):
        seats[i] = seat(table, n[i], n[i], table.least_key, 0)


@kernel
def _look_up_each(table: Table, n: Int64Array, k: Int64Array, seats: Int64Array) -> None:
    for i in range(len(n)):
        seats[i] = seat(table, n[i], n[i], k[i], table.first_bucket[uint64(k[i] - table.least_key)])
