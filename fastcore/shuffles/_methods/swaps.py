"""What the shuffles that swap share: their random indices, kernels and exact probabilities.

A place's *pick* is the random index that it is swapped with. One 32-bit random word gives several.
Read as a fraction, it is multiplied by each pick's bound in turn: the whole part is the pick, and
the fraction serves the next. That is one bounded draw below the product of the bounds, written in
mixed radix, so one rejection test makes all its picks exactly uniform.
A *tile* holds `LANES` shuffles, or their picks, as ``uint8[place, lane]``, one in each SIMD lane.

Lemire (2019), "Fast random integer generation in an interval".
Brackett-Rozinsky and Lemire (2025), "Batched ranged random integer generation".
"""

from abc import abstractmethod
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import FloatArray, Int64Array, IntArray, UInt8Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words
from fastcore._run import stop_if_cancelled
from fastcore.shuffles import _orderings
from fastcore.shuffles._methods.method import Method
from fastcore.shuffles._methods.tiles import LANES, new_tile, new_tile_words

# A word serves picks while their bounds multiply to at most this, so that fewer than one word
# in 256 is rejected. Changing it would change what every seed gives.
MAX_PRODUCT = 2**24
_SIMD_WIDTH = 64  # The lanes of a tile that are worked on at once.


class Plan(NamedTuple):
    """Which word gives which picks: word `w`, those from ``starts[w]`` to ``starts[w + 1]``."""

    bounds: UInt32Array
    starts: UInt32Array
    products: UInt32Array
    thresholds: UInt32Array
    """For each word, the product of its bounds, and Lemire's rejection threshold for that."""
    word_of: UInt32Array
    """For each pick, the index of its word."""
    before: UInt32Array
    """For each pick, the product of the earlier bounds of its word."""


def plan_for(bounds: IntArray) -> Plan:
    """Share picks out among words, in order, as many to each word as it can serve."""
    bounds = bounds.astype(np.uint32)
    word_of, before = np.empty_like(bounds), np.empty_like(bounds)
    starts = np.zeros(len(bounds) + 1, np.uint32)
    stop_if_cancelled()  # For millions of picks, each step here is long.
    _group(bounds, word_of, before, starts)
    stop_if_cancelled()
    starts = starts[: word_of[-1] + 2]
    products = (before * bounds)[starts[1:] - 1]
    return Plan(bounds, starts, products, -products % products, word_of, before)


@kernel
def _group(
    bounds: UInt32Array, word_of: UInt32Array, before: UInt32Array, starts: UInt32Array
) -> None:
    w, product = 0, 1
    for i, bound in enumerate(bounds):
        if product * bound > MAX_PRODUCT:
            w, product = w + 1, 1
        word_of[i], before[i] = w, product
        starts[w + 1] = i + 1
        product *= bound


@kernel
def draw_row(plan: Plan, words: Words, picks: UInt32Array) -> None:
    """Draw the picks of the sample that `words` has started."""
    words.fractions(plan.products, picks)  # A word for each product, redrawn if it was rejected.
    for place in range(len(plan.bounds) - 1, -1, -1):  # In place, as word_of[place] <= place.
        picks[uint64(place)] = picks[plan.word_of[uint64(place)]]
    for i in range(len(plan.bounds)):
        picks[i] = pick_from(picks[i], plan.before[i], plan.bounds[i])


@kernel
def pick_from(word: int, before: int, bound: int) -> int:
    """Read a pick off a word, whose earlier bounds multiply to `before`."""
    fraction = uint64(word) * uint64(before) & uint64(0xFFFFFFFF)
    return fraction * uint64(bound) >> uint64(32)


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
            for start in range(0, LANES, _SIMD_WIDTH):
                # Long multiplication on 16-bit halves: processors have no faster high product.
                fraction = simd.load(row, start, _SIMD_WIDTH)
                high, low = simd.astype(fraction >> 16, np.uint16), simd.astype(fraction, np.uint16)
                for i in range(plan.starts[w], plan.starts[w + 1]):
                    bound = plan.bounds[i]
                    pick, carry = simd.high_product(high, bound), simd.high_product(low, bound)
                    high, low = high * bound + carry, low * bound
                    pick += simd.astype(high < carry, np.uint16)
                    simd.store(self.tile[i], start, simd.astype(pick, np.uint8))


def tile_picks(plan: Plan, seed: int) -> TilePicks:
    """Allocate the workspace of `TilePicks.draw_tile`."""
    return TilePicks(
        plan, uint64(seed), new_tile_words(len(plan.products)), new_tile(len(plan.bounds))
    )


class Swapping(Method):
    """A method that swaps each place with a pick."""

    @staticmethod
    @abstractmethod
    def bounds(n: int) -> IntArray:
        """Return the exclusive upper bound of each place's pick."""

    @classmethod
    @lru_cache(maxsize=2)
    def plan(cls, n: int) -> Plan:
        """Decide which 32-bit random word gives each pick."""
        return plan_for(cls.bounds(n))


@struct
class DownwardRows(NamedTuple):
    """Swaps places n-1, ..., 0 each with its pick, which is at or below it."""

    plan: Plan

    def shuffle_row(self, words: Words, row: IntArray, scratch: UInt32Array) -> None:
        draw_row(self.plan, words, scratch)
        for place in range(len(row) - 1, 0, -1):
            i, j = uint64(place), scratch[uint64(place)]
            row[i], row[j] = row[j], row[i]


@struct
class DownwardTiles(NamedTuple):
    """Makes the same swaps without moving anything.

    The item that ends in a place is found by undoing the swaps, last first. It came from that
    place's pick; and wherever a higher place `i` picked the spot where it was, it came from `i`.
    """

    picks: TilePicks

    def shuffle_tile(self, first: int, tile: UInt8Array) -> None:
        self.picks.draw_tile(first)
        picks = self.picks.tile
        # Until its turn, each row holds the step from its pick up to itself. Adding that is
        # quicker than choosing between two vectors.
        for i in range(len(tile)):
            simd.store(tile, i * LANES, i - simd.load(picks, i * LANES, LANES))
        for place in range(len(tile)):
            item = simd.load(picks, place * LANES, LANES)
            for i in range(place + 1, len(tile)):
                is_picked = simd.load(picks, i * LANES, LANES) == item
                item += simd.where(is_picked, simd.load(tile, i * LANES, LANES), 0)
            simd.store(tile, place * LANES, item)


def after_swaps(orderings: UInt8Array, steps: Iterable[tuple[int, int]]) -> FloatArray:
    """Return each ordering's chance, if each step swaps its place with a pick below its bound."""
    paths = np.zeros(len(orderings), np.int64)  # How many sequences of picks lead to each.
    paths[0] = 1
    for place, bound in steps:
        after = np.zeros_like(paths)
        for pick in range(bound):
            _add_swapped(orderings, place, pick, paths, after)
        paths = after
    return np.asarray(paths / paths.sum())


@kernel
def _add_swapped(rows: UInt8Array, i: int, j: int, paths: Int64Array, after: Int64Array) -> None:
    for index, row in enumerate(rows):
        if paths[index]:
            row[i], row[j] = row[j], row[i]
            after[_orderings.rank(row)] += paths[index]
            row[i], row[j] = row[j], row[i]
