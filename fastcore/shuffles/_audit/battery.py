"""The tests of an audit: what each needs, and what it finds in a tally."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import Array
from fastcore._core.text import counted, percentages
from fastcore.shuffles import _orderings
from fastcore.shuffles._audit import nulls
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._chi_square import (
    MIN_SHUFFLES,
    TestResult,
    cells_test,
    pools,
    positions_test,
    successions_test,
)

# An audit reads p-values near 1e-5, where the usual 5 a cell is too few.
_PER_ORDERING = 10
_PER_POOL = 40


class Test(NamedTuple):
    """A test. `needs` gives the samples that it takes for some items, or why none would do."""

    run: Callable[[Tally], TestResult]
    needs: Callable[[Items], int | str] = lambda items: MIN_SHUFFLES

    def obstacle(self, items: Items, samples: int) -> str | None:
        """Say why the test cannot run, if it cannot."""
        needed = self.needs(items)
        if isinstance(needed, str):
            return needed
        return f"needs {needed:,} samples" if samples < needed else None


def _shares(seen: float, expected: float, of: str = "shuffles") -> str:
    share, fair = percentages(seen, expected)
    return f"in {share} of {of}; {fair} expected"


def _worst(counts: Array, expected: Array | float) -> tuple[int, ...]:
    """Return the index of the count that is most standard deviations from what was expected."""
    deviations = np.abs(counts - expected) / np.sqrt(expected)
    return tuple(map(int, np.unravel_index(np.argmax(deviations), counts.shape)))


def _name(tally: Tally, item: int) -> str:
    label = f"item {checks.show(tally.items.labels[item])}"
    return f"a copy of {label}" if tally.items.copies[tally.items.codes[item]] > 1 else label


def _test_orderings(tally: Tally) -> TestResult:
    counts, labels = tally.counts.orderings, tally.items.labels
    chance = 1 / len(counts)
    (worst,) = _worst(counts, tally.samples * chance)
    row = [labels[item] for item in _orderings.ordering(len(labels), worst)]
    finding = f"the ordering {row} appears {_shares(counts[worst] / tally.samples, chance)}"
    return replace(cells_test(counts, np.full(len(counts), chance), 1), finding=finding)


def _orderings_needs(items: Items) -> int | str:
    needed = _PER_ORDERING * math.factorial(items.n)
    if items.n > _orderings.MAX_ITEMS:
        return f"needs {checks.roughly(needed)} samples, and at most {_orderings.MAX_ITEMS} items"
    return max(MIN_SHUFFLES, needed)


def _test_positions(tally: Tally) -> TestResult:
    counts, n = tally.counts.positions, tally.items.n
    place, item = _worst(counts, tally.samples / n)
    shares = _shares(counts[place, item] / tally.samples, 1 / n)
    finding = f"{_name(tally, item)} lands in place {place + 1} {shares}"
    return replace(positions_test(counts), finding=finding)


def _test_successions(tally: Tally) -> TestResult:
    counts, n = tally.counts.successions, tally.items.n
    first, second = _worst(counts + np.eye(n) * tally.samples / n, tally.samples / n)
    shares = _shares(counts[first, second] / tally.samples, 1 / n)
    finding = f"{_name(tally, second)} directly follows {_name(tally, first)} {shares}"
    return replace(successions_test(counts), finding=finding)


def _test_pairs(tally: Tally) -> TestResult:
    counts, n, pairs = tally.counts.pairs, tally.items.n, tally.samples // 2
    after, before = _worst(counts, pairs / n)
    shares = _shares(counts[after, before] / pairs, 1 / n, "pairs of shuffles")
    finding = f"the item in place {before + 1} is next in place {after + 1} {shares}"
    return replace(positions_test(counts), finding=finding)


def _histogram_test(null: Callable[[int], Array], noun: str) -> Test:
    """Test the count that has the null's name, such as `cycles`, pooling its thin tails."""

    def run(tally: Tally) -> TestResult:
        counts, chances = getattr(tally.counts, null.__name__), null(tally.items.n)
        starts = pools(tally.samples * chances, _PER_POOL)
        seen, expected = (
            np.add.reduceat(counts / tally.samples, starts),
            np.add.reduceat(chances, starts),
        )
        (worst,) = _worst(seen, expected)
        low, high = starts[worst], np.append(starts, len(counts))[worst + 1] - 1
        amount = f"{low} to " * int(low < high) + counted(int(high), noun)
        finding = f"{amount}: {_shares(seen[worst], expected[worst])}"
        return replace(cells_test(seen * tally.samples, expected, 1), finding=finding)

    def needs(items: Items) -> int:
        below = np.cumsum(null(items.n))
        even_split = np.minimum(below, 1 - below).max()
        return max(MIN_SHUFFLES, math.ceil(_PER_POOL / even_split))

    return Test(run, needs)


def _test_parity(tally: Tally) -> TestResult:
    """An ordering is odd when it has an odd number fewer cycles than items. The test is exact."""
    from scipy.special import betainc

    samples, odd = tally.samples, int(tally.counts.cycles[tally.items.n - 1 :: -2].sum())
    rarer = min(odd, samples - odd)
    pvalue = min(1.0, 2 * float(betainc(samples - rarer, rarer + 1, 0.5)))
    finding = f"the ordering is an odd permutation {_shares(odd / samples, 0.5)}"
    return TestResult((2 * odd - samples) ** 2 / samples, 1, pvalue, finding)


def _test_repeats(tally: Tally) -> TestResult:
    hashes, orderings = np.sort(np.concatenate(tally.hashes)), tally.items.orderings
    rows, repeats = len(hashes), int((hashes[1:] == hashes[:-1]).sum())
    finding = (
        f"{repeats:,} of the first {rows:,} shuffles repeat an earlier one; "
        f"{nulls.mean_repeats(rows, orderings):.2g} expected"
    )
    return TestResult(float(repeats), None, nulls.repeats_tail(repeats, rows, orderings), finding)


BATTERY = {
    "orderings": Test(_test_orderings, _orderings_needs),
    "positions": Test(_test_positions),
    "successions": Test(_test_successions, lambda i: MIN_SHUFFLES if i.n > 2 else "needs 3 items"),
    "fixed_points": _histogram_test(nulls.fixed_points, "fixed point"),
    "cycles": _histogram_test(nulls.cycles, "cycle"),
    "parity": Test(_test_parity),
    "rising_sequences": _histogram_test(nulls.rising_sequences, "rising sequence"),
    "repeats": Test(
        _test_repeats, lambda i: MIN_SHUFFLES if i.orderings > 3 else "needs 4 possible orderings"
    ),
    "pairs": Test(_test_pairs, lambda items: 2 * MIN_SHUFFLES),
}
