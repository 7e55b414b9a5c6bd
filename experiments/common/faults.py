"""Shuffles with the faults that keep being shipped. Each returns `count` rows of `n` items."""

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
        n, count, method=name, dtype=np.uint8, rng=rng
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
