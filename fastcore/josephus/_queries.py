"""Who survives, who leaves j-th, and when a seat leaves."""

import math
from collections.abc import Callable
from typing import TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core.arrays import IntArray, Number, WholeArray
from fastcore.josephus._methods import by_rule, choice, cost, ranks, small, table
from fastcore.josephus._order import order
from fastcore.josephus._rules import Line, Rule, Steps, simplified
from fastcore.josephus._seats import Circles, Queries


class _Options(TypedDict, total=False):
    """The keywords of a query, for type checkers."""

    base: int
    max_steps: int
    workers: int | None


class _OneStart(_Options, total=False):
    start: Number | None


class _ManyStarts(_Options, total=False):
    start: ArrayLike | None


@overload
def survivor(n: Number, k: Number | Rule, **options: Unpack[_OneStart]) -> int: ...
@overload
def survivor(n: ArrayLike, k: ArrayLike | Rule, **options: Unpack[_ManyStarts]) -> WholeArray: ...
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
        return small.leaver(int(n), int(k), 1, first) + base  # type: ignore[arg-type]
    if type(k) is Steps or type(k) is Line:
        first = small.first_of(n, 1, start, base, max_steps, workers)
        if first != small.DECLINED and (people := int(n)) <= small.MAX_ORDERED:  # type: ignore[arg-type]
            return ranks.leaver(ranks.ranker_for(k), people, first, people - 1) + base
    return _leavers(n, k, -1, start, base, max_steps, workers)


@overload
def eliminated(n: Number, k: Number | Rule, j: Number, **options: Unpack[_OneStart]) -> int: ...
@overload
def eliminated(
    n: ArrayLike, k: ArrayLike | Rule, j: ArrayLike, **options: Unpack[_ManyStarts]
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
    (count, is_mirrored), budget = simplified(k), cost.Budget.check(max_steps, workers)
    queries = Queries.check(n, 1 if isinstance(count, Rule) else count, start, base, "j", j)
    if isinstance(count, Rule):
        seats = by_rule.seats(count, queries, budget) + queries.base
    else:
        seats = _seats_by_k(queries, budget)
    return queries.result(queries.mirrored(seats) if is_mirrored else seats)


def _seats_by_k(queries: Queries, budget: cost.Budget) -> WholeArray:
    """Find who leaves under a plain k, in the user's numbering."""
    if queries.steps <= budget.max_steps:
        return _one_by_one(small.leavers, queries)
    circles, remaining = queries.circles(), queries.remaining()
    if size := queries.shared_size():
        # With no start to turn by, the table gives the user's seats, which spares a pass.
        first = 0 if queries.has_start else queries.base
        if wraps := choice.table_for(circles.n, circles.k, size, first, budget.max_steps):
            found = table.look_up(wraps, circles.n, circles.k, budget.workers)
            return circles.seats(found) + queries.base if queries.has_start else found
    elif choice.suits_order(circles.n, circles.k, remaining, budget.max_steps):
        places = _whole_order(circles)[circles.n - remaining].astype(np.int64)
        return circles.seats(places) + queries.base
    return circles.seats(_places(circles, remaining, budget)) + queries.base


@overload
def elimination_index(
    n: Number, k: Number | Rule, seat: Number, **options: Unpack[_OneStart]
) -> int: ...
@overload
def elimination_index(
    n: ArrayLike, k: ArrayLike | Rule, seat: ArrayLike, **options: Unpack[_ManyStarts]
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
    (count, is_mirrored), budget = simplified(k), cost.Budget.check(max_steps, workers)
    queries = Queries.check(n, 1 if isinstance(count, Rule) else count, start, base, "seat", seat)
    if is_mirrored:
        each = np.broadcast_to(queries.asked, math.prod(queries.shape))
        queries = queries._replace(asked=queries.mirrored(each.copy()))
    if not isinstance(count, Rule) and queries.steps <= budget.max_steps:
        return queries.result(_one_by_one(small.indices, queries))
    circles, seats = queries.circles(), queries.offsets()
    if isinstance(count, Rule):
        gone = by_rule.places(count, circles, seats, budget)
    elif choice.suits_ranks(circles.n, circles.k, budget.max_steps):
        gone = by_rule.places(int(circles.k[0]), circles, seats, budget)
    elif choice.suits_order(circles.n, circles.k, circles.n // 2 + 1, budget.max_steps):
        whole = _whole_order(circles)
        indices = np.empty_like(whole)
        indices[whole] = np.arange(len(whole), dtype=whole.dtype)
        gone = indices[circles.places(seats)]
    else:
        gone = circles.n - choice.sizes(circles.n, circles.k, circles.places(seats), budget)
    return queries.result(gone + queries.base)


def _one_by_one(answer: Callable[..., None], queries: Queries) -> WholeArray:
    found = np.empty(math.prod(queries.shape), np.int64)
    answer(queries.n, queries.k, queries.start, queries.asked, queries.base, found)
    return found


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
