import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore._core import philox
from tests.naive import stream
from tests.published import SHUFFLES

u64 = np.uint64


@pytest.mark.parametrize("case", SHUFFLES["philox4x32_10"]["values"])
def test_known_answers(case):
    a, b, c, d, k0, k1, *expected = (int(word, 16) for word in case.split())
    assert list(philox.block(u64(k0 | k1 << 32), u64(a | b << 32), u64(c), u64(d))) == expected
    assert list(stream.philox((a, b, c, d), (k0, k1))) == expected


@given(st.integers(0, 2**64 - 1), st.sampled_from([0, 2**32 - 3, 10**15]), st.integers(0, 300))
def test_both_bulk_layouts_hold_the_defined_words(seed, first, purpose):
    across, along = np.empty((8, 32), np.uint32), philox.word_buffer(40)
    philox.words_of_samples(u64(seed), first, purpose, across)
    philox.words_of_sample(u64(seed), first, purpose, 0, along)
    assert across.tolist() == [
        [stream.word(seed, first + i, purpose, w) for i in range(32)] for w in range(8)
    ]
    assert along[:40].tolist() == [stream.word(seed, first, purpose, w) for w in range(40)]


@given(st.integers(0, 2**64 - 1), st.sampled_from([0, 10**15]), st.integers(0, 2**31))
def test_words_in_bulk_are_the_defined_words_in_order(seed, sample, block):
    words = philox.word_buffer(256)
    philox.words_in_bulk(u64(seed), sample, 3, block, words)
    assert words.tolist() == [stream.word(seed, sample, 3, 4 * block + w) for w in range(256)]


def test_rejection_is_forced_by_a_bound_that_rejects_half_of_all_words():
    bound, most = 2**31 + 1, 0
    for w in range(300):
        expected, attempts = stream.below(bound, 5, 9, 1, w)
        word = philox.accepted(u64(5), 9, 1, w, stream.word(5, 9, 1, w), bound)
        assert word * bound >> 32 == expected
        most = max(most, attempts)
    assert most >= 4


def test_seeds():
    assert philox.seed_from(2**64 - 1) == 2**64 - 1
    assert philox.seed_from(None) != philox.seed_from(None)
    generator = np.random.default_rng(3)
    first = philox.seed_from(generator)
    assert first == philox.seed_from(np.random.default_rng(3)) != philox.seed_from(generator)
