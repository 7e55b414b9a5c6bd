"""Who survives, who leaves j-th, and when a seat leaves."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.jit import Array
from fastcore._run import check_workers
from fastcore.josephus import _cost, _methods, _table
from fastcore.josephus._order import order
from fastcore.josephus._seats import Circles, check_base, offset_of, turn

_ORDER_STEPS_A_SEAT = 10
_MAX_ORDERED = 10**8


def survivor(
    n: ArrayLike,
    k: ArrayLike,
    *,
    start: ArrayLike | None = None,
    base: int = 1,
    max_steps: int = _cost.MAX_STEPS,
    workers: int | None = None,
) -> Any:
    """Return the seat of the last person left.

    One query takes about ``min(n, k * (1 + ln(n / k)))`` steps.

    Parameters
    ----------
    n, k : int or array_like of int
        The number of people, and the count on which one leaves. They broadcast like a ufunc's
        arguments, and may be of any size.
    start : int or array_like of int, optional
        The seat that counts "one"; by default, the first.
    base : {1, 0}
        The number of the first seat.
    max_steps : int
        Work estimated to pass this raises `LimitError` before it starts.
    workers : int, optional
        The number of threads for a large array; by default, every core.

    Returns
    -------
    int or ndarray
        An array is int64 if every `n` fits, and otherwise holds Python integers.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.survivor(41, 3)
    31
    >>> josephus.survivor([10, 10**9, 10**18], 3)
    array([                 4,          672612260, 774011304974515843])
    """
    max_steps, workers = _cost.check_limit(max_steps), check_workers(workers)
    if type(n) is type(k) is int and (start is None or type(start) is int):  # Spare the arrays.
        n, k, base = checks.integer("n", n), checks.integer("k", k), check_base(base)
        first = offset_of("start", start, n, base)
        return turn(_methods.place(n, k, 1, max_steps), first, n) + base
    circles = Circles.check(n, k, start, base)
    if len(circles.n) > 1 and circles.k.strides == (0,) and not circles.is_huge:
        step, largest = int(circles.k[0]), int(circles.n.max())
        steps = _cost.exact_steps(largest, step, 1)
        if steps <= min(_table.MAX_STEPS, max_steps, 100 * len(circles.n)):
            if start is None:
                return circles.result(
                    _table.survivors(circles.n, step, largest, circles.base, workers)
                )
            return circles.seats(_table.survivors(circles.n, step, largest, 0, workers))
    return circles.seats(_places(circles, np.ones_like(circles.n), max_steps, workers))


def eliminated(
    n: ArrayLike,
    k: ArrayLike,
    j: ArrayLike,
    *,
    start: ArrayLike | None = None,
    base: int = 1,
    max_steps: int = _cost.MAX_STEPS,
    workers: int | None = None,
) -> Any:
    """Return the seat of the `j`-th person to leave: ``order(n, k)[j - base]``.

    It takes at most `j` steps, and never more than `survivor`.

    Parameters
    ----------
    n, k, start, base, max_steps, workers
        As for `survivor`.
    j : int or array_like of int
        The place in the order of leaving, from `base`. A negative one counts from the end in
        either base, so -1 is the survivor.

    Returns
    -------
    int or ndarray

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.eliminated(41, 3, [1, 2, -2, -1])
    array([ 3,  6, 16, 31])
    >>> josephus.eliminated(10**18, 10**15, 3)
    3000000000000000
    """
    max_steps, workers = _cost.check_limit(max_steps), check_workers(workers)
    circles = Circles.check(n, k, start, base, j=j)
    gone = circles.offsets("j", circles.other, from_end=True)
    remaining = circles.n - gone
    if (whole := _whole_order(circles, remaining, max_steps)) is not None:
        return circles.seats(whole[gone].astype(np.int64))
    return circles.seats(_places(circles, remaining, max_steps, workers))


def elimination_index(
    n: ArrayLike,
    k: ArrayLike,
    seat: ArrayLike,
    *,
    start: ArrayLike | None = None,
    base: int = 1,
    max_steps: int = _cost.MAX_STEPS,
    workers: int | None = None,
) -> Any:
    """Return a seat's place in the order of leaving: the inverse of `eliminated`.

    It takes as many steps as `eliminated` would for the answer. If the worst case passes
    `max_steps`, a seat that leaves within the first moment's work is still answered.

    Parameters
    ----------
    n, k, start, base, max_steps, workers
        As for `survivor`.
    seat : int or array_like of int
        Numbered from `base`, like the result.

    Returns
    -------
    int or ndarray

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.elimination_index(41, 3, [3, 16, 31])
    array([ 1, 40, 41])
    """
    max_steps, workers = _cost.check_limit(max_steps), check_workers(workers)
    circles = Circles.check(n, k, start, base, seat=seat)
    places = circles.offsets("seat", circles.other)
    if circles.start is not None:
        places = turn(places, circles.n - circles.start, circles.n)
    if (whole := _whole_order(circles, circles.n // 2 + 1, max_steps)) is not None:
        indices = np.empty_like(whole)
        indices[whole] = np.arange(len(whole), dtype=whole.dtype)
        return circles.result(indices[places] + circles.base)
    steps = np.ascontiguousarray(circles.k)
    remaining = _methods.sizes(circles.n, steps, places, max_steps, workers)
    return circles.result(circles.n - remaining + circles.base)


def _places(circles: Circles, remaining: Array, max_steps: int, workers: int) -> Array:
    if len(remaining) > 1:
        return _methods.places(circles.n, circles.k, remaining, max_steps, workers)
    queries = zip(circles.n.tolist(), circles.k.tolist(), remaining.tolist(), strict=True)
    return np.array([_methods.place(*query, max_steps) for query in queries], circles.n.dtype)


def _whole_order(circles: Circles, remaining: Array, max_steps: int) -> Array | None:
    """Return the order of leaving, if many queries share one circle and that is less work."""
    n, k = circles.n, circles.k
    if len(n) < 2 or n.strides != (0,) or k.strides != (0,) or n[0] > _MAX_ORDERED:
        return None
    cost = _ORDER_STEPS_A_SEAT * int(n[0]) + 10**5
    step = min(k[0], n[0])  # A longer one costs as much.
    if cost > min(max_steps, float(_cost.steps(n, step, remaining).sum())):
        return None
    return order(n[0], k[0], base=0, dtype=np.int32)
