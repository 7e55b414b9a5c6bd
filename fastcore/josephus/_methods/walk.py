"""The recurrence with jumps, forwards and backwards, for 64-bit integers.

Follow one person, who has `place` people before them in a circle of `size`, counting from whoever
says "one". One elimination earlier the circle had ``size + 1`` people, and the place was
``(place + k) % (size + 1)``. Until that wraps round the place just grows by k, so a whole lap is
one jump. No intermediate value passes 2**64.

Each kernel works until it has finished or made so many `iterations`, and can be called again.

For the recurrence, see Graham, Knuth and Patashnik, "Concrete Mathematics", sections 1.3 and 3.3.
"""

from fastcore._core.arrays import Int64Array, WholeArray
from fastcore._core.checks import INT64_MAX
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, jitable, kernel, uint64

GOES_ON = -1
"""In place of a size: go on from the circle before, which lies earlier on the same walk."""


@kernel
def grow(n: int, k: int, size: int, place: int, iterations: int) -> tuple[int, int, int]:
    """Undo eliminations until the circle has `n` people. Return size, place, iterations left."""
    if size < min(n, k):
        stop = min(n, k, size + min(iterations, n - size))
        iterations -= stop - size
        size, place = stop, grow_singly(k, size, place, stop)
    if size == n or iterations <= 0:
        return size, place, iterations
    if k > 2:
        return _grow_by_laps(n, k, size, place, iterations)
    while k == 2 and size - place <= n - size:
        size, place = size + (size - place), 0
    return n, place + (n - size) * k, iterations


@kernel
def _grow_by_laps(n: int, k: int, size: int, place: int, iterations: int) -> tuple[int, int, int]:
    """Do as `grow` does, from k people on, for k above 2.

    With so many `behind` the person, a lap adds behind // (k - 1) + 1 people. That changes slowly,
    so in a run of laps the size is a `line` that rises by a `stride` a lap, plus an `extra`. What
    the strides leave over piles up in `surplus`, whose quotient is the next extra. So each lap
    waits for one multiplication only. A run ends when the surplus is too large to divide.
    """
    one, gain, end = uint64(1), uint64(k - 1), uint64(n)
    factor, shift = _reciprocal(k - 1)
    people, behind = uint64(size), uint64(size - 1 - place)
    while iterations > 0:
        whole = simd.high_product(factor, min(behind, people - gain)) >> shift
        line, stride, extra, surplus = people, whole + one, uint64(0), behind - whole * gain
        while iterations > 0 and surplus <= uint64(INT64_MAX):
            iterations -= 1
            following = simd.high_product(factor, surplus) >> shift
            if line + stride + following > end:
                people, behind = line + extra, surplus + (whole - extra) * gain
                return n, int64(people - one - behind + (end - people) * uint64(k)), iterations
            line, extra = line + stride, following
            surplus += line - stride * gain + extra
        people, behind = line + extra, surplus + (whole - extra) * gain
    return int64(people), int64(people - one - behind), iterations


@kernel
def grow_singly(k: int, size: int, place: int, stop: int) -> int:
    """Undo eliminations one by one. While k // size stays put, k % size falls by that much."""
    quotient, remainder = 0, -1
    while size < stop:
        size += 1
        remainder -= quotient
        if remainder < 0:
            quotient, remainder = int64(uint64(k) // uint64(size)), int64(uint64(k) % uint64(size))
        wrapped = place + (remainder - size)
        place = wrapped + (size & (wrapped >> 63))
    return place


@kernel
def _reciprocal(divisor: int) -> tuple[int, int]:
    """Return f and s such that x // divisor is the high product of f and x, shifted right by s.

    It is exact for x below 2**63 and divisors from 2 (Granlund and Montgomery, 1994): f is
    2**(64 + s) / divisor rounded up, with 2**s the last power of two below the divisor.
    """
    one, wide, shift = uint64(1), uint64(divisor), uint64(0)
    while uint64(2) << shift < wide:
        shift += one
    # Long division of 2**(64 + s) - 1, whose first s bits leave a quotient of 0.
    quotient, remainder = uint64(0), (one << shift) - one
    for _ in range(64):
        remainder += remainder + one
        fits = uint64(remainder >= wide)
        quotient, remainder = quotient + quotient + fits, remainder - fits * wide
    return quotient + one, shift


@kernel
def grow_each(
    n: Int64Array, k: Int64Array, size: Int64Array, place: Int64Array, iterations: int
) -> bool:
    """Grow each circle in turn, and say whether all are done. A size may be `GOES_ON`."""
    for i in range(len(n)):
        if size[i] == GOES_ON:
            size[i], place[i] = size[i - 1], place[i - 1]
        size[i], place[i], iterations = grow(n[i], k[i], size[i], place[i], iterations)
        if size[i] < n[i]:
            return False
    return True


@jitable
def shrink(k: int, size: int, place: int, iterations: int) -> tuple[int, int, int]:
    """Eliminate until a person has left. Return size, place and the iterations left.

    The place is then -1, and the size is that of the circle that they left. This is a plain
    function too, for integers of any size.
    """
    while place >= 0 and iterations > 0:
        iterations -= 1
        gone, place = divmod(place, k)  # They leave before the count reaches the person.
        size -= gone
        place -= (k - 1 if k <= size else (k - 1) % size) + 1
        if place != -1:
            place += size if place < 0 else 0
            size -= 1
    return size, place, iterations


@kernel
def shrink_each(k: WholeArray, size: WholeArray, place: WholeArray, iterations: int) -> bool:
    """Shrink each circle in turn, and say whether all are done. This also runs interpreted."""
    for i in range(len(k)):
        size[i], place[i], iterations = shrink(k[i], size[i], place[i], iterations)
        if place[i] >= 0:
            return False
    return True


@kernel
def grow_by(remainders: Int64Array, size: int, place: int) -> int:
    """Undo eliminations one by one, given k modulo each size from the next on."""
    for remainder in remainders:
        size += 1
        wrapped = place + (remainder - size)
        place = wrapped + (size & (wrapped >> 63))
    return place
