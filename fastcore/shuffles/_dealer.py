"""Shuffle kernels. Methods that swap are written for rows and for tiles, with equal results."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastcore._core import philox, simd
from fastcore._core.jit import Array, int64, kernel, uint64
from fastcore.shuffles._methods import NAIVE, RANDOM_SORT, RIFFLE, SATTOLO, parse_method
from fastcore.shuffles._picks import LANES, MAX_PRODUCT, Plan, draw_row, draw_tile, plan_for

MAX_ITEMS = MAX_PRODUCT
_MAX_TILE_ITEMS = 256


class Dealer(NamedTuple):
    """All that one thread needs to shuffle: the method, the seed and scratch space."""

    kind: int
    riffles: int
    seed: int
    plan: Plan
    words: Array
    picks: Array


def has_tiles(method: str, n: int) -> bool:
    """Say whether `shuffle_tile` can serve."""
    return n <= _MAX_TILE_ITEMS and parse_method(method)[0] not in (RANDOM_SORT, RIFFLE)


def row_dealer(method: str, n: int, seed: int) -> Dealer:
    """Prepare for `shuffle_row`."""
    kind, riffles = parse_method(method)
    plan = _plan(kind, n)
    words = philox.word_buffer(riffles * -(-n // 32) or len(plan.products))
    return Dealer(kind, riffles, uint64(seed), plan, words, np.empty(n, np.uint32))


def tile_dealer(method: str, n: int, seed: int) -> Dealer:
    """Prepare for `shuffle_tile`."""
    kind, riffles = parse_method(method)
    plan = _plan(kind, n)
    words = simd.aligned((-(-len(plan.products) // 4) * 4, LANES), np.uint32)
    return Dealer(kind, riffles, uint64(seed), plan, words, new_tile(n))


def new_tile(n: int) -> Array:
    """Allocate a tile for `n` items."""
    return simd.aligned((n, LANES), np.uint8)


@lru_cache(maxsize=2)
def _plan(kind: int, n: int) -> Plan:
    if kind == NAIVE:
        return plan_for(np.full(n, n))
    return plan_for(np.arange(n).clip(1) if kind == SATTOLO else np.arange(1, n + 1))


@kernel
def shuffle_row(dealer: Dealer, sample: int, row: Array) -> None:
    """Write one sample's ordering of 0..n-1."""
    n = len(row)
    for i in range(n):
        row[i] = i
    if dealer.kind == RIFFLE:
        _riffle(dealer, sample, row)
    elif dealer.kind == RANDOM_SORT:
        _sort_on_a_coin(dealer.seed, sample, row)
    else:
        draw_row(dealer.plan, dealer.seed, sample, philox.DEALING, dealer.words, dealer.picks)
        for step in range(n):
            i = uint64(step if dealer.kind == NAIVE else n - 1 - step)
            j = dealer.picks[i]
            row[i], row[j] = row[j], row[i]


@kernel
def _riffle(dealer: Dealer, sample: int, row: Array) -> None:
    """Toss a coin for each place. Tails places take the top packet in order, and heads the rest."""
    philox.words_of_sample(dealer.seed, sample, philox.DEALING, dealer.words)
    n, before = len(row), dealer.picks
    for riffle in range(dealer.riffles):
        first, heads = riffle * ((n + 31) >> 5), 0
        for place in range(n):
            before[place] = row[place]
            heads += _coin(dealer.words, first, place)
        top, bottom = 0, n - heads
        for place in range(n):
            coin = _coin(dealer.words, first, place)
            row[place] = before[uint64(top + coin * (bottom - top))]
            top, bottom = top + 1 - coin, bottom + coin


@kernel
def _coin(words: Array, first: int, toss: int) -> int:
    w = first + (toss >> 5)
    return int64(words[uint64(w & 3), uint64(w >> 2)]) >> (toss & 31) & 1


@kernel
def _sort_on_a_coin(seed: int, sample: int, row: Array) -> None:
    """Insertion sort, where each item moves left for as long as the coin shows heads."""
    toss, coins = 0, uint64(0)
    for item in range(1, len(row)):
        for place in range(item, 0, -1):
            if toss & 31 == 0:
                words = philox.block(
                    seed, uint64(sample), uint64(toss >> 7), uint64(philox.DEALING)
                )
                coins = words[toss >> 5 & 3]
            toss += 1
            if not coins >> uint64((toss - 1) & 31) & uint64(1):
                break
            row[place], row[place - 1] = row[place - 1], item


@kernel
def shuffle_tile(dealer: Dealer, first: int, tile: Array) -> None:
    """Write the orderings of `LANES` samples from `first` on, one a lane."""
    draw_tile(dealer.plan, dealer.seed, first, dealer.words, dealer.picks)
    if dealer.kind == NAIVE:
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
