"""The counts that the tests need, gathered in one pass and in constant memory."""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.jit import Array, kernel, uint64
from fastcore.shuffles import _orderings
from fastcore.shuffles._audit import few
from fastcore.shuffles._audit.items import Items

_MAX_HASHED = 2**20


class Counts(NamedTuple):
    """How often each thing happened. Counts of separate samples add up."""

    orderings: Array
    """By lexicographic index; empty if they are not counted."""
    moves: Array
    """For a few items: the orderings of places that lead from shuffle 2i to 2i + 1."""
    positions: Array
    """[place, item]."""
    successions: Array
    """[item, the item after it]."""
    pairs: Array
    """[an item's place in shuffle 2i + 1, its place in shuffle 2i]."""
    fixed_points: Array
    cycles: Array
    rising_sequences: Array


class Part(NamedTuple):
    """What travels from a worker: counts, and the hashes, which must meet in one place."""

    samples: int
    counts: Counts
    hashes: Array


class Tally:
    """The counts of some consecutive samples from an even one on, and hashes of the run's first."""

    def __init__(self, items: Items, seed: int, first: int, *, orderings: bool) -> None:
        n = items.n
        self.items, self.seed, self.first, self.samples = items, seed, first, 0
        cells = (
            math.factorial(n) if n <= (_orderings.MAX_ITEMS if orderings else few.MAX_ITEMS) else 0
        )
        shapes = [cells, cells * (n <= few.MAX_ITEMS), (n, n), (n, n), (n, n), n + 1, n + 1, n + 1]
        self.counts = Counts(*(np.zeros(shape, np.int64) for shape in shapes))
        self.hashes = [np.empty(0, np.uint64)]
        self._scratch, self._tiles = np.zeros((4, n), np.uint32), few.new_scratch(n)

    def add(self, codes: Array) -> None:
        """Count the next rows, given as the codes of their labels."""
        first = self.first + self.samples
        if (wanted := min(_MAX_HASHED, math.isqrt(self.items.orderings)) - first) > 0:
            hashes = np.empty(min(wanted, len(codes)), np.uint64)
            _hash(codes, philox.long_words(0, 0, philox.HASHING, self.items.n), hashes)
            self.hashes.append(hashes)
        rows = self.items.permutations(codes, self.seed, first)
        if self.items.n <= few.MAX_ITEMS:
            few.count(rows, first, self._tiles, self.counts.orderings, self.counts.moves)
        else:
            _count_pairs(rows, first, self._scratch[3], self.counts.pairs)
            _count_features(rows, np.ones(len(rows), np.int64), self.counts, self._scratch)
            if len(self.counts.orderings):
                _count_orderings(rows, self.counts.orderings)
        self.samples += len(codes)

    def part(self) -> Part:
        """Return what another tally needs of this one."""
        return Part(self.samples, self.counts, np.concatenate(self.hashes))

    def merge(self, later: Part) -> None:
        """Take in the next samples."""
        for ours, theirs in zip(self.counts, later.counts, strict=True):
            ours += theirs
        self.hashes += [later.hashes] if len(later.hashes) else []
        self.samples += later.samples

    def close(self) -> None:
        """Complete the counts, after the last `add` or `merge`."""
        if self.items.n <= few.MAX_ITEMS:
            rows = _orderings.all_orderings(self.items.n).astype(np.uint16)
            _count_features(rows, self.counts.orderings, self.counts, self._scratch)
            for place, column in enumerate(rows.T):
                np.add.at(self.counts.pairs[place], column, self.counts.moves)


@kernel
def _hash(codes: Array, keys: Array, hashes: Array) -> None:
    """Sum each code times its place's random key, modulo 2**64."""
    for i in range(len(hashes)):
        total = uint64(0)
        for place in range(len(keys)):
            total += keys[place] * codes[i, place]
        hashes[i] = total


@kernel
def _count_orderings(rows: Array, orderings: Array) -> None:
    for row in rows:
        orderings[uint64(_orderings.rank(row))] += 1


@kernel
def _count_pairs(rows: Array, first: int, places: Array, pairs: Array) -> None:
    """Note each even sample's `places`, which may be from the last call, and follow them."""
    for i, row in enumerate(rows):
        if (first + i) & 1:
            for place in range(len(row)):
                pairs[place, places[row[place]]] += 1
        else:
            for place in range(len(row)):
                places[row[place]] = place


@kernel
def _count_features(rows: Array, weights: Array, counts: Counts, scratch: Array) -> None:
    """Make the counts that follow from each row alone, as if it came `weights` times."""
    n, places = rows.shape[1], scratch[0]
    for i, row in enumerate(rows):
        weight, fixed, rising = weights[i], 0, 1
        for place in range(n):
            item = row[place]
            counts.positions[place, item] += weight
            places[item] = place
            fixed += item == place
        for place in range(n - 1):
            counts.successions[row[place], row[place + 1]] += weight
            rising += places[place + 1] < places[place]
        counts.fixed_points[fixed] += weight
        counts.rising_sequences[rising] += weight
        counts.cycles[_cycles(row, places, scratch[1], scratch[2])] += weight


@kernel
def _cycles(row: Array, places: Array, forward: Array, back: Array) -> int:
    """Unlink each item from its cycle in turn. A cycle ends when an item links to itself."""
    for i in range(len(row)):
        forward[i], back[i] = row[i], places[i]
    cycles = 0
    for i in range(len(row)):
        after, before = forward[i], back[i]
        forward[before], back[after] = after, before
        cycles += after == i
    return cycles
