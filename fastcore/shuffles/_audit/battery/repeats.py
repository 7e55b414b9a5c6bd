"""Do the first shuffles repeat one another too often? A generator with few seeds makes them."""

import math
from typing import Self

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import UInt16Array, UInt32Array, UInt64Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import poisson_tail
from fastcore.shuffles._chi_square import TestResult

_MAX_HASHED = 2**20
_MAX_PLACES = 2_000
_MAX_EXACT_ORDERINGS = 10**6


class Repeats(SequenceTest):
    """Keeps a 64-bit hash of each of the run's first rows: few enough that repeats are rare."""

    name, reads_order = "repeats", True

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._hashed = min(_MAX_HASHED, math.isqrt(items.outcomes or 0))
        places = min(items.width, _MAX_PLACES)
        self._keys = philox.long_words(seed=0, sample=0, purpose=philox.HASHING, count=places)
        self._hashes: list[UInt64Array] = []

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        if items.outcomes is None:
            return "needs samples that are equally likely, and differ in their first 2,000 places"
        samples = "hands" if items.hand else "orderings"
        return f"needs 4 possible {samples}" if items.outcomes < 4 else None

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2 if items.is_long else super().samples_needed(items)

    def follow(self, stretch: Stretch) -> None:
        if stretch.first < self._hashed:
            codes = stretch.codes[: self._hashed - stretch.first]
            hashes = np.empty(len(codes), np.uint64)
            _hash(codes, self._keys, hashes)
            self._hashes.append(hashes)

    def merge(self, later: Self) -> None:
        self._hashes += later._hashes

    def result(self, samples: int) -> TestResult:
        hashes, orderings = np.concatenate(self._hashes), self.items.outcomes or 0
        rows, bits = len(hashes), (2 * len(hashes) - 1).bit_length()
        repeats = _count_repeats(hashes, np.zeros(2**bits, np.uint32), uint64(64 - bits))
        return TestResult(
            statistic=float(repeats),
            df=None,
            pvalue=repeats_tail(repeats, rows, orderings),
            finding=f"{repeats:,} of the first {rows:,} {self.items.noun}s repeat an earlier one; "
            f"{mean_repeats(rows, orderings):.2g} expected",
        )


def mean_repeats(rows: int, orderings: int) -> float:
    """Return how many pairs of rows are expected to have one 64-bit hash."""
    return math.comb(rows, 2) * (1 / orderings + 2**-64)


def repeats_tail(repeats: int, rows: int, orderings: int) -> float:
    """Return the chance that at least `repeats` rows equal an earlier one."""
    if repeats == 0:
        return 1.0
    if orderings >= _MAX_EXACT_ORDERINGS:
        return poisson_tail(repeats, mean_repeats(rows, orderings))
    chances, seen = np.zeros(rows + 1), np.arange(rows + 1) / orderings  # By distinct rows.
    chances[0] = 1
    for _ in range(rows):
        chances = chances * seen + np.roll(chances * (1 - seen), 1)
    return float(chances[: rows - repeats + 1].sum())


@kernel
def _hash(codes: UInt16Array, keys: UInt64Array, hashes: UInt64Array) -> None:
    """Sum each code times its place's random key, modulo 2**64."""
    for i in range(len(hashes)):
        total = uint64(0)
        for place in range(len(keys)):
            total += keys[place] * codes[i, place]
        hashes[i] = total


@kernel
def _count_repeats(hashes: UInt64Array, slots: UInt32Array, shift: int) -> int:
    """Count repeats in a hash table with linear probing. A slot holds a row's index + 1, or 0."""
    repeats, last = 0, uint64(len(slots) - 1)
    for row, found in enumerate(hashes):
        at = found >> shift
        while slots[at] and hashes[slots[at] - 1] != found:
            at = (at + uint64(1)) & last
        repeats += slots[at] > 0
        slots[at] = row + 1
    return repeats


TEST = Repeats
