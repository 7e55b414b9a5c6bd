"""Normal and exponential draws."""

import hashlib

import numpy as np
import pytest
from numba import njit
from scipy import stats

from fastcore import kernels, memory
from fastcore._core import ziggurat
from tests.naive import stream as naive

DISTRIBUTIONS = {"normal": stats.norm, "exponential": stats.expon}
PINNED = {"normal": "bef13f60bc7151de", "exponential": "01cc048dd365dfa0"}
"""Hashes of the first draws, which are part of the random stream."""


@njit
def compiled(is_normal, seed, count):
    rng, out = kernels.stream(seed, 0), np.empty(count)
    for i in range(count):
        out[i] = rng.normal() if is_normal else rng.exponential()
    return out


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_draws_follow_their_definition_in_python_and_in_kernels(name):
    rng, twin, ours = kernels.stream(1, 0), naive.Draws(1, 0), compiled(name == "normal", 1, 20_000)
    assert [getattr(rng, name)() for _ in ours] == ours.tolist()
    np.testing.assert_allclose(ours, [getattr(twin, name)() for _ in ours], rtol=1e-10)
    assert np.abs(ours).max() > getattr(naive, name.upper())[1]  # The tail was reached.
    assert hashlib.sha256(ours.astype("<f8")).hexdigest()[:16] == PINNED[name]


@pytest.mark.slow
@pytest.mark.parametrize("is_normal", [True, False])
def test_a_callers_fastmath_changes_no_bit(is_normal):
    fast = njit(fastmath=True)(compiled.py_func)
    assert (fast(is_normal, 1, 10**7) == compiled(is_normal, 1, 10**7)).all()


def p_value(draws, distribution):
    """Of a thousand equal cells, the first and the last are split further."""
    tail = np.geomspace(2e-6, 1e-3, 20, endpoint=False)
    cuts = np.concatenate([[0], tail, np.linspace(0, 1, 1001)[1:-1], 1 - tail[::-1], [1]])
    counts, _ = np.histogram(draws, distribution.ppf(cuts))
    return stats.chisquare(counts, np.diff(cuts) * len(draws)).pvalue


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_the_distribution_out_to_its_tail(name):
    draws, edge = compiled(name == "normal", 2, 10**7), getattr(ziggurat, name.upper())[1, 0]
    assert p_value(draws, DISTRIBUTIONS[name]) > 0.01
    short_tail = np.where(draws > edge, (draws + edge) / 2, draws)
    assert p_value(short_tail, DISTRIBUTIONS[name]) < 1e-6


@pytest.mark.parametrize("boxes", [ziggurat.NORMAL, ziggurat.EXPONENTIAL], ids=["normal", "exp"])
def test_every_box_has_the_same_area_up_to_the_peak(boxes):
    areas = boxes[:-1, 0] * np.diff(boxes[:, 1])
    np.testing.assert_allclose(areas, areas[0], rtol=1e-11)


def choose(mind, view, rng):
    return view.hidden[int(abs(rng.normal()) + 9 * rng.exponential()) % len(view.hidden)]


@pytest.mark.slow
def test_a_strategy_draws_them_from_its_own_words():
    player = memory.Strategy(choose, lambda mind, view, position, face: None, key="gauss")
    moves = memory.transcripts(20, 50, players=player, max_moves=1, rng=3).moves()
    twins = [naive.Draws(3, game, purpose=256) for game in range(50)]
    expected = [int(abs(twin.normal()) + 9 * twin.exponential()) % 40 for twin in twins]
    assert moves["first"].tolist() == expected
