import math
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from fastcore import memory
from tests.naive import memory as naive
from tests.published import MEMORY


@pytest.mark.parametrize(("pairs", "expected"), MEMORY["expected_moves"]["values"].items())
def test_published_means(pairs, expected):
    assert memory.expected_moves(int(pairs)) == pytest.approx(expected, rel=1e-13)


def test_published_distribution():
    expected = np.zeros(16)
    for moves, chance in MEMORY["distribution_8_pairs"]["values"].items():
        expected[int(moves)] = Fraction(chance)
    np.testing.assert_allclose(memory.moves_distribution(8), expected, rtol=1e-14)
    assert memory.expected_moves(8, exact=True) == Fraction(558242, 45045)


@pytest.mark.parametrize("pairs", range(1, 6))
def test_brute_force_over_every_board(pairs):
    boards = naive.all_boards(pairs)
    moves = [naive.perfect_moves(board) for board in boards]
    assert len({tuple(board) for board in boards}) == math.prod(range(1, 2 * pairs, 2))
    assert memory.play(boards).tolist() == moves
    assert memory.expected_moves(pairs, exact=True) == Fraction(sum(moves), len(moves))
    assert memory.expected_moves(pairs) == pytest.approx(sum(moves) / len(moves), rel=1e-15)
    shares = [Counter(moves)[m] / len(moves) for m in range(2 * pairs)]
    np.testing.assert_allclose(memory.moves_distribution(pairs), shares, rtol=1e-14)


@pytest.mark.parametrize("pairs", [1, 7, 8, 9, 33])
def test_the_table_matches_a_case_by_case_recursion(pairs):
    @cache
    def moves(k, u):
        cards = k + 2 * u
        if u <= 0:
            return k
        second = moves(k, u - 1) + k * (1 + moves(k, u - 1)) + (2 * u - 2) * moves(k + 2, u - 2)
        return 1 + (k and k / cards * moves(k - 1, u)) + 2 * u / cards * second / (cards - 1)

    sizes = range(pairs + 1)
    expected = [[moves(k, u) if k + u <= pairs else np.nan for u in sizes] for k in sizes]
    np.testing.assert_allclose(memory.expected_moves_table(pairs), expected, rtol=1e-13)


def test_the_four_forms_agree_on_large_boards():
    assert memory.expected_moves(200) == pytest.approx(
        memory.expected_moves(200, exact=True), 1e-14
    )
    chances = memory.moves_distribution(1000)
    assert chances.sum() == pytest.approx(1, abs=1e-12)
    assert chances @ np.arange(2000) == pytest.approx(memory.expected_moves(1000), rel=1e-12)
    assert memory.expected_moves_table(5000)[0, 5000] == memory.expected_moves(5000)


def test_the_largest_board_is_near_the_asymptote():
    line = (3 - 2 * math.log(2)) * 100_000 + 7 / 8 - 2 * math.log(2)
    assert memory.expected_moves(100_000) == pytest.approx(line, abs=1e-5)
