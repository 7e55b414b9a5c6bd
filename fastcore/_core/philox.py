"""The random stream: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) and bounded integers.

Philox turns a key and a counter into a block of four 32-bit words. It keeps no state, so any
word of any sample can be drawn anywhere, in any order:

    key     = (seed low, seed high)
    counter = (sample low, sample high, block, purpose + 2**16 * attempt)

Word `w` of a sample is word ``w % 4`` of block ``w // 4``. The attempt is 0, and counts up
while that word is rejected. None of this may change under one `STREAM` version.
"""

import secrets
from typing import TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, UInt32Array, UInt64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.simd import Vector

STREAM = 1

# Purposes: each has words of its own, so that one use of randomness never disturbs another.
DEALING = 0
TIE_BREAKING = 1
VERIFYING = 2
MAKING_DECKS = 3
LAYING_OUT = 4
HASHING = 5
USERS = 6
UNDOING_WEIGHTS = 7
CHOOSING = 256  # Plus the player's seat.

Rng: TypeAlias = int | np.integer | np.random.Generator | None

_LANES = 8
_ROUNDS = 10
BLOCKS_AT_ONCE = simd.REGISTER // 2  # Two registers of them hide the time that a product takes.
WORDS_AT_ONCE = 4 * _LANES
_LOW = uint64(0xFFFFFFFF)
_HALF = uint64(32)
_MULTIPLIERS = uint64(0xD2511F53), uint64(0xCD9E8D57)
_KEY_STEPS = uint64(0x9E3779B9), uint64(0xBB67AE85)
_NEXT_ATTEMPT = 1 << 16


def seed_from(rng: Rng) -> int:
    """Turn a user's ``rng=`` into the 64-bit seed that repeats the run."""
    if rng is None:
        return secrets.randbits(64)
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(2**64, dtype=np.uint64))
    return checks.integer("rng", rng, 0, 2**64 - 1, also="a numpy.random.Generator or None")


@kernel
def block(seed: int, sample: int, number: int, purpose: int) -> tuple[int, ...]:
    """Return the four words of a block. All are uint64."""
    state = sample, sample >> _HALF, number, purpose, seed, seed >> _HALF
    for _ in range(_ROUNDS):
        state = _round(state)
    a, b, c, d, _, _ = state
    return a & _LOW, b & _LOW, c & _LOW, d & _LOW


@kernel
def blocks(seed: int, samples: Vector, numbers: Vector, purposes: Vector) -> tuple[Vector, ...]:
    """Make a `block` in each lane. `samples` are uint64, and the other vectors uint32."""
    low, high = simd.astype(samples, np.uint32), simd.astype(samples >> _HALF, np.uint32)
    state = low, high, simd.swap_middles(numbers), simd.swap_middles(purposes), seed, seed >> _HALF
    # Ten rounds, spelled out: LLVM leaves a loop of wide vectors rolled, which is slower.
    state = _packed_round(_packed_round(_packed_round(_packed_round(_packed_round(state)))))
    state = _packed_round(_packed_round(_packed_round(_packed_round(_packed_round(state)))))
    a, b, c, d, _, _ = state
    return a, b, simd.swap_middles(c), simd.swap_middles(d)


@kernel
def _packed_round(state: tuple[Vector, ...]) -> tuple[Vector, ...]:
    """Do as `_round` does, in uint32 lanes. Those of `c` and `d` have their middles swapped."""
    a, b, c, d, key0, key1 = state
    left_high, left = simd.swapped_product(a, _MULTIPLIERS[0])
    right_high, right = simd.swapped_product(c, _MULTIPLIERS[1])
    a, c = right_high ^ (b ^ key0), left_high ^ (d ^ key1)
    return a, right, c, left, key0 + _KEY_STEPS[0], key1 + _KEY_STEPS[1]


@kernel
def _round(state: tuple[Vector, ...]) -> tuple[Vector, ...]:
    """Mix four words with the key, and step the key. Bits above the low 32 are ignored."""
    a, b, c, d, key0, key1 = state
    left, right = (a & _LOW) * _MULTIPLIERS[0], (c & _LOW) * _MULTIPLIERS[1]
    a, c = (right >> _HALF) ^ (b ^ key0), (left >> _HALF) ^ (d ^ key1)
    return a, right, c, left, key0 + _KEY_STEPS[0], key1 + _KEY_STEPS[1]


