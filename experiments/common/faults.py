"""Shuffles with the faults that keep being shipped. Each returns `count` rows of `n` items."""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastcore import shuffles


def by_swaps(n, count, places, pick):
    """Swap each of `places` with ``pick(place)``, in all rows at once."""
    columns, rows = np.arange(n, dtype=np.uint8).repeat(count).reshape(n, count), np.arange(count)
    for i in places:
        j = pick(i)
        columns[i], columns[j, rows] = columns[j, rows], columns[i].copy()
    return columns.T


def method(name):
    return lambda n, count, rng: shuffles.permutations(
        n, count, method=name, dtype=np.min_scalar_type(n), rng=rng
    )


def never_the_last_place(n, count, rng):
    return by_swaps(n, count, range(n - 2), lambda i: rng.integers(i, n - 1, count))


def byte_modulo(n, count, rng):
    return by_swaps(
        n, count, range(n - 1, 0, -1), lambda i: rng.integers(256, size=count) % (i + 1)
    )


def one_swap_short(n, count, rng):
    return by_swaps(n, count, range(n - 1, 1, -1), lambda i: rng.integers(i + 1, size=count))


def small_seed(n, count, rng):
    """A fair Fisher-Yates, driven by SplitMix64 from a new 32-bit seed for each shuffle."""
    seeds = rng.integers(2**32, size=count, dtype=np.uint64)

    def pick(i):
        z = seeds + np.uint64(i * 0x9E3779B97F4A7C15 % 2**64)
        z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
        return (z ^ z >> 31) % np.uint64(i + 1)

    return by_swaps(n, count, range(n - 1, 0, -1), pick)


def printed_twice(n, count, rng):
    return method("fisher-yates")(n, count // 2, rng).repeat(2, axis=0)


FAULTS = {
    "naive swaps": method("naive"),
    "Sattolo": method("sattolo"),
    "a sort on a coin flip": method("random-sort"),
    "an index that never reaches the last place": never_the_last_place,
    "one random byte modulo i": byte_modulo,
    "a loop that stops one swap early": one_swap_short,
    "a new 32-bit seed each time": small_seed,
    "7 riffles": method("riffle:7"),
    "every shuffle printed twice": printed_twice,
}


def through_a_buffer(size):
    """A data loader's: yield any row of a buffer, and put the next row in its place."""

    def shuffle(n, count, rng):
        rows = []
        for _ in range(count):
            buffer, row = list(range(size)), []
            for item, at in enumerate(rng.integers(size, size=n - size).tolist(), size):
                row.append(buffer[at])
                buffer[at] = item
            rows.append(row + rng.permutation(buffer).tolist())
        return np.array(rows)

    return shuffle


def rising_weights(n, count, rng):
    """Draw without replacement, by weights from 1 to 1.2."""
    return np.argsort(rng.exponential(size=(count, n)) / np.linspace(1, 1.2, n))


def top_card_copied(n, count, rng):
    rows = method("fisher-yates")(n, count, rng)
    for i in np.flatnonzero(rng.random(count - 2) < 0.05) + 2:
        top = rows[i - 2, 0]
        rows[i, rows[i] == top], rows[i, 0] = rows[i, 0], top
    return rows


def reversed_in_turn(n, count, rng):
    """Rows 2, 4, ... reverse rows 1, 3, ..., counting from 0, which `pairs` never compares."""
    rows = method("fisher-yates")(n, count, rng)
    rows[2::2] = rows[1:-1:2, ::-1]
    return rows


def carried_over(n, count, rng):
    """The deck is picked up as it lies, and riffled five times."""
    moves = method("riffle:5")(n, count, rng)
    return np.array(list(itertools.accumulate(moves, lambda deck, move: deck[move])))


def affine_map(n, count, rng):
    factors = (a for a in iter(lambda: int(rng.integers(n)), None) if math.gcd(a, n) == 1)
    return np.array([(next(factors) * np.arange(n) + rng.integers(n)) % n for _ in range(count)])


def shards_only(n, count, rng):
    return np.array([rng.permutation(np.arange(n).reshape(100, -1)).ravel() for _ in range(count)])


def missing_ball(n, count, rng):
    return np.sort(method("fisher-yates")(n - 1, count, rng)[:, :6]) + 1


class Case(NamedTuple):
    """A fault, a size at which it must be caught, and what the audit is told."""

    shuffle: Callable
    n: int
    samples: int
    options: tuple = ()

    def audit(self, samples, rng):
        return shuffles.audit(self.shuffle(self.n, samples, rng), **dict(self.options))


LOTTERY = ("n", 49), ("hand", 6), ("ordered", False)
CASES = {
    "a loader's buffer of 1,500": Case(through_a_buffer(1500), 2000, 100),
    "weights that rise by 20% from first to last": Case(rising_weights, 52, 1000),
    "naive swaps of many items": Case(method("naive"), 1000, 100),
    "the top card copied from two rows earlier, in 5% of rows": Case(top_card_copied, 52, 20_000),
    "every second row reverses the last, from an odd row on": Case(reversed_in_turn, 52, 2000),
    "5 riffles of the last deal's deck": Case(carried_over, 52, 200),
    "a loader's buffer of 100,000": Case(through_a_buffer(10**5), 10**6, 1),
    "an affine map of the index": Case(affine_map, 10**6, 1),
    "100 shards shuffled, but not their rows": Case(shards_only, 10**6, 1),
    "a lottery of 6 balls that never draws the last": Case(missing_ball, 49, 2000, LOTTERY),
}
