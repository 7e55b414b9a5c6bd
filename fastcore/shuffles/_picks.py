"""The random indices of a shuffle, its *picks*, drawn several to a word.

A word, read as a fraction, is multiplied by each bound in turn: the whole part is a pick and the
fraction goes on. That is one bounded draw below the product of the bounds, written in mixed
radix, so one rejection test makes all its picks exactly uniform (Brackett-Rozinsky and Lemire,
"Batched ranged random integer generation", 2024).
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox, simd
from fastcore._core.jit import Array, kernel, uint64

LANES = 128
"""Shuffles made side by side. A *tile* holds them as ``uint8[place, lane]``."""

# A word serves picks while their bounds multiply to at most this, so that fewer than one word
# in 256 is rejected. It is part of the stream.
MAX_PRODUCT = 2**24
_STEP = 64


class Plan(NamedTuple):
    """Which word gives which picks: word `w`, those from ``starts[w]`` to ``starts[w + 1]``."""

    bounds: Array
    starts: Array
    products: Array
    thresholds: Array


def plan_for(bounds: Array) -> Plan:
    """Share picks out among words, in order, as many to each word as it can serve."""
    starts, products = np.empty(len(bounds) + 1, np.uint32), np.empty(len(bounds), np.uint32)
    bounds = bounds.astype(np.uint32)
    words = _group(bounds, starts, products)
    products = products[:words]
    return Plan(bounds, starts[: words + 1], products, -products % products)


@kernel
def _group(bounds: Array, starts: Array, products: Array) -> int:
    w, starts[0], products[0] = 0, 0, 1
    for i, bound in enumerate(bounds):
        if products[w] * bound > MAX_PRODUCT:
            w += 1
            starts[w], products[w] = i, 1
        products[w] *= bound
    starts[w + 1] = len(bounds)
    return w + 1


@kernel
def draw_row(plan: Plan, seed: int, sample: int, purpose: int, words: Array, picks: Array) -> None:
    """Draw the picks of one sample. `words` is scratch from `philox.word_buffer`."""
    philox.words_of_sample(seed, sample, purpose, words)
    for w, product in enumerate(plan.products):
        first_try = words[uint64(w & 3), uint64(w >> 2)]
        fraction = philox.accepted(seed, sample, purpose, w, first_try, product)
        for i in range(plan.starts[w], plan.starts[w + 1]):
            fraction *= plan.bounds[i]
            picks[i] = fraction >> uint64(32)
            fraction &= uint64(0xFFFFFFFF)


@kernel
def draw_tile(plan: Plan, seed: int, first: int, words: Array, picks: Array) -> None:
    """Draw the picks, each below 256, of `LANES` samples from `first` on, into a tile."""
    philox.words_of_samples(seed, first, philox.DEALING, words)
    for w, product in enumerate(plan.products):
        row = words[w]
        for start in range(0, LANES, 16):
            if simd.count(simd.load(row, start, 16) * product < plan.thresholds[w]):
                for i in range(start, start + 16):
                    row[i] = philox.accepted(seed, first + i, philox.DEALING, w, row[i], product)
        for start in range(0, LANES, _STEP):
            # Long multiplication on 16-bit halves: processors have no faster high product.
            fraction = simd.load(row, start, _STEP)
            high, low = simd.astype(fraction >> 16, np.uint16), simd.astype(fraction, np.uint16)
            for i in range(plan.starts[w], plan.starts[w + 1]):
                bound = plan.bounds[i]
                pick, carry = simd.high_product(high, bound), simd.high_product(low, bound)
                high, low = high * bound + carry, low * bound
                pick += simd.astype(high < carry, np.uint16)
                simd.store(picks[i], start, simd.astype(pick, np.uint8))
