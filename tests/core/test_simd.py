"""Each operation on vectors gives what NumPy gives on arrays."""

import itertools

import numba
import numpy as np
import pytest

from fastcore._core.compiler import simd

LANES = 16
INTEGERS = [np.uint8, np.int32, np.uint64]
REALS = [np.float32, np.float64]


def numbers(dtype, seed):
    """Return a vector's worth. Integers start with the extremes, and span their whole type."""
    rng = np.random.default_rng(seed)
    if dtype in REALS:
        return rng.normal(scale=100, size=LANES).astype(dtype)
    limits = np.iinfo(dtype)
    values = rng.integers(limits.min, limits.max, LANES, dtype, endpoint=True)
    values[:3] = limits.min, limits.max, 5
    return values


def arithmetic(a, b):
    return a + b, a - b, a * b, a + 5, 5 - a, 5 * a


def bitwise(a, b):
    return a & b, a | b, a ^ b, a & 5, 5 ^ a, a << 3, a >> 3, a << (b & 7), a >> (b & 7)


def in_place(a, b):
    total = a + 0
    total += b
    total *= a
    total -= 3
    total ^= b
    total |= 5
    total &= a
    return (total,)


def comparisons(a, b):
    return a == b, a != b, a < b, a <= b, a > b, a >= b, a < 5, (a > 5) & (b > 5), (a > 5) | (a < b)


def on_vectors(function, a, b):
    """Run a function of two operands on vectors, and return its results as rows."""
    compiled = numba.njit(function)

    @numba.njit
    def run(a, b, rows):
        for i, vector in enumerate(compiled(simd.load(a, 0, LANES), simd.load(b, 0, LANES))):
            simd.store(rows[i], 0, vector)

    rows = np.zeros_like(function(a, b))
    run(a, b, rows)
    return rows


@pytest.mark.parametrize("dtype", INTEGERS + REALS)
def test_arithmetic_keeps_the_type_of_the_lanes(dtype):
    a, b = numbers(dtype, 1), numbers(dtype, 2)
    np.testing.assert_array_equal(on_vectors(arithmetic, a, b), arithmetic(a, b))


@pytest.mark.parametrize("function", [bitwise, in_place])
@pytest.mark.parametrize("dtype", INTEGERS)
def test_operators_on_integers(function, dtype):
    a, b = numbers(dtype, 1), numbers(dtype, 2)
    np.testing.assert_array_equal(on_vectors(function, a, b), function(a, b))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_comparisons_give_masks_that_convert_and_count(dtype):
    compare = numba.njit(comparisons)

    @numba.njit
    def run(a, b, rows, counts):
        for i, mask in enumerate(compare(simd.load(a, 0, LANES), simd.load(b, 0, LANES))):
            simd.store(rows[i], 0, simd.astype(mask, np.uint8))
            counts[i] = simd.count(mask)

    a, b = numbers(dtype, 1), numbers(dtype, 2)
    expected = np.array(comparisons(a, b))
    rows, counts = np.zeros(expected.shape, np.uint8), np.zeros(len(expected), int)
    run(a, b, rows, counts)
    np.testing.assert_array_equal(rows, expected)
    np.testing.assert_array_equal(counts, expected.sum(axis=1))


def test_load_and_store_touch_only_their_lanes_at_any_alignment():
    @numba.njit
    def copy(source, target):
        simd.store(target, 3, simd.load(source, 1, LANES))

    source, target = np.arange(1, 41, dtype=np.uint16), np.zeros(40, np.uint16)
    expected = target.copy()
    expected[3 : 3 + LANES] = source[1 : 1 + LANES]
    copy(source, target)
    np.testing.assert_array_equal(target, expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
def test_none_lanes_are_a_cache_line(dtype):
    @numba.njit
    def copy(source, target):
        simd.store(target, 0, simd.load(source, 0, None))

    target = np.zeros(100, dtype)
    copy(np.ones(100, dtype), target)
    assert np.count_nonzero(target) * target.itemsize == simd.LINE


def test_bounds_are_checked_when_numba_checks_them():
    @numba.njit(boundscheck=True)
    def copy(row, source, target):
        simd.store(row, target, simd.load(row, source, LANES))

    row = np.zeros(LANES + 1, np.int32)
    copy(row, 1, 1)
    for source, target in (2, 0), (0, 2), (-1, 0):
        with pytest.raises(IndexError):
            copy(row, source, target)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (np.zeros(2 * LANES)[::2], np.zeros(LANES)),
        (np.zeros((LANES, LANES)).T, np.zeros(LANES)),
        (np.zeros(LANES), np.zeros(LANES, np.float32)),
    ],
    ids=["strided", "a table by columns", "another type"],
)
def test_an_array_that_would_be_misread_does_not_compile(source, target):
    @numba.njit
    def copy(source, target):
        simd.store(target, 0, simd.load(source, 0, LANES))

    with pytest.raises(numba.TypingError):
        copy(source, target)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.float64])
