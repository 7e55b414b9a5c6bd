"""The manual's recipes for two puzzles of Advent of Code."""

import pytest

from fastcore import josephus
from tests.naive import josephus as naive


def across(n):
    return josephus.survivor(n, josephus.Steps([2, 1] if n % 2 else [1, 2], first=[n // 2 + 1]))


def value_after(value, last, step):
    rule = josephus.Steps([-step - 1], first=[-1])
    seat = josephus.eliminated(last + 1, rule, last - value, base=0)
    return last - josephus.elimination_index(last + 1, rule, (seat + 1) % (last + 1), base=0)


def test_stealing():
    for n in [*range(1, 250), 1025, 5000]:
        assert josephus.survivor(n, 2) == naive.stealing(n, across=False)
        assert across(n) == naive.stealing(n, across=True)


@pytest.mark.parametrize("power", [3, 3**13, 3**39, 3**99])
def test_stealing_across_by_powers_of_three(power):
    for n in power + 1, 2 * power - 1, 2 * power, 2 * power + 1, 3 * power:
        assert across(n) == max(n - power, 2 * n - 3 * power)


@pytest.mark.parametrize("step", [0, 1, 3, 348])
def test_spinlock(step):
    for last in [*range(1, 60), 2017, 6000]:
        ring = naive.spinlock(last, step)
        for value in 0, last // 2, last:
            assert value_after(value, last, step) == ring[(ring.index(value) + 1) % len(ring)]
