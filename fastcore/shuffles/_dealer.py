"""Shuffle kernels. Each method is written twice, for rows and for tiles, with equal results."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastcore._core import checks, philox, simd
from fastcore._core.jit import Array, kernel, uint64
from fastcore.shuffles._picks import LANES, MAX_PRODUCT, Plan, draw_row, draw_tile, plan_for

METHODS = ("fisher-yates", "naive")
_FISHER_YATES, _NAIVE = range(len(METHODS))

MAX_ITEMS = MAX_PRODUCT
MAX_TILE_ITEMS = 256


class Dealer(NamedTuple):
    """All that one thread needs to shuffle: the method, the seed and scratch space."""

    method: int
    seed: int
    plan: Plan
    words: Array
    picks: Array


def check_method(name: str, method: object) -> str:
    """Return `method` if it names a shuffle."""
    return checks.choice(name, method, METHODS)


def row_dealer(method: str, n: int, seed: int) -> Dealer:
    """Prepare for `shuffle_row`."""
    plan = _plan(method, n)
    words = philox.word_buffer(len(plan.products))
    return Dealer(METHODS.index(method), uint64(seed), plan, words, np.empty(n, np.uint32))


def tile_dealer(method: str, n: int, seed: int) -> Dealer:
    """Prepare for `shuffle_tile`, with at most `MAX_TILE_ITEMS` items."""
    plan = _plan(method, n)
    words = simd.aligned((-(-len(plan.products) // 4) * 4, LANES), np.uint32)
    return Dealer(METHODS.index(method), uint64(seed), plan, words, new_tile(n))


def new_tile(n: int) -> Array:
    """Allocate a tile for `n` items."""
    return simd.aligned((n, LANES), np.uint8)


@lru_cache(maxsize=2)
def _plan(method: str, n: int) -> Plan:
    return plan_for(np.full(n, n) if method == "naive" else np.arange(1, n + 1))


@kernel
def shuffle_row(dealer: Dealer, sample: int, row: Array) -> None:
    """Write one sample's ordering of 0..n-1, by ordinary swaps."""
    draw_row(dealer.plan, dealer.seed, sample, dealer.words, dealer.picks)
    n = len(row)
    for i in range(n):
        row[i] = i
    for step in range(n):
        i = uint64(step if dealer.method == _NAIVE else n - 1 - step)
        j = dealer.picks[i]
        row[i], row[j] = row[j], row[i]


@kernel
def shuffle_tile(dealer: Dealer, first: int, tile: Array) -> None:
    """Write the orderings of `LANES` samples from `first` on, one a lane."""
    draw_tile(dealer.plan, dealer.seed, first, dealer.words, dealer.picks)
    if dealer.method == _NAIVE:
        _swap_upwards(dealer.picks, tile)
    else:
        _swap_downwards(dealer.picks, tile)


@kernel
def _swap_downwards(picks: Array, tile: Array) -> None:
    """Swap places n-1, ..., 0 each with a pick at or below it, without moving anything.

    The item that ends in a place is found by undoing the swaps, last first. It came from that
    place's pick; and wherever a higher place `i` picked the spot where it was, it came from `i`.
    """
    for place in range(len(tile)):
        item = simd.load(picks[place], 0, LANES)
        higher = simd.full(LANES, place, np.uint8)
        for i in range(place + 1, len(tile)):
            higher += 1
            item = simd.where(simd.load(picks[uint64(i)], 0, LANES) == item, higher, item)
        simd.store(tile[place], 0, item)


@kernel
def _swap_upwards(picks: Array, tile: Array) -> None:
    """Swap places 0, ..., n-1 each with any pick, by undoing the swaps as above."""
    for place in range(len(tile)):
        item = simd.full(LANES, place, np.uint8)
        for i in range(len(tile) - 1, -1, -1):
            pick = simd.load(picks[uint64(i)], 0, LANES)
            item = simd.where(item == i, pick, simd.where(item == pick, i, item))
        simd.store(tile[place], 0, item)
