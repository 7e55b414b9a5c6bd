"""The random indices of a shuffle, its *picks*, drawn several to a word.

A word, read as a fraction, is multiplied by each bound in turn: the whole part is a pick and the
fraction goes on. That is one bounded draw below the product of the bounds, written in mixed
radix, so one rejection test makes all its picks exactly uniform (Brackett-Rozinsky and Lemire,
"Batched ranged random integer generation", 2024).
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox, simd
from fastcore._core.arrays import IntArray, UInt8Array, UInt32Array
from fastcore._core.jit import kernel, uint64
from fastcore._core.structs import struct
from fastcore._core.words import Words

LANES = 128
"""Shuffles made side by side. A *tile* holds them as ``uint8[place, lane]``."""

# A word serves picks while their bounds multiply to at most this, so that fewer than one word
# in 256 is rejected. It is part of the stream.
MAX_PRODUCT = 2**24
_STEP = 64


class Plan(NamedTuple):
    """Which word gives which picks: word `w`, those from ``starts[w]`` to ``starts[w + 1]``."""

    bounds: UInt32Array
    starts: UInt32Array
    products: UInt32Array
    thresholds: UInt32Array


def plan_for(bounds: IntArray) -> Plan:
    """Share picks out among words, in order, as many to each word as it can serve."""
    starts, products = np.empty(len(bounds) + 1, np.uint32), np.empty(len(bounds), np.uint32)
    bounds = bounds.astype(np.uint32)
    words = _group(bounds, starts, products)
    products = products[:words]
    return Plan(bounds, starts[: words + 1], products, -products % products)


@kernel
def _group(bounds: UInt32Array, starts: UInt32Array, products: UInt32Array) -> int:
    w, starts[0], products[0] = 0, 0, 1
    for i, bound in enumerate(bounds):
        if products[w] * bound > MAX_PRODUCT:
            w += 1
            starts[w], products[w] = i, 1
        products[w] *= bound
    starts[w + 1] = len(bounds)
    return w + 1


@kernel
def draw_row(plan: Plan, words: Words, picks: IntArray) -> None:
    """Draw the picks of the sample that `words` has started."""
    for w in range(len(plan.products)):
        fraction = words.fraction(plan.products[w])
        for i in range(plan.starts[w], plan.starts[w + 1]):
            fraction *= plan.bounds[i]
            picks[i] = fraction >> uint64(32)
            fraction &= uint64(0xFFFFFFFF)


@struct
class TilePicks(NamedTuple):
    """What one thread needs to draw picks, each below 256, for `LANES` samples at a time."""

    plan: Plan
    seed: int
    words: UInt32Array
    tile: UInt8Array

    def draw_tile(self, first: int) -> None:
        """Fill `tile` with the picks of the samples from `first` on."""
        plan, seed = self.plan, self.seed
        philox.words_of_samples(seed, first, philox.DEALING, self.words)
        for w, product in enumerate(plan.products):
            row = self.words[w]
            for start in range(0, LANES, 16):
                if simd.count(simd.load(row, start, 16) * product < plan.thresholds[w]):
                    for i in range(start, start + 16):
                        sample = first + i
                        row[i] = philox.accepted(seed, sample, philox.DEALING, w, row[i], product)
            for start in range(0, LANES, _STEP):
                # Long multiplication on 16-bit halves: processors have no faster high product.
                fraction = simd.load(row, start, _STEP)
                high, low = simd.astype(fraction >> 16, np.uint16), simd.astype(fraction, np.uint16)
                for i in range(plan.starts[w], plan.starts[w + 1]):
                    bound = plan.bounds[i]
                    pick, carry = simd.high_product(high, bound), simd.high_product(low, bound)
                    high, low = high * bound + carry, low * bound
                    pick += simd.astype(high < carry, np.uint16)
                    simd.store(self.tile[i], start, simd.astype(pick, np.uint8))


def tile_picks(plan: Plan, seed: int) -> TilePicks:
    """Allocate for `draw_tile`."""
    return TilePicks(
        plan, uint64(seed), new_tile_words(len(plan.products)), new_tile(len(plan.bounds))
    )


def new_tile_words(words: int) -> UInt32Array:
    """Allocate for `philox.words_of_samples` to give each lane this many words, in whole blocks."""
    return simd.aligned((-(-words // 4) * 4, LANES), np.uint32)


def new_tile(n: int) -> UInt8Array:
    """Allocate a tile for `n` items."""
    return simd.aligned((n, LANES), np.uint8)
