"""Choosing a method for queries under a rule. Seats and places in the order count from 0."""

from collections.abc import Iterator
from typing import NamedTuple, TypeGuard, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, IntArray, WholeArray
from fastcore._run import stop_if_cancelled
from fastcore.josephus._methods import cost, lives, periodic, ranks, small, tree
from fastcore.josephus._rules import Lives, Rule, Steps
from fastcore.josephus._seats import Circles, Queries

_STEPS_PER_RANK, _STEPS_A_SEAT_WITH_LIVES, _STEPS_TO_START = 5, 25, 5000
_STEPS_FOR_PERIODS = 25_000  # About what `periodic` takes to start.


class _Plan(NamedTuple):
    """The queries that share one circle, and how they are to be answered."""

    n: int
    first: int
    queries: Int64Array
    by_order: bool
    steps: int


def fill_order(rule: int | Rule, first: int, base: int, seats: IntArray, max_steps: int) -> None:
    """Write the order of leaving, with the count starting `first` seats in."""
    if isinstance(rule, Lives):
        seats[:] = lives.leavers(rule, len(seats), first, len(seats), max_steps) + base
    elif len(seats) <= small.MAX_ORDERED:
        each_rank, _ = ranks.ranker_for(rule)(len(seats), 0, len(seats), first)
        small.fill_by_ranks(each_rank, base, seats)
    else:
        tree.fill(ranks.ranker_for(rule), first, base, seats)


def seats(rule: Rule, queries: Queries, budget: cost.Budget) -> WholeArray:
    """Find who leaves each circle at the place in the order that is asked about."""
    circles = queries.circles()
    if _jumps_laps(rule, circles.n, budget.max_steps):
        return circles.seats(periodic.places(rule, circles.n, queries.remaining(), budget))
    gone = queries.offsets()
    found, plans = np.empty(len(gone), np.int64), list(_plans(rule, circles, gone + 1))
    total = sum(plan.steps for plan in plans)
    if total > budget.max_steps:
        cost.require(total, budget.max_steps, _describe(rule, circles))
    for n, first, at, by_order, steps in plans:
        stop_if_cancelled()
        wanted, share = gone[at].astype(np.int64), budget.max_steps * steps // total
        if isinstance(rule, Lives):
            found[at] = lives.leavers(rule, n, first, int(wanted.max()) + 1, share)[wanted]
        elif by_order:
            found[at] = _order(rule, n, first, share)[wanted]
        else:
            ranker = ranks.ranker_for(rule)
            found[at] = [ranks.leaver(ranker, n, first, each) for each in wanted.tolist()]
    return found


def places(rule: int | Rule, circles: Circles, seat: WholeArray, budget: cost.Budget) -> WholeArray:
    """Find how many others leave before each seat."""
    if _jumps_laps(rule, circles.n, budget.max_steps):
        return circles.n - periodic.sizes(rule, circles.n, circles.places(seat), budget)
    found, plans = np.empty(len(seat), np.int64), list(_plans(rule, circles, circles.n))
    total = sum(plan.steps for plan in plans)
    is_affordable = total <= budget.max_steps
    trial = min(cost.TRIAL, budget.max_steps)  # A seat may leave early, so try before refusing.
    for n, first, at, by_order, steps in plans:
        stop_if_cancelled()
        if isinstance(rule, Lives) or (by_order and is_affordable):
            cost.require(total, budget.max_steps, _describe(rule, circles))
            order = _order(rule, n, first, budget.max_steps * steps // total)
            found[at] = np.argsort(order)[seat[at].astype(np.int64)]
            continue
        ranker = ranks.ranker_for(rule)
        for i in at.tolist():
            removals = n if is_affordable else min(n, trial)
            found[i] = ranks.index(ranker, n, first, int(seat[i]), removals)
            if found[i] < 0:
                cost.require(total, budget.max_steps, _describe(rule, circles), bound="up to")
            trial -= int(found[i]) + _STEPS_TO_START
    return found


def _jumps_laps(rule: object, n: WholeArray, max_steps: int) -> TypeGuard[Steps]:
    """Say whether `periodic` serves: not if it is interpreted and slower, or an order pays."""
    if not periodic.suits(rule):
        return False
    if not len(n) or (largest := int(n.max())) > ranks.MAX_N:
        return True
    by_ranks = _STEPS_PER_RANK * largest + _STEPS_TO_START
    if len(n) == 1 and by_ranks <= min(_STEPS_FOR_PERIODS, max_steps):
        return False
    length = sum(map(abs, rule.first + cast(tuple[int, ...], rule.pattern)))
    if length > checks.INT64_MAX and periodic.most_steps(rule, largest) > by_ranks:
        return False
    is_one_circle = largest == n.min() and largest <= cost.MAX_ORDERED
    ordering = cost.ORDER_STEPS_PER_SEAT * largest + _STEPS_TO_START
    return not (is_one_circle and len(n) * min(largest, length) > ordering)


def _plans(rule: int | Rule, circles: Circles, removals: WholeArray) -> Iterator[_Plan]:
    """Group the queries by n and start. Each may take so many `removals` if answered singly."""
    if not len(circles.n):
        return
    checks.integer("n, for this rule,", circles.n.max(), limit=ranks.MAX_N)
    a_seat = _STEPS_A_SEAT_WITH_LIVES if isinstance(rule, Lives) else cost.ORDER_STEPS_PER_SEAT
    for n, first, at, total in _groups(circles, removals):
        singly = _STEPS_PER_RANK * int(total) + _STEPS_TO_START * len(at)
        ordering = a_seat * n + _STEPS_TO_START
        by_order = isinstance(rule, Lives) or (n <= cost.MAX_ORDERED and ordering < singly)
        yield _Plan(n, first, at, by_order, ordering if by_order else singly)


def _groups(circles: Circles, removals: WholeArray) -> Iterator[tuple[int, int, Int64Array, float]]:
    """Yield each different n and start, with its queries and the sum of their removals."""
    if len(circles.n) == 1:
        start = 0 if circles.start is None else int(circles.start[0])
        yield int(circles.n[0]), start, np.zeros(1, np.int64), float(removals[0])
        return
    sizes = circles.n.astype(np.int64)
    first = (
        np.zeros(len(sizes), np.int64) if circles.start is None else circles.start.astype(np.int64)
    )
    order = np.lexsort((first, sizes))
    sizes, first = sizes[order], first[order]
    changes = ((sizes[1:] != sizes[:-1]) | (first[1:] != first[:-1])).nonzero()[0]
    starts = [0, *(changes + 1).tolist()]
    totals = np.add.reduceat(removals[order].astype(float), starts).tolist()
    for start, stop, total in zip(starts, [*starts[1:], len(order)], totals, strict=True):
        yield int(sizes[start]), int(first[start]), order[start:stop], total


def _describe(rule: int | Rule, circles: Circles) -> str:
    return cost.describe(circles.n.max(initial=0), rule, len(circles.n))


def _order(rule: int | Rule, n: int, first: int, max_steps: int) -> Int64Array:
    checks.memory(f"the order for n={n:,}", 24 * n)
    order = np.empty(n, np.int64)
    fill_order(rule, first, 0, order, max_steps)
    return order