def test_full_and_arange(dtype):
    @numba.njit
    def run(value, filled, counted):
        simd.store(filled, 0, simd.full(LANES, value, dtype))
        simd.store(counted, 0, simd.arange(LANES, dtype))

    filled, counted = np.zeros((2, LANES), dtype)
    run(200, filled, counted)
    np.testing.assert_array_equal(filled, np.full(LANES, 200))
    np.testing.assert_array_equal(counted, np.arange(LANES))


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64])
def test_astype_narrows_keeps_or_widens(dtype):
    @numba.njit
    def convert(source, target):
        simd.store(target, 0, simd.astype(simd.load(source, 0, LANES), dtype))

    source, target = numbers(np.uint32, 1), np.zeros(LANES, dtype)
    convert(source, target)
    np.testing.assert_array_equal(target, source.astype(dtype))


def test_interleave_and_every_other_undo_each_other():
    @numba.njit
    def run(a, b, both, rows):
        mixed = simd.interleave(simd.load(a, 0, LANES), simd.load(b, 0, LANES))
        simd.store(both, 0, mixed)
        simd.store(rows, 0, simd.every_other(mixed, 0))
        simd.store(rows, LANES, simd.every_other(mixed, 1))

    a, b = numbers(np.uint8, 1), numbers(np.uint8, 2)
    both, rows = np.zeros((LANES, 2), np.uint8), np.zeros((2, LANES), np.uint8)
    run(a, b, both, rows)
    np.testing.assert_array_equal(both.T, [a, b])
    np.testing.assert_array_equal(rows, [a, b])


def test_fours_are_interleaved_each_on_their_own():
    @numba.njit
    def run(a, b, rows):
        early, late = simd.interleave_fours(simd.load(a, 0, LANES), simd.load(b, 0, LANES))
        simd.store(rows[0], 0, early)
        simd.store(rows[1], 0, late)

    a, b = numbers(np.uint32, 1), numbers(np.uint32, 2)
    rows = np.zeros((2, LANES), np.uint32)
    run(a, b, rows)
    mixed = np.stack([a, b], axis=1).reshape(-1, 2, 4)
    np.testing.assert_array_equal(rows, [mixed[:, 0].ravel(), mixed[:, 1].ravel()])


def test_reals_divide_compare_and_show_their_bits():
    @numba.njit
    def run(left, right, rows, bits):
        a, b = simd.load(left, 0, LANES), simd.load(right, 0, LANES)
        simd.store(rows[0], 0, a / b)
        simd.store(rows[1], 0, simd.where(a < b, a, b))
        simd.store(bits, 0, simd.reinterpret(a, np.uint64))

    a, b = numbers(np.float64, 1), numbers(np.float64, 2)
    rows, bits = np.zeros((2, LANES)), np.zeros(LANES, np.uint64)
    run(a, b, rows, bits)
    np.testing.assert_array_equal(rows, [a / b, np.minimum(a, b)])
    np.testing.assert_array_equal(bits, a.view(np.uint64))


def test_where():
    @numba.njit
    def run(left, right, rows):
        a, b = simd.load(left, 0, LANES), simd.load(right, 0, LANES)
        simd.store(rows[0], 0, simd.where(a < b, a, b))
        simd.store(rows[1], 0, simd.where(a < b, -7, b))
        simd.store(rows[2], 0, simd.where(a < b, a, 7))

    a, b, rows = numbers(np.int32, 1), numbers(np.int32, 2), np.zeros((3, LANES), np.int32)
    run(a, b, rows)
    expected = [np.where(a < b, a, b), np.where(a < b, -7, b), np.where(a < b, a, 7)]
    np.testing.assert_array_equal(rows, expected)