@kernel
def words_of_samples(seed: int, first: int, purpose: int, out: UInt32Array) -> None:
    """Fill ``out[w, i]`` with word `w` of sample ``first + i``, in whole blocks of 4 by 32."""
    purposes = simd.full(BLOCKS_AT_ONCE, purpose, np.uint32)
    for number in range(len(out) // 4):
        numbers = simd.full(BLOCKS_AT_ONCE, number, np.uint32)
        for i in range(0, out.shape[1], BLOCKS_AT_ONCE):
            samples = simd.arange(BLOCKS_AT_ONCE, np.uint64) + (first + i)
            words = blocks(seed, samples, numbers, purposes)
            for w in range(4):
                simd.store(out[4 * number + w], i, words[w])


@kernel
def words_of_sample(seed: int, sample: int, purpose: int, first: int, out: UInt32Array) -> None:
    """Fill a `word_buffer` with the words of one sample, from block `first` on."""
    simd.keep_out_of_line()
    keys, samples = simd.full(_LANES, seed, np.uint64), simd.full(_LANES, sample, np.uint64)
    purposes = simd.full(_LANES, purpose, np.uint64)
    for start in range(0, len(out), WORDS_AT_ONCE):
        numbers = simd.arange(_LANES, np.uint64) + (first + (start >> 2))
        state = samples, samples >> _HALF, numbers, purposes, keys, keys >> _HALF
        for _ in range(_ROUNDS // 2):  # Unrolled, it would first spend as long on the rounds' keys.
            state = _round(_round(state))
        a, b, c, d, _, _ = state
        even = simd.interleave(simd.astype(a, np.uint32), simd.astype(c, np.uint32))
        odd = simd.interleave(simd.astype(b, np.uint32), simd.astype(d, np.uint32))
        simd.store(out, start, simd.interleave(even, odd))


@kernel
def words_in_bulk(seed: int, sample: int, purpose: int, first: int, out: UInt32Array) -> None:
    """Do as `words_of_sample` does, in two thirds of the time, for a multiple of 128 words.

    Blocks are dealt to the lanes so that transposing every four lanes puts their words in order.
    """
    simd.keep_out_of_line()
    samples = simd.full(BLOCKS_AT_ONCE, sample, np.uint64)
    purposes = simd.full(BLOCKS_AT_ONCE, purpose, np.uint32)
    lanes = simd.arange(BLOCKS_AT_ONCE, np.uint32)
    numbers = (lanes & 3) * (BLOCKS_AT_ONCE // 4) + (lanes >> 2)
    for start in range(0, len(out), 4 * BLOCKS_AT_ONCE):
        a, b, c, d = blocks(seed, samples, numbers + (first + (start >> 2)), purposes)
        even, odd = simd.interleave_fours(a, c), simd.interleave_fours(b, d)
        rows = simd.interleave_fours(even[0], odd[0]) + simd.interleave_fours(even[1], odd[1])
        for row in range(4):
            simd.store(out, start + row * BLOCKS_AT_ONCE, rows[row])


def word_buffer(words: int) -> UInt32Array:
    """Allocate room for `words_of_sample` to write at least this many words."""
    return np.empty(-(-words // WORDS_AT_ONCE) * WORDS_AT_ONCE, np.uint32)


def long_words(seed: int, sample: int, purpose: int, count: int) -> UInt64Array:
    """Return a sample's first words in pairs, as uint64 with the low half first."""
    words = word_buffer(2 * count)
    words_of_sample(uint64(seed), sample, purpose, 0, words)
    return words.view(np.uint64)[:count]


def uniforms(seed: int, sample: int, purpose: int, count: int) -> FloatArray:
    """Return floats from 0 up to 1."""
    return np.asarray((long_words(seed, sample, purpose, count) >> 11) / 2**53)


@kernel
def accepted(seed: int, sample: int, purpose: int, w: int, word: int, bound: int) -> int:
    """Return word `w`, drawn again until ``word * bound >> 32`` is exactly uniform below `bound`.

    This is Lemire's rule: reject while the product's low half is below 2**32 mod `bound`.
    `word` is the first attempt, which callers draw in bulk. See Lemire, "Fast random integer
    generation in an interval", 2019.
    """
    result, factor = uint64(word), uint64(bound)
    if simd.rarely(result * factor & _LOW < factor):  # The remainder is below the bound.
        return _drawn_again(seed, sample, purpose, w, result, factor)
    return result


@kernel
def _drawn_again(seed: int, sample: int, purpose: int, w: int, word: int, bound: int) -> int:
    simd.keep_out_of_line()
    while word * bound & _LOW < (uint64(1) << _HALF) % bound:
        purpose += _NEXT_ATTEMPT
        word = block(seed, uint64(sample), uint64(w >> 2), uint64(purpose))[w & 3]
    return word
