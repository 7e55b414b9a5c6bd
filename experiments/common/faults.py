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
    """Rows 2, 4, ... reverse rows 1, 3, ..., counting from 0."""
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


def dealt_alike(kinds, share):
    """In a share of the rows, place 6 gets a card of the same kind as place 0, by a swap."""

    def shuffle(n, count, rng):
        rows = method("fisher-yates")(n, count, rng)
        for row in (rows[i] for i in np.flatnonzero(rng.random(count) < share)):
            at = 1 + rng.choice(np.flatnonzero(row[1:] % kinds == row[0] % kinds))
            row[6], row[at] = row[at], row[6]
        return rows

    return shuffle


def renamed(shuffle):
    """The cards have names that say nothing of their order before the shuffle."""
    return lambda n, count, rng: rng.permutation(n)[shuffle(n, count, rng)]


def one_deck_left(in_place):
    def shuffle(n, count, rng):
        rows = method("fisher-yates")(n, count, rng)
        rows[rng.integers(count)] = [*range(in_place), *rng.permutation(range(in_place, n))]
        return rows

    return shuffle


def carried_over_for_a_while(n, count, rng):
    rows, start, stop = method("fisher-yates")(n, count, rng), count * 17 // 100, count * 13 // 40
    rows[start:stop] = rows[start - 1][carried_over(n, stop - start, rng)]
    return rows


def partitions_share_a_seed(n, count, rng):
    """Rows are hashed into four equal partitions, each of which gets the same shuffle."""
    partitions = np.sort(rng.permutation(n).reshape(4, -1))
    return np.array([partitions[:, rng.permutation(n // 4)].ravel() for _ in range(count)])


LANDS = ("land",) * 24 + ("spell",) * 36
SUITS = tuple(card // 13 for card in range(52))


def better_of_two_hands(n, count, rng):
    """Keep the hand whose lands are nearer to the deck's share."""
    both = method("fisher-yates")(n, 2 * count, rng)[:, :7].reshape(count, 2, 7)
    better = np.abs((both < 24).sum(axis=2) - 2.8).argmin(axis=1)
    return np.array(LANDS)[both[np.arange(count), better]]


def never_a_flush(n, count, rng):
    hands = method("fisher-yates")(n, count + count // 50, rng)[:, :5]
    return hands[np.ptp(hands // 13, axis=1) > 0][:count]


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
    "places 1 and 7 always hold a pair": Case(dealt_alike(13, 1), 52, 2000),
    "places 1 and 7 always hold one suit": Case(dealt_alike(4, 1), 52, 2000),
    "a pair there in a fifth of the rows, under any names": Case(
        renamed(dealt_alike(13, 0.2)), 52, 20_000
    ),
    "one suit there in a fifth of the rows, under any names": Case(
        renamed(dealt_alike(4, 0.2)), 52, 20_000
    ),
    "7 riffles, under any names": Case(renamed(method("riffle:7")), 52, 1000),
    "one deck never shuffled": Case(one_deck_left(52), 52, 100_000),
    "one deck with its top 30 in place": Case(one_deck_left(30), 52, 100_000),
    "a deck carried over in a sixth of the rows": Case(carried_over_for_a_while, 52, 200_000),
    "four partitions shuffled with one seed": Case(partitions_share_a_seed, 10**5, 1),
    "the better of two opening hands kept": Case(
        better_of_two_hands, 60, 300, (("items", LANDS), ("hand", 7))
    ),
    "a dealer who never gives a flush, with `groups=`": Case(
        never_a_flush, 52, 20_000, (("hand", 5), ("groups", SUITS))
    ),
}