@pytest.mark.parametrize("dtype", REALS)
def test_floor_and_multiply_add(dtype):
    @numba.njit
    def run(left, right, rows):
        a, b = simd.floor(simd.load(left, 0, LANES)), simd.floor(simd.load(right, 0, LANES))
        simd.store(rows[0], 0, a)
        simd.store(rows[1], 0, simd.multiply_add(a, b, 0.5))
        simd.store(rows[2], 0, simd.multiply_add(a, 3, b))

    left, right, rows = numbers(dtype, 1), numbers(dtype, 2), np.zeros((3, LANES), dtype)
    run(left, right, rows)
    a, b = np.floor(left), np.floor(right)  # Whole, so that one rounding or two make no difference.
    np.testing.assert_array_equal(rows, [a, a * b + 0.5, a * 3 + b])


@pytest.mark.parametrize("dtype", [np.uint16, np.uint32, np.uint64])
def test_high_product(dtype):
    @numba.njit
    def run(left, right, rows):
        a, b = simd.load(left, 0, LANES), simd.load(right, 0, LANES)
        simd.store(rows[0], 0, simd.high_product(a, b))
        simd.store(rows[1], 0, simd.high_product(a, 1000))
        for i in range(LANES):
            rows[2, i] = simd.high_product(left[i], right[i])

    left, right, rows = numbers(dtype, 1), numbers(dtype, 2), np.zeros((3, LANES), dtype)
    run(left, right, rows)
    a, b = left.astype(object), right.astype(object)
    expected = np.array([a * b, a * 1000, a * b]) >> np.iinfo(dtype).bits
    assert rows.tolist() == expected.tolist()


@pytest.mark.parametrize("shape", [(1,), (3, 5), (2, 3, 64)])
def test_aligned_zeros_start_on_a_cache_line(shape):
    arrays = [simd.aligned(shape, np.uint16) for _ in range(8)]
    for array in arrays:
        assert array.ctypes.data % simd.LINE == 0
        np.testing.assert_array_equal(array, np.zeros(shape, np.uint16), strict=True)


def test_the_bits_of_a_mask_lowest_first():
    @numba.njit
    def run(row, places):
        bits = simd.bits(simd.load(row, 0, 64) != 0)
        for i in range(len(places)):
            places[i] = simd.lowest_bit(bits)
            bits &= bits - 1
        return bits

    row, places = np.zeros(64, np.uint8), np.zeros(4, int)
    row[[0, 9, 32, 63]] = 7
    assert (run(row, places), places.tolist()) == (0, [0, 9, 32, 63])


@pytest.mark.parametrize("features", [simd._FEATURES, ""], ids=["this processor", "without pdep"])
def test_deposit_spreads_bits_over_a_mask(features, monkeypatch):
    monkeypatch.setattr(simd, "_FEATURES", features)
    deposit = numba.njit(lambda number, mask: simd.deposit(number, mask))
    values = numbers(np.int64, 1).tolist()
    for number, mask in itertools.product([*values, -1], [*values, -1, 0]):
        places = [place for place in range(64) if mask >> place & 1]
        expected = sum((number >> i & 1) << place for i, place in enumerate(places))
        assert deposit(number, mask) % 2**64 == expected


def test_a_swapped_product_is_in_the_order_of_swap_middles():
    @numba.njit
    def run(row, factor, rows):
        high, low = simd.swapped_product(simd.load(row, 0, LANES), factor)
        simd.store(rows[0], 0, simd.swap_middles(high))
        simd.store(rows[1], 0, simd.swap_middles(low))
        simd.store(rows[2], 0, low)

    row, rows = numbers(np.uint32, 1), np.empty((3, LANES), np.uint32)
    run(row, 2**32 - 5, rows)
    highs, lows = np.transpose([divmod(number * (2**32 - 5), 2**32) for number in row.tolist()])
    assert rows[:2].tolist() == [highs.tolist(), lows.tolist()]
    assert rows[2, :4].tolist() == lows[[0, 2, 1, 3]].tolist()
