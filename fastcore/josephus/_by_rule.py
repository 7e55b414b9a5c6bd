"""Answering queries under a rule. Seats and places in the order count from 0."""

from collections.abc import Iterator

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, IntArray, WholeArray
from fastcore._run import stop_if_cancelled
from fastcore.josephus._methods import cost, lives, periodic, ranked, rankers, tree
from fastcore.josephus._rules import Lives, Rule
from fastcore.josephus._seats import Circles, turn

_ORDER_STEPS_A_SEAT = 10
_MAX_ORDERED = 10**8
_GLANCE = 2**22  # A moment's work, in steps.


def fill_order(rule: int | Rule, first: int, base: int, seats: IntArray, max_steps: int) -> None:
    """Write the order of leaving, with the count starting `first` seats in."""
    if isinstance(rule, Lives):
        seats[:] = lives.leavers(rule, len(seats), first, len(seats), max_steps) + base
    else:
        tree.fill(rankers.ranker_for(rule), first, base, seats)


def seats(rule: int | Rule, circles: Circles, gone: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find who leaves each circle after so many others."""
    if periodic.suits(rule):
        places = periodic.places(rule, circles.n, circles.n - gone, budget)
        return places if circles.start is None else turn(places, circles.start, circles.n)
    found = np.empty(len(gone), np.int64)
    groups = list(_by_circle(circles))
    work = [_work(rule, n, gone[at] + 1) for n, _, at in groups]
    _require(sum(work), rule, circles, budget.max_steps)
    for (n, first, at), steps in zip(groups, work, strict=True):
        stop_if_cancelled()
        wanted = gone[at].astype(np.int64)
        if isinstance(rule, Lives):
            found[at] = lives.leavers(rule, n, first, int(wanted.max()) + 1, budget.max_steps)[
                wanted
            ]
        elif steps == _ORDER_STEPS_A_SEAT * n:
            found[at] = _order(rule, n, first, budget)[wanted]
        else:
            ranker = rankers.ranker_for(rule)
            found[at] = [ranked.leaver(ranker, n, first, each) for each in wanted.tolist()]
    return found


def places(rule: int | Rule, circles: Circles, seat: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find how many others leave before each seat."""
    if periodic.suits(rule):
        ahead = seat if circles.start is None else turn(seat, circles.n - circles.start, circles.n)
        return circles.n - periodic.sizes(rule, circles.n, ahead, budget)
    found = np.empty(len(seat), np.int64)
    groups = list(_by_circle(circles))
    work = [_work(rule, n, circles.n[at]) for n, _, at in groups]
    # A seat may leave early, so work for a moment before refusing.
    most = circles.n.max(initial=0) if sum(work) <= budget.max_steps else _GLANCE // len(seat)
    for (n, first, at), steps in zip(groups, work, strict=True):
        stop_if_cancelled()
        wanted = seat[at].astype(np.int64)
        if isinstance(rule, Lives) or (steps == _ORDER_STEPS_A_SEAT * n and most >= n):
            _require(sum(work), rule, circles, budget.max_steps)
            found[at] = np.argsort(_order(rule, n, first, budget))[wanted]
        else:
            ranker, count = rankers.ranker_for(rule), min(n, int(most), budget.max_steps)
            found[at] = [ranked.index(ranker, n, first, each, count) for each in wanted.tolist()]
            if (found[at] < 0).any():
                _require(sum(work), rule, circles, budget.max_steps, bound="up to")
    return found


def _by_circle(circles: Circles) -> Iterator[tuple[int, int, Int64Array]]:
    """Yield each different n and start, with the queries that have them."""
    if not len(circles.n):
        return
    checks.integer("n, for this rule,", circles.n.max(), limit=ranked.MAX_N)
    n = circles.n.astype(np.int64)
    first = np.zeros_like(n) if circles.start is None else circles.start.astype(np.int64)
    order = np.lexsort((first, n))
    for at in np.split(order, np.flatnonzero(np.diff(n[order]) | np.diff(first[order])) + 1):
        yield int(n[at[0]]), int(first[at[0]]), at


def _work(rule: int | Rule, n: int, removals: WholeArray) -> int:
    """Estimate the steps of one circle: for its whole order, or for each query's removals."""
    if isinstance(rule, Lives):
        return n
    singly = int(removals.sum(dtype=float))
    return min(singly, _ORDER_STEPS_A_SEAT * n) if n <= _MAX_ORDERED else singly | 1


def _require(
    steps: int, rule: int | Rule, circles: Circles, max_steps: int, bound: str = "about"
) -> None:
    work = cost.describe(circles.n.max(initial=0), rule, len(circles.n))
    cost.require(steps, max_steps, work, bound=bound)


def _order(rule: int | Rule, n: int, first: int, budget: cost.Budget) -> Int64Array:
    checks.memory(f"the order for n={n:,}", 24 * n)
    order = np.empty(n, np.int64)
    fill_order(rule, first, 0, order, budget.max_steps)
    return order
