"""The whole order of leaving, and its cycles as a permutation."""

import numpy as np
from numpy.typing import DTypeLike

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, IntArray
from fastcore._core.compiler.jit import kernel
from fastcore._run import time_slices
from fastcore.josephus._methods import by_rule, choice, cost, small
from fastcore.josephus._rules import Rule, simplified
from fastcore.josephus._seats import check_base, mirror, offset_of

_SEEN = -1


def order(
    n: int,
    k: int | Rule,
    *,
    start: int | None = None,
    base: int = 1,
    dtype: DTypeLike = np.int64,
    max_steps: int = cost.MAX_STEPS,
) -> IntArray:
    """Return all `n` seats in the order that they leave, the survivor last.

    It takes O(n log n) time for any `k`, and at most twice the memory of a large result.

    Parameters
    ----------
    n, k : int
        The number of people, and the count on which one leaves. `k` may also be a rule:
        `Steps`, `Lives` or `Line`.
    start : int, optional
        The seat that counts "one"; by default, the first.
    base : {1, 0}
        The number of the first seat.
    dtype : data-type
        Any integer type that holds the last seat.
    max_steps : int
        The limit on the work for `Lives`, the one rule for which it may be far more.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.order(6, 5)
    array([5, 4, 6, 2, 3, 1])
    """
    first = small.first_of(n, k, start, base, max_steps, None)
    if first != small.DECLINED and dtype is np.int64 and n <= small.MAX_ORDERED:
        seats: IntArray = np.empty(int(n), np.int64)
        small.fill(int(k), first, base, seats)  # type: ignore[arg-type]
        return seats
    n, (count, is_mirrored) = checks.integer("n", n), simplified(k)
    count = count if isinstance(count, Rule) else checks.integer("k", count)
    base, max_steps = check_base(base), cost.check_limit(max_steps)
    first = offset_of("start", start, n, base)
    size = n * checks.number_dtype(dtype, "iu").itemsize * 3 // 2
    checks.memory(f"the order for n={checks.show(n)}", size, "eliminated gives any part of it")
    seats = np.empty(n, checks.integer_dtype(dtype, n - 1 + base))
    if isinstance(count, Rule):
        by_rule.fill_order(count, first, base, seats, max_steps)
    else:
        choice.fill_order(count, first, base, seats)
    if is_mirrored:
        mirror(seats, np.array([n]), np.array([first + base]), base)
    return seats


def cycles(
    n: int,
    k: int | Rule,
    *,
    start: int | None = None,
    base: int = 1,
    max_steps: int = cost.MAX_STEPS,
) -> Int64Array:
    """Return the lengths of the cycles of the permutation ``order(n, k)``, longest first.

    Parameters
    ----------
    n, k, start, base, max_steps
        As for `order`.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.cycles(9, 2), josephus.cycles(10, 2)
    (array([9]), array([4, 2, 2, 1, 1]))
    """
    n = checks.integer("n", n)
    first = offset_of("start", start, n, check_base(base))
    dtype = np.int32 if n < 2**31 else np.int64
    checks.memory(f"the cycles for n={checks.show(n)}", 3 * n * np.dtype(dtype).itemsize // 2)
    images = order(n, k, start=first, base=0, dtype=dtype, max_steps=max_steps)
    state, slices, found = np.zeros(3, np.int64), time_slices(), []
    while state[0] < n:
        lengths = np.empty(min(n, next(slices)), np.int64)
        found.append(lengths[: _follow(images, state, lengths)].copy())
    return np.sort(np.concatenate(found))[::-1].copy()


@kernel
def _follow(images: IntArray, state: Int64Array, lengths: Int64Array) -> int:
    """Take as many steps as `lengths` has room for, and return the number of cycles that ended.

    The state is a cycle's least member, the member reached and the length so far.
    """
    least, at, length, ended = state[0], state[1], state[2], 0
    for _ in range(len(lengths)):
        if least == len(images):
            break
        if images[at] != _SEEN:
            following = images[at]
            images[at], at, length = _SEEN, following, length + 1
        else:
            lengths[ended], ended = length, ended + (length > 0)
            least = at = least + 1
            length = 0
    state[0], state[1], state[2] = least, at, length
    return ended
