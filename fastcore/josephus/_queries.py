"""Who survives, who leaves j-th, and when a seat leaves."""

from operator import index
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core.arrays import IntArray, Number, WholeArray
from fastcore.josephus._methods import (
    by_rule,
    choice,
    cost,
    small,
    small_arrays,
    small_rules,
    table,
)
from fastcore.josephus._order import order
from fastcore.josephus._rules import Rule, simplified
from fastcore.josephus._seats import Circles, turn


@overload
def survivor(
    n: Number,
    k: Number | Rule,
    *,
    start: Number | None = ...,
    base: int = ...,
    max_steps: int = ...,
    workers: int | None = ...,
) -> int: ...
@overload
def survivor(
    n: ArrayLike,
    k: ArrayLike | Rule,
    *,
    start: ArrayLike | None = ...,
    base: int = ...,
    max_steps: int = ...,
    workers: int | None = ...,
) -> WholeArray: ...
def survivor(
    n: ArrayLike,
    k: ArrayLike | Rule,
    *,
    start: ArrayLike | None = None,
    base: int = 1,
    max_steps: int = cost.MAX_STEPS,
    workers: int | None = None,
) -> int | WholeArray:
    """Return the seat of the last person left.

    One query takes about ``min(n, k * (1 + ln(n / k)))`` steps.

    Parameters
    ----------
    n, k : int or array_like of int
        The number of people, and the count on which one leaves. They broadcast like a ufunc's
        arguments, and may be of any size. `k` may also be a rule: `Steps`, `Lives` or `Line`.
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
    if (first := small.first_of(n, k, start, base, max_steps, workers)) != small.DECLINED:
        return small.leaver(index(n), index(k), 1, first) + base  # type: ignore[arg-type]
    return _leavers(n, k, -1, start, base, max_steps, workers)


@overload
def eliminated(
    n: Number,
    k: Number | Rule,
    j: Number,
    *,
    start: Number | None = ...,
    base: int = ...,
    max_steps: int = ...,
    workers: int | None = ...,
) -> int: ...
@overload
def eliminated(
    n: ArrayLike,
    k: ArrayLike | Rule,
    j: ArrayLike,
    *,
    start: ArrayLike | None = ...,
    base: int = ...,
    max_steps: int = ...,
    workers: int | None = ...,
) -> WholeArray: ...
def eliminated(
    n: ArrayLike,
    k: ArrayLike | Rule,
    j: ArrayLike,
    *,
    start: ArrayLike | None = None,
    base: int = 1,
    max_steps: int = cost.MAX_STEPS,
    workers: int | None = None,
) -> int | WholeArray:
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
    first = small.first_of(n, k, start, base, max_steps, workers)
    if first != small.DECLINED and type(j) in small.WHOLE:
        people, place = int(n), int(j)  # type: ignore[arg-type]
        if 0 < (size := -place if place < 0 else people - place + base) <= people:
            return small.leaver(people, int(k), size, first) + base  # type: ignore[arg-type]
    return _leavers(n, k, j, start, base, max_steps, workers)


def _leavers(
    n: ArrayLike,
    k: ArrayLike | Rule,
    j: ArrayLike,
    start: ArrayLike | None,
    base: int,
    max_steps: int,
    workers: int | None,
) -> int | WholeArray:
    count = simplified(k)
    answer = (
        small_rules.leaver(n, count, j, start, base, max_steps, workers)
        if isinstance(count, Rule)
        else small_arrays.leavers(n, count, j, start, base, max_steps, workers)
    )
    if answer is not None:
        return answer
    budget = cost.Budget.check(max_steps, workers)
    circles = Circles.check(n, 1 if isinstance(count, Rule) else count, start, base, j=j)
    if isinstance(count, Rule):
        gone = circles.offsets("j", from_end=True)
        return circles.result(by_rule.seats(count, circles, gone, budget) + circles.base)
    if size := circles.shared_size():
        # With no start to turn by, the table gives the user's seats, which spares a pass.
        first = circles.base if start is None else 0
        if wraps := choice.table_for(circles.n, circles.k, size, first, budget.max_steps):
            found = table.look_up(wraps, circles.n, circles.k, budget.workers)
            return circles.result(found) if start is None else circles.seats(found)
        return circles.seats(
            _places(
                circles, np.broadcast_to(np.array(size, circles.n.dtype), circles.n.shape), budget
            )
        )
    gone = circles.offsets("j", from_end=True)
    remaining = circles.n - gone
    if choice.suits_order(circles.n, circles.k, remaining, budget.max_steps):
        return circles.seats(_whole_order(circles)[gone].astype(np.int64))
    return circles.seats(_places(circles, remaining, budget))


@overload
def elimination_index(
    n: Number,
    k: Number | Rule,
    seat: Number,
    *,
    start: Number | None = ...,
    base: int = ...,
    max_steps: int = ...,
    workers: int | None = ...,
) -> int: ...
@overload
def elimination_index(
    n: ArrayLike,
    k: ArrayLike | Rule,
    seat: ArrayLike,
    *,
    start: ArrayLike | None = ...,
    base: int = ...,
    max_steps: int = ...,
    workers: int | None = ...,
) -> WholeArray: ...
def elimination_index(
    n: ArrayLike,
    k: ArrayLike | Rule,
    seat: ArrayLike,
    *,
    start: ArrayLike | None = None,
    base: int = 1,
    max_steps: int = cost.MAX_STEPS,
    workers: int | None = None,
) -> int | WholeArray:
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
    first = small.first_of(n, k, start, base, max_steps, workers)
    if first != small.DECLINED and type(seat) in small.WHOLE:
        people, place = int(n), int(seat) - base  # type: ignore[arg-type]
        if 0 <= place < people:
            return small.index(people, int(k), place, first) + base  # type: ignore[arg-type]
    count = simplified(k)
    answer = (
        small_rules.index(n, count, seat, start, base, max_steps, workers)
        if isinstance(count, Rule)
        else small_arrays.indices(n, count, seat, start, base, max_steps, workers)
    )
    if answer is not None:
        return answer
    budget = cost.Budget.check(max_steps, workers)
    circles = Circles.check(n, 1 if isinstance(count, Rule) else count, start, base, seat=seat)
    places = circles.offsets("seat")
    if isinstance(count, Rule):
        return circles.result(by_rule.places(count, circles, places, budget) + circles.base)
    if choice.suits_ranks(circles.n, circles.k, budget.max_steps):
        found = by_rule.places(int(circles.k[0]), circles, places, budget)
        return circles.result(found + circles.base)
    if circles.start is not None:
        places = turn(places, circles.n - circles.start, circles.n)
    if choice.suits_order(circles.n, circles.k, circles.n // 2 + 1, budget.max_steps):
        whole = _whole_order(circles)
        indices = np.empty_like(whole)
        indices[whole] = np.arange(len(whole), dtype=whole.dtype)
        return circles.result(indices[places] + circles.base)
    remaining = choice.sizes(circles.n, circles.k, places, budget)
    return circles.result(circles.n - remaining + circles.base)


def _places(circles: Circles, remaining: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find who leaves when so many remain. A lone query is spared the sorting."""
    if len(remaining) > 1:
        return choice.places(circles.n, circles.k, remaining, budget)
    queries = zip(circles.n.tolist(), circles.k.tolist(), remaining.tolist(), strict=True)
    places = [choice.place(n, k, size, budget.max_steps) for n, k, size in queries]
    return np.array(places, circles.n.dtype)


def _whole_order(circles: Circles) -> IntArray:
    """Return the places in their order of leaving, for queries that share one circle."""
    return order(circles.n[0], circles.k[0], base=0, dtype=np.int32)
